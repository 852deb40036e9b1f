"""Running a check for `resolve --run`. Only the command line offers this: no agent's tool may run commands."""

import subprocess
import tempfile
from pathlib import Path

from burr_md.errors import DiscardError
from burr_md.memory.failures.statements import title_of
from burr_md.memory.verification.output import contradiction
from burr_md.text.encoding import decode

_TAIL = 512 * 1024


def run_check(command: str, folder: Path) -> str:
    """The command with what it printed, if it passed."""
    if not command.strip():
        raise DiscardError(
            "missing-verification", "--run names no command.", 'For example: --run "pytest -q"'
        )
    # A file, unlike a pipe, does not keep burr waiting for a server that the check leaves running.
    with tempfile.TemporaryFile() as sink:
        status = subprocess.call(
            command, shell=True, cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink
        )
        skipped = max(0, sink.tell() - _TAIL)
        sink.seek(skipped)
        output = decode(sink.read()).strip()
    if skipped:
        output = "[… the start is cut …]\n" + output.partition("\n")[2]
    if status:
        said = f": {title_of(output)}" if output else "."
        raise DiscardError("failed-verification", f"The check exited with {status}{said}", _NOT_YET)
    if reason := contradiction(output, status_hidden="|" in command or ";" in command):
        raise DiscardError("failed-verification", f"The check exited with 0, but {reason}.", _NOT_YET)
    return transcript(command, output)


def transcript(command: str, output: str) -> str:
    return "\n".join(filter(None, [f"$ {command}", output, "exit code: 0"]))


_NOT_YET = "Nothing was saved. Until the check passes, keep what you know with `burr capture`."
