"""Erasing a note's past from history, for when a secret has got into it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from burr_md.changes.undo import writable_history
from burr_md.store.history.describe import filed
from burr_md.store.history.repository import History
from burr_md.store.layout import disk, names
from burr_md.store.notes.facts import claimed_id
from burr_md.store.notes.opening import open_document, read_facts
from burr_md.store.store import Store
from burr_md.text.encoding import decode


@dataclass(frozen=True)
class Purged:
    """What was erased, and where the same text may still be."""

    id: str
    versions: int
    kept: tuple[Path, ...]  # the note's present files
    other_notes: tuple[str, ...]  # the ids of notes whose past has lines of what was erased
    other_histories: tuple[Path, ...]  # of other worktrees, or set aside


def purge(store: Store, note_id: str) -> Purged:
    """A shared playbook has one id in both stores, and is purged from both."""
    histories = {each: History(each.state / "history") for each in store.both() if each.state}
    holders = [
        each for each, history in histories.items() if any(note_id in e.ids for e in history.entries())
    ]
    erased: dict[str, bytes] = {}
    kept, others = [], []
    for holder in holders or [store]:
        with holder.change() as change:
            history, current = writable_history(holder, change), filed(change.snapshot, note_id)
            change.purging = note_id
        erased |= change.erased
        kept += [holder.file(current.path)] if current and current.path else []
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
