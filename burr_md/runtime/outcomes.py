"""What follows from how a call ended: a fix to show, evidence for or against one, or something to learn."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from burr_md.memory.evidence import note_use
from burr_md.memory.failures.output import plain, shortened
from burr_md.memory.verification.output import contradiction
from burr_md.redaction import Redactor
from burr_md.runtime import reflection
from burr_md.runtime.runs import Run, note_activity
from burr_md.runtime.shell import check_of
from burr_md.runtime.steps import Arguments, Step, command_of, finished
from burr_md.store.store import Store

_LOGGED = 500
_READ = 512 * 1024
_LOOK_BACK = 4  # windows of the run in which to look for what changed


@dataclass(frozen=True)
class Outcome:
    """A finished call. `command` and `files` are redacted; `output` is not yet, since most is never stored."""

    tool: str
    step: Step
    command: str
    files: list[str]
    output: str
    proves_nothing: bool

    @classmethod
    def of(cls, tool: str, args: Arguments, output: str, status: str, step: Step, top: Path) -> "Outcome":
        redact = Redactor(personal=True)
        command = redact(command_of(args)[:20_000])[:1000] if step.kind == "shell" else ""
        output = _ends(output, _READ)
        doubt = None
        if command and status == "completed" and step.may_change:
            # `pytest | tail` exits with 0 whatever happens, and so does a run of no tests.
            doubt = contradiction(
                output[-20_000:], status_hidden=check_of(command) != command and "|" in command
            )
            status = "failed" if doubt and "failure" in doubt else status
        files = [redact(name) for name in reflection.files_of(args, top)] if step.kind == "edit" else []
        return cls(tool, finished(step, output, status), command, files, output, doubt is not None)

    @property
    def is_check(self) -> bool:
        return bool(self.command) and self.step.may_change and not self.step.polls

    def stored(self, limit: int) -> str:
        """Redacted before it is cut, since a cut can hide what a secret is."""
        return _ends(Redactor(personal=True)(plain(_ends(self.output, 40_000))), limit)


def _ends(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 3]}\n[… cut …]\n{text[-limit * 2 // 3 :]}"


def follow_up(store: Store, run: Run, outcome: Outcome, window: int) -> str:
    step, check, mark = outcome.step, check_of(outcome.command), os.urandom(6).hex()
    failing = run.recall(f"failing {check}") if outcome.is_check else None
    failed = step.status == "failed"
    events = run.tail(window * _LOOK_BACK) if failing or (failed and outcome.is_check) else []
    # What a successful read or edit returns is the project's own text, and no business of the log's.
    logged = outcome.stored(_LOGGED) if failed or outcome.is_check else ""
    facts = {"status": step.status, "changes": step.may_change and not step.polls, "files": outcome.files}
    run.log(
        "result",
        tool=outcome.tool[:80],
        step=step,
        mark=mark,
        command=outcome.command,
        output=logged,
        **facts,
    )
    if failed and outcome.command:
        return _after_failure(store, run, outcome, mark, failing, events)
    if failing and not outcome.proves_nothing:
        run.keep(f"failing {check}", None)
        return _after_pass(store, run, outcome, failing, events)
    return ""


def _after_failure(
    store: Store,
    run: Run,
    outcome: Outcome,
    mark: str,
    failing: dict[str, Any] | None,
    events: list[dict[str, Any]],
) -> str:
    from burr_md.memory.failures.comparing import likeness
    from burr_md.memory.failures.key_lines import key_line, statements
    from burr_md.recall.offering import fix_for
    from burr_md.runtime.framing import fix_text

    check, output = check_of(outcome.command), Redactor(personal=True)(plain(outcome.output))
    if failing and (
        failing["outcome"] == outcome.step.outcome
        or likeness(statements(failing["error"]), statements(output)).same
    ):
        if failing["shown"] and any(reflection.changes_since(events, failing["mark"], check)):
            _reused(store, run, failing["shown"], "failed")
            run.keep(f"failing {check}", {**failing, "shown": None})
        return ""
    offer = fix_for(store, output, outcome.command)
    if offer and not run.first_time(f"shown {offer.id}"):
        offer = None
    if outcome.is_check:
        # A different failure starts a new story, but the test that was written for it is still new.
        new_test = reflection.follows_a_new_test(events, check) or bool(failing and failing["new_test"])
        error = shortened(output, key_line(output).line)
        story = {"mark": mark, "outcome": outcome.step.outcome, "error": error, "new_test": new_test}
        run.keep(f"failing {check}", {**story, "shown": offer and offer.id})
    if offer is None:
        return ""
    note_use(store, offer.id, "shown", run.name)
    _noted(store, run, "shown", offer.id)
    return fix_text(offer)


def _after_pass(
    store: Store, run: Run, outcome: Outcome, failing: dict[str, Any], events: list[dict[str, Any]]
) -> str:
    from burr_md.memory.lessons import Observation, learn

    if failing["shown"]:
        _reused(store, run, failing["shown"], "worked")
        return ""
    check = check_of(outcome.command)
    seen = Observation(
        check,
        failing["error"],
        *reflection.changes_since(events, failing["mark"], check),
        outcome.stored(1500),
    )
    if not reflection.is_worth_keeping(seen, after_new_test=failing["new_test"]):
        return ""
    learned = learn(store, seen, run.name)
    if learned.stage == "known" or not run.first_time(f"prompted {learned.id}"):
        return ""
    _noted(store, run, learned.stage, learned.id)
    return reflection.prompt(seen)


def _reused(store: Store, run: Run, note_id: str, result: Literal["worked", "failed"]) -> None:
    if note_use(store, note_id, result, run.name):
        _noted(store, run, result, note_id)


def _noted(store: Store, run: Run, event: str, note_id: str) -> None:
    run.log(event, note=note_id)
    note_activity(store.home, event, run.name, note=note_id)
