"""The difference between two snapshots, by note and in words."""

from typing import NamedTuple

from burr_md.store.notes import names
from burr_md.store.snapshot import Snapshot
from burr_md.store.tree import Note
from burr_md.text.wording import count, naming


class Versions(NamedTuple):
    """One note before and after. None stands for no file."""

    old: Note | None
    new: Note | None

    @property
    def latest(self) -> Note:
        note = self.new or self.old
        assert note is not None
        return note


def filed(snapshot: Snapshot, note_id: str) -> Note | None:
    """The note with this id, if it has a file."""
    note = snapshot.tree.notes.get(note_id)
    return note if note and note.path else None


def touched_notes(before: Snapshot, after: Snapshot) -> dict[str, Versions]:
    """The notes whose file was made, deleted, changed or moved, by id."""
    paths = before.differing(after)
    found = (side.tree.by_path.get(path) for side in (after, before) for path in paths)
    return {note.id: Versions(filed(before, note.id), filed(after, note.id)) for note in found if note}


def describe(before: Snapshot, after: Snapshot) -> tuple[str, tuple[str, ...]]:
    """A summary such as `edit "Plan", remove 3 notes`, and the ids of the notes concerned."""
    touched = touched_notes(before, after)
    deeds: dict[str, list[str]] = {"add": [], "edit": [], "move": [], "remove": []}
    for versions in touched.values():
        old, new = versions
        if old and new:
            verb = "move" if before.blob(old) == after.blob(new) else "edit"
        else:
            verb = "add" if new else "remove"
        deeds[verb].append(versions.latest.title)
    parts = [f"{verb} {naming(titles, 'note')}" for verb, titles in deeds.items() if titles]
    others = [path for path in before.differing(after) if not names.is_note_name(path)]
    if names.CONFIG in others:
        parts.append("change the settings")
    elif not parts:
        parts.append(f"change {count(len(others) or 1, 'file')}")
    return ", ".join(parts), tuple(touched)
