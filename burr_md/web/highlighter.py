"""Colouring code, in a process of its own: some texts take a lexer minutes, and a thread cannot be stopped."""

import faulthandler
import json
import os
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache

_LONGEST = 30_000  # characters
_PATIENCE = 0.3  # seconds for one block

_worker: subprocess.Popen[bytes] | None = None


def start() -> subprocess.Popen[bytes]:
    """It ends with the server, whose end closes its input."""
    global _worker
    if _worker is None:
        command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
        # In a session of its own, since a Ctrl-C that met Python while it starts would print a fatal error.
        _worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
    return _worker


@lru_cache(maxsize=1000)
def highlighted(code: str, language: str) -> str:
    """HTML, or "" for code that is to be shown plain. One thread at a time may call this."""
    global _worker
    if len(code) > _LONGEST or language in ("", "text"):
        return ""
    worker = start()
    assert worker.stdin
    assert worker.stdout
    with suppress(OSError, ValueError):
        worker.stdin.write(json.dumps([code, language]).encode() + b"\n")
        worker.stdin.flush()
        return str(json.loads(worker.stdout.readline()))
    with suppress(OSError):
        worker.communicate()
    _worker = None
    start()
    return ""


def _serve() -> None:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import find_lexer_class_by_name
    from pygments.util import ClassNotFound

    with open(os.devnull, "w") as nowhere, suppress(KeyboardInterrupt):
        for line in sys.stdin:
            (code, language), html = json.loads(line), ""
            with suppress(ClassNotFound):
                lexer = find_lexer_class_by_name(language)(stripnl=False, ensurenl=False)
                faulthandler.dump_traceback_later(_PATIENCE, file=nowhere, exit=True)
                html = highlight(code, lexer, HtmlFormatter(nowrap=True))
                faulthandler.cancel_dump_traceback_later()
            print(json.dumps(html), flush=True)


if __name__ == "__main__":
    _serve()
