"""Running the `burr` command, and how its errors reach the user."""

import os
import sys
from contextlib import suppress

from burr_md.cli import terminal
from burr_md.cli.shortcut import run_plainly
from burr_md.errors import BurrError, DiscardError
from burr_md.notices import listening


def run() -> int:
    """Returns the exit code, with all output flushed."""
    terminal.prepare()
    sys.setrecursionlimit(20_000)  # JSON nests as deep as the tree does
    name = "burr-md" if os.path.basename(sys.argv[0]).startswith("burr-md") else "burr"
    status = 0
    try:
        try:
            with listening(terminal.Notices()):
                if not run_plainly(args := [terminal.argument(raw) for raw in sys.argv[1:]]):
                    from burr_md.cli.app import app

                    app(args=args, prog_name=name)
        finally:
            sys.stdout.flush()
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(bool(leaving.code))
    except BrokenPipeError:
        return 0
    except Exception as error:
        if os.environ.get("BURR_DEBUG"):
            raise
        if isinstance(error, DiscardError):
            print(f"discard {error.reason}")
        terminal.complain(_explained(error))
        status = 1
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    return status


def _explained(error: Exception) -> BurrError:
    from burr_md.store.layout.disk import failure

    if isinstance(error, BurrError):
        return error
    if isinstance(error, OSError):
        return failure(error)
    if isinstance(error, UnicodeEncodeError) and error.encoding == sys.getfilesystemencoding() != "utf-8":
        return BurrError(
            f"This locale's encoding ({error.encoding}) cannot spell a file's name.",
            "Use a UTF-8 locale, or set PYTHONUTF8=1.",
        )
    return BurrError(
        f"burr has a bug: {type(error).__name__}: {error}",
        "Run the command again with BURR_DEBUG=1, and report the traceback.",
    )
