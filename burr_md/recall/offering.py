"""What may be put before an agent unasked: the fix for its very failure, and the lessons of its project."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from burr_md.finding import Found, prevailing_copies
from burr_md.memory.records import Record, record_of
from burr_md.memory.retention import overdue
from burr_md.memory.scope import Situation, applies, situation_of, standing
from burr_md.memory.trust import Trust, successor_of, trust_in
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, retrying

_LESSONS = ("knowledge", "tool-strategy")
_TRUSTED = 0.4  # a fix that has failed more than this allows is still searchable, but is not offered


@dataclass(frozen=True)
class Offer:
    id: str
    kind: str
    title: str
    record: Record
    trust: Trust


@retrying
def fix_for(store: Store, output: str, command: str) -> Offer | None:
    sources = [(each, each.refresh()) for each in store.both() if (each.root / "memory").is_dir()]
    if not sources:
        return None
    from burr_md.index.searcher import with_searcher
    from burr_md.memory.failures.statements import statements
    from burr_md.memory.matching import compare_with_memory

    seen, situation = statements(output), situation_of(store.opened_from, output, command)
    compared = with_searcher(
        sources,
        lambda index: compare_with_memory(index, seen, lambda f: _is_live(f, ("playbook", *_LESSONS))),
    )
    same = [each for each in compared.values() if each.likeness.same and each.record.fix]
    same.sort(
        key=lambda each: (
            each.found.note.kind != "playbook",
            -each.likeness.closeness * standing(each.found, situation),
        )
    )
    prevailing = prevailing_copies(each.found for each in same)
    offers = (
        _offer(successor_of(prevailing[each.found.note], sources), situation, each.wording) for each in same
    )
    return next(filter(None, offers), None)


def lessons_for(store: Store, sources: Sequence[tuple[Store, Snapshot]], limit: int) -> list[Offer]:
    """The best lessons in scope that are not stale."""
    notes = [
        Found(*source, note)
        for source in sources
        for note in source[1].tree.memory()
        if note.kind in _LESSONS
    ]
    fresh = [
        f for f in notes if _is_live(f, _LESSONS) and f.snapshot.document(f.note).get("status") != "stale"
    ]
    expiring = {note for source in sources for note in overdue(*source)}
    fresh = [found for found in fresh if found.note not in expiring]
    situation = situation_of(store.opened_from)
    fresh.sort(key=lambda found: (-standing(found, situation), found.note.id))
    return list(islice(filter(None, (_offer(found, situation) for found in fresh)), limit))


def _is_live(found: Found, kinds: tuple[str, ...]) -> bool:
    return found.note.kind in kinds and not found.note.archived and not found.note.facts.conflict


def _offer(found: Found, situation: Situation, wording: str = "") -> Offer | None:
    note, record = found.note, record_of(found)
    if (
        not applies(found, wording or record.failure, situation)
        or (trust := trust_in(found, record)).confidence < _TRUSTED
    ):
        return None
    return Offer(note.id, note.kind, note.title, record, trust)
