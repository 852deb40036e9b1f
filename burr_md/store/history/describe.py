"""The difference between two snapshots, by note and in words."""

from collections.abc import Iterable
from typing import NamedTuple

from burr_md.store.layout import names
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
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
    note = snapshot.tree.with_id(note_id)
    return note if note and note.path else None


def counterpart(note: Note, home: Snapshot, other: Snapshot) -> Note | None:
    """The file in `other` that is the same note as `home`'s.

    The id nearly always tells. But when a note goes, a copy that states the same id takes it over, and is not it.
    """

    def stayed(path: str | None) -> bool:
        if not (theirs := other.tree.at(path or "")) or not (ours := home.tree.at(path or "")):
            return False
        return ours.id == theirs.id or ((ours.is_copy or theirs.is_copy) and ours.facts.id == theirs.facts.id)

    if stayed(note.path):
        return other.tree.at(note.key)
    namesake = filed(other, note.id)
    return None if namesake and stayed(namesake.path) else namesake


def touched_notes(before: Snapshot, after: Snapshot, paths: list[str]) -> list[Versions]:
    """The notes whose file was made, deleted, changed or moved, given the paths that differ."""
    news = (Versions(counterpart(n, after, before), n) for n in map(after.tree.at, paths) if n)
    olds = (Versions(n, counterpart(n, before, after)) for n in map(before.tree.at, paths) if n)
    return list(dict.fromkeys([*news, *olds]))


def ids_of(touched: Iterable[Versions]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(versions.latest.id for versions in touched))


def describe(before: Snapshot, after: Snapshot, paths: list[str]) -> tuple[str, tuple[str, ...]]:
    """A summary such as `edit "Plan", remove 3 notes`, and the ids of the notes concerned."""
    touched = touched_notes(before, after, paths)
    deeds: dict[str, list[str]] = {"add": [], "edit": [], "move": [], "remove": []}
    for versions in touched:
        old, new = versions
        is_move = old and new and (old.blob == new.blob or (old.path != new.path and not old.facts.id))
        verb = "add" if not old else "remove" if not new else "move" if is_move else "edit"
        deeds[verb].append(versions.latest.title)
    parts = [f"{verb} {naming(titles, 'note')}" for verb, titles in deeds.items() if titles]
    others = [path for path in paths if not names.is_note_name(path)]
    if names.CONFIG in others:
        parts.append("change the settings")
    elif not parts:
        parts.append(f"change {count(len(others) or 1, 'file')}")
    return ", ".join(parts), ids_of(touched)


def differing_paths(a: Snapshot, b: Snapshot) -> list[str]:
    """Those that are in only one of two snapshots, or differ between them."""
    return sorted({path for path, _ in a.files.items() ^ b.files.items()})
