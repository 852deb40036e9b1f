"""Looking at what debugging memory holds, and forgetting some of it."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError, UnknownError
from burr_md.finding import Found
from burr_md.memory.evidence import evidence_of, note_use
from burr_md.memory.kinds import kinds_named
from burr_md.store.read.lookup import matches, only
from burr_md.store.store import Store, retrying
from burr_md.text.wording import quoted


@dataclass(frozen=True)
class MemoryRow:
    id: str
    kind: str
    store: str
    title: str
    created: str | None
    path: Path


def listed(found: Found) -> MemoryRow:
    store, _, note = found
    return MemoryRow(
        note.id, note.kind, store.name, note.title, note.facts.created, store.root / (note.path or "")
    )


def list_memory(store: Store, kind: str | None = None) -> list[MemoryRow]:
    return list(map(listed, notes_in_memory(store, kinds_named(kind) - {"card"})))


@retrying
def notes_in_memory(store: Store, kinds: set[str]) -> list[Found]:
    """The active notes of these kinds in both stores, newest first."""
    sources = store.refresh_both()
    notes = [
        Found(*source, n)
        for source in sources
        for n in source[1].tree.memory()
        if n.kind in kinds and not n.archived
    ]
    return sorted(notes, key=lambda found: (found.note.facts.created or "", found.note.id), reverse=True)


def count_memory(store: Store) -> dict[str, dict[str, int]]:
    """For each store, how many notes of each kind it has."""
    counts = {}
    for each, snapshot in store.refresh_both():
        kinds = Counter("archived lesson" if note.archived else note.kind for note in snapshot.tree.memory())
        counts[each.name] = dict(Counter(card=len(list(snapshot.tree.root.descendants()))) + kinds)
    return counts


def find_memory(stores: list[Store], reference: str, kind: str | None = None) -> list[Found]:
    """The note with this id, id prefix or title: one copy for each store that has it."""
    found = [
        Found(store, snapshot, note)
        for store, snapshot in [(each, each.refresh()) for each in stores]
        for note in matches(snapshot.tree, reference, cards_only=False)
        if note.kind != "card" and kind in (None, note.kind)
    ]
    if not found:
        where = f" in the {stores[0].name} store" if len(stores) == 1 else ""
        raise UnknownError(
            f"There is no {kind or 'playbook or signal'} {quoted(reference)}{where}.",
            "See `burr memory list`.",
        )
    only(reference, list({each.note.id: each.note for each in found}.values()))
    return found


def standing_of(found: Found) -> dict[str, Any]:
    """A note's confidence, and the evidence for it."""
    document = found.snapshot.document(found.note)
    evidence = evidence_of(found.store, found.note.id, *document.texts("merged"))
    counts = {use: getattr(evidence, use) for use in ("observed", "shown", "worked", "failed")}
    standing = {"confidence": evidence.confidence(document.get("confidence")), **counts}
    standing["lastUsed"] = evidence.last_used
    if found.note.kind == "playbook":
        from burr_md.memory.records import record_of
        from burr_md.memory.trust import trust_in

        trust = trust_in(found, record_of(found))
        standing |= {"proof": trust.proof, "outdated": trust.outdated}
    return standing


@retrying
def give_feedback(store: Store, reference: str, *, worked: bool) -> Found:
    found = find_memory(store.both(), reference)[0]
    if found.note.kind == "signal":
        raise BurrError(
            f"{found.note.id} is a signal, and has no fix to judge.", "Save one with `burr resolve`."
        )
    note_use(store, found.note.id, "worked" if worked else "failed", os.urandom(8).hex())
    return found


@retrying
def forget(store: Store, reference: str, *, home_only: bool = False) -> MemoryRow:
    """Delete a note, undoably. Of a shared playbook's two copies, the project's goes first."""
    first, *others = find_memory([store.home] if home_only else store.both(), reference)
    with first.store.change(f"forget {quoted(first.note.title)}") as change:
        change.remove(filter(None, [change.tree.with_id(first.note.id)]))
    if others:
        first.store.say_once(
            f"The home store keeps its copy. To forget that too: burr memory forget {first.note.id}"
        )
    return listed(first)
