"""The `burr` command, and `python -m burr_md`."""

import gc
import os
import sys


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:  # where Typer is not there to catch it
        sys.exit(130)


def _run() -> None:
    command, *rest = sys.argv[1:] or [""]
    if command not in ("mcp", "dashboard", "lsp"):
        # The others are brief, and build many small objects that the cycle collector would only walk in vain.
        gc.set_threshold(200_000, 50, 100)
    if command == "hook" and len(rest) == 1 and not rest[0].startswith("-"):
        from burr_md import hook

        hook.main(rest[0])
    if command == "run" and (words := rest[rest[:1] == ["--"] :]) and (rest[0] == "--" or rest[0][:1] != "-"):
        from burr_md.cli.commands import run as running

        running.run(words)  # with its arguments as they came, whatever they look like
    from burr_md.cli.main import run

    if status := run():
        sys.exit(status)
    # Freeing every note and module one by one would take a tenth of the time, and nothing is left to write.
    os._exit(0)


if __name__ == "__main__":
    main()
