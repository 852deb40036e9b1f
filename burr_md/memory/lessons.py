"""From something observed to a lesson: a candidate first, admitted when another session sees the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from burr_md.memory.evidence import LEARNED, evidence_of, note_use
from burr_md.memory.failures.statements import title_of
from burr_md.memory.filing import new_path, same_failures
from burr_md.memory.origin import origin
from burr_md.memory.records import Record, add_to, body_of, is_same_fix
from burr_md.store.history.edits import Place
from burr_md.store.notes.document import new_note
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.text.dates import timestamp
from burr_md.text.wording import quoted

SESSIONS_TO_ADMIT = 2


@dataclass(frozen=True)
class Observation:
    """A check failed, these things changed, and the same check passed. All of it is redacted already."""

    check: str
    error: str
    edits: Sequence[str]
    commands: Sequence[str]
    passing: str

    @property
    def remedy(self) -> str:
        return "\n".join(
            f"- {step}" for step in (*self.edits, *(f"Ran `{command}`." for command in self.commands))
        )


@dataclass(frozen=True)
class Learned:
    """`stage` is `candidate`, `admitted` (just now) or `known`."""

    id: str
    stage: str


@retrying
def learn(store: Store, seen: Observation, session: str) -> Learned:
    """Record an observation. It joins a note with the same failure, repository and remedy, and no other."""
    home, title = store.home, title_of(seen.error)
    record = Record(seen.error, fix=seen.remedy, verification=f"$ {seen.check}\n{seen.passing}".strip())
    header = origin(store.opened_from, seen.error, seen.check)
    with home.change() as change:
        known = same_failures([(home, change.snapshot)], record, ("candidate", "knowledge", "tool-strategy"))
        alike = (
            c for c in known if is_same_fix(c.record, record) and c.record.repository == header["repository"]
        )
        twin = next((each.found.note for each in alike), None)
        if twin is None:
            note_id = change.new_id()
            values = {"title": title, "id": note_id, "created": timestamp(), "kind": "candidate", **header}
            data = new_note({**values, "confidence": LEARNED, "learned": True}, body_of(record))
            change.write(new_path("candidate", title, note_id, header), data)
            change.commit(f"propose {quoted(title)}")
            note_use(home, note_id, "observed", session)
            return Learned(note_id, "candidate")
        note_use(home, twin.id, "observed", session)
        if twin.kind != "candidate" and not twin.archived:
            return Learned(twin.id, "known")
        if evidence_of(home, twin.id).observed < SESSIONS_TO_ADMIT:
            return Learned(twin.id, "candidate")
        _admit(change, twin, "knowledge" if seen.edits else "tool-strategy", record)
        return Learned(twin.id, "admitted")


def _admit(change: Change, note: Note, kind: str, record: Record) -> None:
    document = change.edit(note)
    document.set("kind", kind)
    document.unset("status")
    add_to(document, record, note.title)
    change.put(note, Place(None, new_path(kind, note.title, note.id, document.values)))
    change.commit(f"admit {quoted(note.title)} as a lesson")
