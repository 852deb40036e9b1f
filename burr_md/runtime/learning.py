"""What follows when a check fails or passes again: a fix to show, evidence about one, or something to learn."""

from collections.abc import Sequence
from typing import Literal

from burr_md.memory.evidence import note_use
from burr_md.memory.failures.output import shortened
from burr_md.memory.failures.statements import key_line, statements
from burr_md.redaction import Redactor
from burr_md.runtime import reflection
from burr_md.runtime.applying import is_applied, is_begun
from burr_md.runtime.outcomes import ToolResult
from burr_md.runtime.runs import Run, note_activity
from burr_md.runtime.shell import check_of, untrimmed
from burr_md.runtime.stories import Episode, keep_story, story_of
from burr_md.store.layout.logs import Event
from burr_md.store.store import Store
from burr_md.text.colour import plain


def follow_up(store: Store, run: Run, outcome: ToolResult, events: Sequence[Event]) -> str:
    """`events` are the run's latest before this outcome."""
    check = check_of(outcome.command)
    story = story_of(run, check) if outcome.is_check else []
    if story:
        story[-1] = reflection.with_changes(story[-1], events, outcome.command)
    if outcome.step.status == "failed":
        edited = reflection.edited_since_it_ran(events, check)
        episode = Episode(outcome.mark, outcome.command, outcome.step.outcome, "", edited)
        return _after_failure(store, run, outcome, story, episode)
    if outcome.doubt():
        return ""
    keep_story(run, check, [])
    return "\n\n".join(filter(None, (_after_pass(store, run, outcome, episode) for episode in story)))


def _after_failure(
    store: Store, run: Run, outcome: ToolResult, story: list[Episode], episode: Episode
) -> str:
    from burr_md.memory.failures.verdict import likeness
    from burr_md.recall.offering import fix_for
    from burr_md.runtime.framing import fix_text

    check, output = check_of(outcome.command), Redactor(personal=True)(plain(outcome.output))
    last = story[-1] if story else None
    if last and (
        last.outcome == episode.outcome or likeness(statements(last.error), statements(output)).same
    ):
        if last.shown and not last.shown_in_vain and is_applied(last.shown_fix, last.deeds):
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
    return fix_text(offer) if offer and episode.shown and not outcome.was_told else ""


def _after_pass(store: Store, run: Run, outcome: ToolResult, episode: Episode) -> str:
    from burr_md.memory.lessons import Observation, learn

    if episode.shown and not episode.shown_in_vain and is_begun(episode.shown_fix, episode.deeds):
        if not outcome.was_told:  # or else `burr run` has counted it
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
    return "" if outcome.was_told else reflection.prompt(seen)


def _reused(store: Store, run: Run, note_id: str, result: Literal["worked", "failed"]) -> None:
    if note_use(store, note_id, result, run.name):
        _noted(store, run, result, note_id)


def _noted(store: Store, run: Run, event: str, note_id: str) -> None:
    run.log(event, note=note_id)
    note_activity(store.home.root, event, run.name, note=note_id)
