"""Ageing out what burr learned by itself. What someone saved on purpose never expires."""

from dataclasses import dataclass
from datetime import UTC, datetime

from burr_md.memory.evidence import evidence_of, note_use, was_noted
from burr_md.store.history.edits import Place
from burr_md.store.layout.config import load_settings
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.text.wording import count

_POOR = 0.5  # below this confidence, a lesson ages twice as fast


@dataclass(frozen=True)
class Aged:
    """`fate` is `stale`, `archived`, `revived` (used again) or `dropped` (a candidate over the cap)."""

    id: str
    title: str
    fate: str


@retrying
def age_notes(
    store: Store, *, dry_run: bool = False, unasked: bool = False, now: datetime | None = None
) -> list[Aged]:
    """Only the home store ages, and only by its own settings. All of it is one change, and can be undone.

    Pruning that is `unasked` does not repeat what has been done to a note once, and so must have been undone.
    """
    home, now = store.home, now or datetime.now(UTC)

    def due(snapshot: Snapshot) -> dict[Note, str]:
        fates = _fates(home, snapshot, now).items()
        return {
            n: fate
            for n, fate in fates
            if not (unasked and was_noted(home, n.id, "pruned", occasion(n, fate)))
        }

    def occasion(note: Note, fate: str) -> str:
        return f"{fate} since {evidence_of(home, note.id).last_used}"

    fates = due(home.refresh())
    if fates and not dry_run:
        with home.change() as change:
            fates = due(change.snapshot)
            change.remove(note for note, fate in fates.items() if fate == "dropped")
            for note, fate in fates.items():
                if fate == "revived":
                    change.edit(note).unset("status")
                elif fate != "dropped":
                    change.edit(note).set("status", fate)
                if fate == "archived":
                    change.edit(note).set("kind", note.kind)  # its folder will no longer say
                    change.put(note, Place(None, "archive/" + (note.path or "").removeprefix("memory/")))
            change.summary = f"prune {count(len(fates), 'note')}"
        for note, fate in fates.items():
            note_use(home, note.id, "pruned", occasion(note, fate))
    return [Aged(note.id, note.title, fate) for note, fate in fates.items()]


def overdue(store: Store, snapshot: Snapshot) -> set[Note]:
    """The lessons that the next pruning will make stale or archive."""
    fates = _fates(store, snapshot, datetime.now(UTC)) if store.is_home else {}
    return {note for note, fate in fates.items() if fate != "revived"}


def _fates(home: Store, snapshot: Snapshot, now: datetime) -> dict[Note, str]:
    settings = load_settings(home)
    fates, candidates = {}, []
    for note in snapshot.tree.memory():
        if note.facts.conflict or not (
            note.kind == "candidate" or (note.facts.learned and note.key.startswith("memory/"))
        ):
            continue
        document, evidence = snapshot.document(note), evidence_of(home, note.id)
        moments = [datetime.fromisoformat(time) for time in (note.facts.created, evidence.last_used) if time]
        idle = (now - max(moments, default=now)).total_seconds() / 86400
        if note.kind == "candidate":
            candidates.append((idle, note.id, note))
            continue
        idle *= (
            2
            if evidence.confidence(document.get("confidence")) < _POOR or evidence.failed > evidence.worked
            else 1
        )
        is_stale = idle >= settings.number("memory.staleAfterDays")
        if idle >= settings.number("memory.archiveAfterDays"):
            fates[note] = "archived"
        elif is_stale != (document.get("status") == "stale"):
            fates[note] = "stale" if is_stale else "revived"
    surplus = sorted(candidates)[settings.number("memory.maxCandidates") :]
    return fates | {note: "dropped" for _, _, note in surplus}
