"""What follows from how a call ended: a fix to show, evidence for or against one, or something to learn."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from burr_md.memory.evidence import note_use
from burr_md.memory.failures.key_lines import key_line, statements
from burr_md.memory.failures.output import plain, shortened
from burr_md.memory.verification.output import contradiction
from burr_md.redaction import Redactor
from burr_md.runtime import reflection
from burr_md.runtime.runs import Run, note_activity
from burr_md.runtime.shell import check_of, untrimmed
from burr_md.runtime.steps import Arguments, Step, command_of, finished, require_text
from burr_md.runtime.stories import Episode, keep_story, story_of
from burr_md.store.store import Store

_LOGGED = 500
_READ = 512 * 1024
_LOOK_BACK = 4  # windows of the run in which to look for what changed


@dataclass(frozen=True)
class Outcome:
    """A finished call. `command` and `edits` are redacted; `output` is not yet, since most is never stored."""

    tool: str
    step: Step
    command: str
    edits: dict[str, str]  # each file written, with a sentence about it
    output: str
    proves_nothing: bool

    @classmethod
    def of(cls, tool: str, args: Arguments, output: str, status: str, step: Step, top: Path) -> "Outcome":
        redact = Redactor(personal=True)
        command = redact(command_of(args)[:20_000])[:1000] if step.kind == "shell" else ""
        output = _ends(require_text(output), _READ)
        doubt = None
        if command and status == "completed" and step.may_change:
            # `pytest | tail` exits with 0 whatever happens, and so does a run of no tests.
            is_trimmed = "|" in command[len(untrimmed(command)) :]
            doubt = contradiction(output[-20_000:], status_hidden=is_trimmed)
            status = "failed" if doubt and "failure" in doubt else status
        written = reflection.edits_of(args, command, top) if step.kind in ("edit", "shell") else {}
        edits = {
            redact(name): reflection.described_edit(redact(name), redact(text[:5000]))
            for name, text in written.items()
        }
        return cls(tool, finished(step, output, status), command, edits, output, doubt is not None)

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


def _ends(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 3]}\n[… cut …]\n{text[-limit * 2 // 3 :]}"


def follow_up(store: Store, run: Run, outcome: Outcome, window: int) -> str:
    check, mark, failed = check_of(outcome.command), os.urandom(6).hex(), outcome.step.status == "failed"
    story = story_of(run, check) if outcome.is_check else []
    events = run.tail(window * _LOOK_BACK) if story or (failed and outcome.is_check) else []
    run.log(
        "result",
        tool=outcome.tool[:80],
        status=outcome.step.status,
        command=outcome.command,
        files=list(outcome.edits),
        edits=list(outcome.edits.values()),
        # What a successful read or edit returns is the project's own text, and no business of the log's.
        output=outcome.stored(_LOGGED) if failed or outcome.is_check else "",
        changes=outcome.changes,
        mark=mark,
        step=outcome.step,
    )
    if story:
        story[-1] = reflection.with_changes(story[-1], events, outcome.command)
    if failed and outcome.command:
        edited = reflection.edited_since_it_ran(events, check)
        return _after_failure(
            store, run, outcome, story, Episode(mark, outcome.command, outcome.step.outcome, "", edited)
        )
    if story and not outcome.proves_nothing:
        keep_story(run, check, [])
        return "\n\n".join(filter(None, (_after_pass(store, run, outcome, episode) for episode in story)))
    return ""


def _after_failure(store: Store, run: Run, outcome: Outcome, story: list[Episode], episode: Episode) -> str:
    from burr_md.memory.failures.comparing import likeness
    from burr_md.recall.offering import fix_for
    from burr_md.runtime.framing import fix_text

    check, output = check_of(outcome.command), Redactor(personal=True)(plain(outcome.output))
    last = story[-1] if story else None
    if last and (
        last.outcome == episode.outcome or likeness(statements(last.error), statements(output)).same
    ):
        if last.shown and (last.files or last.commands):
            last.shown_in_vain = True
            _reused(store, run, last.shown, "failed")
            keep_story(run, check, story)
        return ""
    offer = fix_for(store, output, outcome.command)
    if offer and run.first_time(f"shown {offer.id}"):
        episode.shown, episode.shown_fix = offer.id, offer.record.fix[:2000]
        note_use(store, offer.id, "shown", run.name)
        _noted(store, run, "shown", offer.id)
    if outcome.is_check:
        episode.error = shortened(output, key_line(output).line)
        episode.edited_before += last.edited_before if last else []
        keep_story(run, check, [*story, episode])
    return fix_text(offer) if offer and episode.shown else ""


def _after_pass(store: Store, run: Run, outcome: Outcome, episode: Episode) -> str:
    from burr_md.memory.lessons import Observation, learn

    # An agent may try something of its own first, and only then the fix that it was shown.
    followed_late = any(command in episode.shown_fix for command in episode.commands[-1:])
    if episode.shown and (followed_late or not episode.shown_in_vain):
        _reused(store, run, episode.shown, "worked")
        return ""
    if not reflection.is_worth_keeping(episode):
        return ""
    seen = Observation(
        untrimmed(outcome.command), episode.error, episode.edits, episode.commands, outcome.stored(1500)
    )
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
