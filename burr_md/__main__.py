"""The `burr` command, and `python -m burr_md`."""

import gc
import os
import sys

# These look at the project's store as soon as they have parsed their arguments, unless they wait for stdin.
_PROMPT = "add archive dump edit export find index load move path read remove search unarchive undo redo log"


def main() -> None:
    # A command is brief and builds many small objects, which the cycle collector would only walk in vain.
    gc.set_threshold(200_000, 50, 100)
    command, *rest = sys.argv[1:] or [""]
    if command == "hook" and len(rest) == 1 and not rest[0].startswith("-"):
        from burr_md import hook

        hook.main(rest[0])
    if command in _PROMPT.split() and not any(each == "-" or each.endswith("=-") for each in rest):
        _look_ahead()
    from burr_md.cli.app import run

    if status := run():
        sys.exit(status)
    # Freeing every note and module one by one would take a tenth of the time, and nothing is left to write.
    os._exit(0)


def _look_ahead() -> None:
    from contextlib import suppress

    from burr_md.errors import BurrError
    from burr_md.store.glance import glance_ahead
    from burr_md.store.store import open_store

    with suppress(BurrError, OSError):  # the command will meet the same trouble, and report it
        glance_ahead(open_store())


if __name__ == "__main__":
    main()
