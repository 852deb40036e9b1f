"""The `burr` command, and `python -m burr_md`."""

import gc
import os
import sys

# These look at the project's store as soon as they have parsed their arguments and read any input.
_PROMPT = "add archive dump edit export find index load move path read remove search unarchive undo redo log"


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:  # before Typer is there to catch it
        sys.exit(130)


def _run() -> None:
    command, *rest = sys.argv[1:] or [""]
    if command not in ("mcp", "dashboard"):
        # The others are brief, and build many small objects that the cycle collector would only walk in vain.
        gc.set_threshold(200_000, 50, 100)
    if command == "hook" and len(rest) == 1 and not rest[0].startswith("-"):
        from burr_md import hook

        hook.main(rest[0])
    if command in _PROMPT.split():
        _look_ahead(reads_input=any(each == "-" or each.endswith("=-") for each in rest))
    from burr_md.cli.app import run

    if status := run():
        sys.exit(status)
    # Freeing every note and module one by one would take a tenth of the time, and nothing is left to write.
    os._exit(0)


def _look_ahead(*, reads_input: bool) -> None:
    from contextlib import suppress

    from burr_md.errors import BurrError
    from burr_md.store.glance import glance_ahead
    from burr_md.store.store import open_store

    with suppress(BurrError, OSError):  # the command will meet the same trouble, and report it
        if not reads_input or _input_is_complete():
            glance_ahead(open_store())


def _input_is_complete() -> bool:
    """Behind `pytest |`, minutes may pass before the command looks at the store."""
    import select
    import stat

    if (is_file := stat.S_ISREG(os.fstat(0).st_mode)) or not hasattr(select, "poll"):
        return is_file
    poll = select.poll()
    poll.register(0, select.POLLHUP)
    return any(events & select.POLLHUP for _, events in poll.poll(0))


if __name__ == "__main__":
    main()
