"""Noticing, with no help from the agent, that a check failed, things changed, and the same check passed."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from burr_md.memory.failures.key_lines import key_line, title_of
from burr_md.memory.lessons import Observation
from burr_md.memory.verification import missing_evidence
from burr_md.runtime.shell import check_of
from burr_md.runtime.steps import Arguments
from burr_md.store.logs import Event
from burr_md.text.wording import one_line

_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__)/|(?:^|/)test_|[._-](?:test|spec)\.\w+$|Tests?\.\w+$"
)
_ASSERTION = re.compile(r"(?i)assert|expect(?:ed|\()|not ?implemented|\bgot\b.*\bwant\b")
_MOST = 8


def files_of(args: Arguments, top: Path) -> list[str]:
    """The files that an edit names, relative to the project where they lie in it."""
    named = [str(args[key]) for key in ("file_path", "filePath", "path", "notebook_path") if args.get(key)]
    for value in args.values():
        if isinstance(value, str) and value.lstrip().startswith("*** Begin Patch"):
            named += re.findall(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)", value)
    return [name.strip().removeprefix(f"{top}/")[:200] for name in named[:_MOST]]


def changes_since(events: Sequence[Event], mark: str, check: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The files edited and the commands run, bar the check itself, after the call that `mark` names."""
    start = next((n + 1 for n, event in enumerate(events) if event.get("mark") == mark), 0)
    done = [event for event in events[start:] if event.get("status") == "completed" and event.get("changes")]
    files = dict.fromkeys(name for event in done for name in event.get("files", ()))
    commands = dict.fromkeys(check_of(event["command"]) for event in done if event.get("command"))
    return tuple(files)[-_MOST:], tuple(one_line(command, 200) for command in commands if command != check)[
        -_MOST:
    ]


def follows_a_new_test(events: Sequence[Event], check: str) -> bool:
    """Whether a test was written since this check last ran, so that its failing is the plan."""
    for event in reversed(events):
        if event.get("status") and check_of(event.get("command", "")) == check:
            return False
        if event.get("status") == "completed" and any(map(_TEST_FILE.search, event.get("files", ()))):
            return True
    return False


def is_worth_keeping(seen: Observation, *, after_new_test: bool) -> bool:
    """Red, then code, then green is ordinary work. A command that cured something is not."""
    line = key_line(seen.error)
    if not (seen.files or seen.commands) or line.message.information < 2 or _ASSERTION.search(line.text):
        return False
    return not (after_new_test and seen.files)


def prompt(seen: Observation) -> str:
    """Asks for the one thing that burr cannot see, which is why."""
    closing = (row.strip(" =") for row in reversed(seen.passing.splitlines()))
    verify = next((row for row in closing if missing_evidence(row) is None), "exit code: 0")
    values = {
        "error": one_line(key_line(seen.error).text, 300) or title_of(seen.error),
        "cause": "<why it failed>",
        "fix": one_line(seen.remedy.replace("\n- ", " ").removeprefix("- "), 400),
        "verify": one_line(verify, 200),
    }
    command = " ".join(f"--{name} {shlex.quote(value)}" for name, value in values.items())
    return (
        "burr saw a check fail, and pass after your changes. If the fix could help again, "
        f"fill in the cause, sharpen the fix, and run:\nburr resolve {command}"
    )
