"""A finished call, and its line in the run. Most calls need no more than this, so it loads little."""

import os
import re

from burr_md.redaction import Redactor
from burr_md.runtime.runs import Run
from burr_md.runtime.shell import untrimmed, written_files
from burr_md.runtime.steps import Arguments, Step, about, command_of, digest, finished, require_text
from burr_md.text.colour import plain
from burr_md.text.wording import one_line

_LOGGED = 500
_READ = 512 * 1024
_JUDGED = 20_000
_MOST_FILES = 8
_CUT = "\n[… cut …]\n"
_REMARK = r"(?m)^burr: (?:This failure has a saved fix|It passes now).*(?:\n(?:  .*|$))*"
_NEW_TEXT = ("new_string", "newString", "new_str", "newText", "content", "file_text", "edits")


class ToolResult:
    """`command` and `edits` are redacted; `output` is not yet, since most is never stored."""

    def __init__(self, tool: str, args: Arguments, output: str, status: str, step: Step, top: str) -> None:
        redact = Redactor(personal=True)
        self.tool, self.mark = tool, os.urandom(6).hex()
        self.command = redact(command_of(args)[:20_000])[:1000] if step.kind == "shell" else ""
        self.output, self.was_told = _ends(require_text(output), _READ), False
        if "burr: " in self.output:  # `burr run` has shown the fix, or said how to save one
            self.output, remarks = re.subn(_REMARK, "", self.output)
            self.was_told = remarks > 0
        self._is_trimmed = "|" in self.command[len(untrimmed(self.command)) :]
        if status == "completed" and step.may_change and self._is_trimmed:
            from burr_md.memory.verification.output import hides_failure

            status = "failed" if hides_failure(self.output[-_JUDGED:]) else status
        self._about = about(step, args, redact)
        self.step = finished(step, self.output, status)
        written = _written(args, self.command, top) if step.kind in ("edit", "shell") else {}
        # Each file written, with a sentence about it.
        self.edits = {
            redact(name): _described(redact(name), redact(text[:5000])) for name, text in written.items()
        }

    def doubt(self) -> str:
        """Why an exit code of 0 proves nothing here: `pytest | tail` always has it, as has a run of no tests."""
        from burr_md.memory.verification.output import contradiction

        return contradiction(self.output[-_JUDGED:], status_hidden=self._is_trimmed) or ""

    @property
    def changes(self) -> bool:
        """Waiting or asking cures nothing, but a download may."""
        return self.step.may_change and (
            not self.step.polls or bool(re.search(r" -\w*[oO]\b|>|\| *(ba)?sh", self.command))
        )

    @property
    def is_check(self) -> bool:
        return bool(self.command) and self.step.may_change and not self.step.polls

    def stored(self, limit: int) -> str:
        """Redacted before it is cut, since a cut can hide what a secret is."""
        return _ends(Redactor(personal=True)(plain(_ends(self.output, 40_000))), limit)

    def _logged(self) -> str:
        """If the cut would take the line that says what failed, that is put in the middle."""
        whole = self.stored(_JUDGED * 2)
        text = _ends(whole, _LOGGED)
        if self.step.status != "failed" or text == whole:
            return text
        from burr_md.memory.failures.statements import key_line

        line = whole.split("\n")[key_line(whole).line].strip()[:_LOGGED]
        return text if line in text else text.replace(_CUT, f"{_CUT}{line}{_CUT}", 1)

    def log(self, run: Run) -> None:
        run.log(
            "result",
            tool=self.tool[:80],
            status=self.step.status,
            command=self.command,
            files=list(self.edits),
            edits=list(self.edits.values()),
            # What a successful read or edit returns is the project's own text, and no business of the log's.
            output=self._logged() if self.step.status == "failed" or self.is_check else "",
            changes=self.changes,
            mark=self.mark,
            step=self.step,
            **self._about,
        )


def _ends(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 3]}{_CUT}{text[-limit * 2 // 3 :]}"


def _written(args: Arguments, command: str, top: str) -> dict[str, str]:
    """The files that a call writes, relative to the project where they lie in it, each with the text put there."""
    named = [str(args[key]) for key in ("file_path", "filePath", "path", "notebook_path") if args.get(key)]
    text = next((str(args[key]) for key in _NEW_TEXT if args.get(key)), "")
    for value in args.values():
        if isinstance(value, str) and value.lstrip().startswith("*** Begin Patch"):
            named += re.findall(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)", value)
            text = "\n".join(re.findall(r"(?m)^\+(.*)", value))
    if command:
        named, text = written_files(command), command
    return {name.strip().removeprefix(f"{top}/")[:200]: text.strip() for name in named[:_MOST_FILES]}


def _described(name: str, text: str) -> str:
    """Enough of an edit that two which contradict each other never read the same."""
    shown = one_line(text.replace("`", "'"), 100)
    detail = f": `{shown}`" + (f" (edit {digest(text)[:6]})" if shown.endswith("…") else "") if shown else ""
    return f"Changed `{name}`{detail}."
