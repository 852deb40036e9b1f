"""Rewriting history without a note's past, for when a secret has got into it."""

from collections.abc import Iterator

from burr_md.store.history.describe import filed
from burr_md.store.history.entry import Entry
from burr_md.store.history.moves import changes_to
from burr_md.store.history.repository import History, Update, deletions_first
from burr_md.store.layout import names
from burr_md.store.notes.facts import claimed_id
from burr_md.store.notes.opening import read_facts
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.text.wording import quoted


def erase_past(history: History, purge: Entry, now: Snapshot) -> dict[str, bytes]:
    """Make every past version of a note its present one; or, if it is removed, as if it had never been.

    That keeps the rest of history whole: other changes can still be read and undone, under new hashes.
    Returns what was erased, by blob id. Doing it twice is the same as doing it once.
    """
    current = filed(now, note_id := purge.ids[0])
    present = current.blob if current else None
    erasure = _Erasure(history, note_id, current, present)
    erased = history.blobs({blob for _, blob in erasure.versions if blob != present})
    history.rewrite([*(each for each in erasure.commits() if each[0].token != purge.token), (purge, [])])
    return erased


class _Erasure:
    def __init__(self, history: History, note_id: str, current: Note | None, present: str | None) -> None:
        self._present = present
        self._stem = current.stem if current else note_id
        self._entries = list(history.entries())[::-1]
        self._updates = history.updates() if self._entries else {}
        ids_then = {entry.rev: then for entry, then in changes_to(note_id, reversed(self._entries))}
        suspects = {
            (path, blob, then)
            for rev, then in ids_then.items()
            for path, blob in self._updates[rev]
            if blob and names.is_note_name(path)
        }
        self._ids_then = ids_then
        facts = {
            blob: read_facts(data) for blob, data in history.blobs({blob for _, blob, _ in suspects}).items()
        }
        self.versions = {
            (path, blob) for path, blob, then in suspects if claimed_id(path, facts[blob]) == then
        }
        notes = [Note(note_id, path, "card", facts[blob]) for path, blob in self.versions]
        # A title lives on in the summaries of changes, and as a slug in the names of the file and its folder.
        self._titles = {quoted(note.title) for note in notes} - {quoted(current.title) if current else ""}
        self._stems = {note.stem for note in notes if names.id_in_name(note.stem) == note_id}

    def commits(self) -> Iterator[tuple[Entry, list[Update]]]:
        for entry in self._entries:
            blobs: dict[str, str | None] = {}
            for path, blob in deletions_first(dict(self._updates[entry.rev])):
                blobs[self._renamed(path)] = self._present if (path, blob) in self.versions else blob
            summary = entry.summary
            for title in self._titles:
                summary = summary.replace(title, '"(purged)"')
            if entry.ids == (self._ids_then.get(entry.rev),):  # nothing of it is left to undo
                entry = entry._replace(kind="purge", reverts=None)
            yield entry._replace(summary=summary), list(deletions_first(blobs))

    def _renamed(self, path: str) -> str:
        parts = [(part.removesuffix(".md"), ".md" * part.endswith(".md")) for part in path.split("/")]
        return "/".join((self._stem if stem in self._stems else stem) + ending for stem, ending in parts)
