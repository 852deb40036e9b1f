"""Erasing a note's past from history, for when a secret has got into it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from burr_md.store import disk
from burr_md.store.config import require_known_format
from burr_md.store.history.describe import filed
from burr_md.store.history.entry import Entry
from burr_md.store.history.repository import History, Update, deletions_first
from burr_md.store.notes import names
from burr_md.store.notes.facts import claimed_id, open_document, read_facts
from burr_md.store.store import Store
from burr_md.store.transaction import holding, no_history
from burr_md.store.tree import Note
from burr_md.text.encoding import decode
from burr_md.text.wording import quoted


@dataclass(frozen=True)
class Purged:
    """What was erased, and where the same text may still be."""

    id: str
    versions: int
    kept: tuple[Path, ...]  # the note's present files
    other_notes: tuple[str, ...]  # the ids of notes whose past has lines of what was erased
    other_histories: tuple[Path, ...]  # of other worktrees, or set aside


def purge(store: Store, note_id: str) -> Purged:
    """Make every past version of a note its present one; or, if it is removed, as if it had never been.

    That keeps the rest of history whole: other changes can still be read and undone, under new hashes.
    A shared playbook has one id in both stores, and is purged from both.
    """
    histories = {each: History(each.state / "history") for each in store.both() if each.state}
    holders = [
        each for each, history in histories.items() if any(note_id in e.ids for e in history.entries())
    ]
    erased: dict[str, bytes] = {}
    kept, others = [], []
    for holder in holders or [store]:
        require_known_format(holder)
        with holding(holder) as (snapshot, recorder):
            if recorder is None:
                raise no_history(holder)
            history, current = recorder.history, filed(snapshot, note_id)
            present = snapshot.blob(current) if current else None
            erasure = _Erasure(history, note_id, current, present)
            erased |= history.blobs({blob for _, blob in erasure.versions if blob != present})
            history.rewrite(list(erasure.commits()))
            history.commit(Entry(f"purge the past of {note_id}", "purge", holder.branch(), (note_id,)), [])
            recorder.catch_up(snapshot)
            # The index, the catalog and the displaced files may hold the old text too.
            for folder in (
                holder.trusted / "cache",
                history.path.parent / "cache",
                holder.local / "displaced",
            ):
                disk.discard(folder)
        kept += [holder.root / current.path] if current and current.path else []
        siblings = [] if holder.is_home else history.path.parent.parent.glob("*/history")
        others += [
            p for p in (*history.path.parent.glob("history.damaged-*"), *siblings) if p != history.path
        ]
    lines = _telling_lines(erased.values()) - _telling_lines(
        disk.read_if_present(path) or b"" for path in kept
    )
    sharing = {found for history in histories.values() for found in _notes_with(history, lines)} - {note_id}
    return Purged(note_id, len(erased), tuple(kept), tuple(sorted(sharing)), tuple(others))


def _telling_lines(files: Iterable[bytes]) -> set[str]:
    rows = (
        row.strip()
        for data in files
        if not read_facts(data).skipped
        for row in open_document(data).body.split("\n")
    )
    return {row for row in rows if len(row) >= 12 and not row.startswith(("#", "```"))}


def _notes_with(history: History, lines: set[str]) -> Iterator[str]:
    """Text travels: from a signal into its playbook, or with a file that had no id and was renamed by hand."""
    updates = history.updates().values() if lines and history.head() else ()
    paths = {blob: path for each in updates for path, blob in each if blob and names.is_note_name(path)}
    for blob, data in history.blobs(paths).items():
        if not lines.isdisjoint(row.strip() for row in decode(data).split("\n")):
            yield claimed_id(paths[blob], read_facts(data))


class _Erasure:
    def __init__(self, history: History, note_id: str, current: Note | None, present: str | None) -> None:
        self._id, self._present = note_id, present
        self._stem = current.stem if current else note_id
        self._entries = list(history.entries())[::-1]
        self._updates = history.updates()
        touched = (self._updates[entry.rev] for entry in self._entries if note_id in entry.ids)
        suspects = {
            (path, blob) for updates in touched for path, blob in updates if blob and names.is_note_name(path)
        }
        facts = {
            blob: read_facts(data) for blob, data in history.blobs({blob for _, blob in suspects}).items()
        }
        self.versions = {(path, blob) for path, blob in suspects if claimed_id(path, facts[blob]) == note_id}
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
            if entry.ids == (self._id,):  # nothing of it is left to undo
                entry = replace(entry, kind="purge", reverts=None)
            yield replace(entry, summary=summary), list(deletions_first(blobs))

    def _renamed(self, path: str) -> str:
        parts = [(part.removesuffix(".md"), ".md" * part.endswith(".md")) for part in path.split("/")]
        return "/".join((self._stem if stem in self._stems else stem) + ending for stem, ending in parts)
