"""Noticing, with no help from the agent, that a check failed, things changed, and the same check passed."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from burr_md.memory.failures.statements import RAISED, STATED, Statement, key_line, title_of
from burr_md.memory.failures.vocabulary import ERROR_CLASS
from burr_md.runtime.shell import check_of, split_check, untrimmed
from burr_md.runtime.stories import Episode
from burr_md.store.layout.logs import Event
from burr_md.text.wording import one_line

if TYPE_CHECKING:
    from burr_md.memory.lessons import Observation

_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__)/|(?:^|/)test_|[._-](?:test|spec)\.\w+$|Tests?\.\w+$"
)
_ASSERTION = re.compile(r"(?i)\bassert|\bexpect\(|not (?:yet )?implemented")
_COMPARISON = re.compile(r"(?i)\bexpected\b|\bgot\b.*\bwant\b")
# What people and their editors read, and no program that is being checked.
_PAPERWORK = re.compile(
    r"(?i)\.(?:md|markdown|rst|adoc|org)$|(?:^|/)(?:(?:readme|licen[cs]e|changelog|todo|notes)(?:\.txt)?$"
    r"|\.(?:gitignore|editorconfig)$|\.(?:github|vscode|idea|burr)/)"
)
_BOOKKEEPING = re.compile(r"(?:burr|gh (?:pr|issue)|git (?:add|commit|push|tag|branch))\b")
_MOST = 8


def with_changes(episode: Episode, events: Sequence[Event], command: str) -> Episode:
    """`episode` with what has been changed since it, including by what `command` does before its check."""
    start = next((n + 1 for n, event in enumerate(events) if event.get("mark") == episode.mark), 0)
    done = [event for event in events[start:] if event.get("status") == "completed" and event.get("changes")]
    check = check_of(command)
    ran = [
        e["command"]
        for e in done
        if e.get("command") and not e.get("files") and check_of(e["command"]) != check
    ]
    ran += [step for step in split_check(command)[0] if step not in split_check(episode.command)[0]]
    told = f"{episode.command}\n{episode.error}"
    written = [
        (name, edit)
        for event in done
        for name, edit in zip(event.get("files", ()), event.get("edits", ()), strict=False)
        if not _PAPERWORK.search(name) or name.rpartition("/")[2] in told
    ]
    return replace(
        episode,
        files=_latest(name for name, _ in written),
        edits=sorted(_latest(edit for _, edit in written)),
        commands=_latest(one_line(untrimmed(each), 200) for each in ran if _may_cure(each, check)),
    )


def _may_cure(command: str, check: str) -> bool:
    """Keeping records mends only another command of that tool: `git commit` may cure `git pull`, but no test."""
    steps = (step.strip() for step in command.split("&&"))
    return not all(_BOOKKEEPING.match(step) and step.split()[0] != check.partition(" ")[0] for step in steps)


def _latest(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))[-_MOST:]


def edited_since_it_ran(events: Sequence[Event], check: str) -> list[str]:
    files: list[str] = []
    for event in reversed(events):
        if event.get("status") and check_of(event.get("command", "")) == check:
            break
        files += event.get("files", ()) if event.get("status") == "completed" else ()
    return files[:50]


def is_worth_keeping(episode: Episode) -> bool:
    """Red, code, green is ordinary work, and so is mending one's own slip. A command that cures something is not."""
    line = key_line(episode.error)
    codes = [token.text for token in line.tokens if token.kind == "code"]
    if not (episode.files or episode.commands) or (line.told < 2 and not codes):
        return False
    own_doing = set(episode.files) <= set(episode.edited_before) and not episode.commands
    test_first = any(map(_TEST_FILE.search, episode.edited_before)) or _is_assertion(line)
    return not (episode.files and (own_doing or test_first))


def _is_assertion(line: Statement) -> bool:
    """An error's class says what it is. Compilers and parsers expect things too, but they say `error:` first."""
    if (raised := re.search(rf"{ERROR_CLASS}(?=[: ]|$)", line.text)) and line.level == RAISED:
        return re.search("Assert|Expectation|NotImplemented", raised[0]) is not None
    return bool(_ASSERTION.search(line.text) or (line.level != STATED and _COMPARISON.search(line.text)))


def prompt(seen: "Observation") -> str:
    """Asks for the one thing that burr cannot see, which is why."""
    from burr_md.memory.verification import missing_evidence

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
