"""Bringing back removed notes, earlier texts, or the whole store as it was."""

from dataclasses import dataclass

from burr_md.changes.undo import writable_history
from burr_md.errors import BurrError, UnknownError
from burr_md.store.history.describe import counterpart
from burr_md.store.history.repository import History
from burr_md.store.history.restore import find_past_note, require_same_folder, restore_subtree, restore_text
from burr_md.store.read.lookup import matches, only
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.text.wording import quoted


@dataclass(frozen=True)
class Restored:
    summary: str
    ids: tuple[str, ...]  # empty if all was as asked already


@retrying
def restore(store: Store, reference: str, rev: str | None = None) -> Restored:
    """Bring back a removed note with its subtree, or give a note the text that it had after `rev`."""
    with store.change() as change:
        history = writable_history(store, change)
        present = [note for note in matches(change.tree, reference, cards_only=False) if note.path]
        if rev:
            past, note = _at_rev(
                history, change.snapshot, rev, only(reference, present).id if present else reference
            )
        else:
            past, note = _last_seen(history, change.snapshot, reference, present)
        if note.kind == "card":
            require_same_folder(past, change.snapshot)
        change.summary = f"restore {quoted(note.title)}"
        if current := counterpart(note, past, change.snapshot):
            change.summary += f" to its text at {history.entry(rev or '').short_rev}"
            restore_text(change, past, note, current)
        else:
            restore_subtree(change, past, note)
    return _outcome(change)


@retrying
def restore_all(store: Store, rev: str) -> Restored:
    """Make every tracked file what it was after `rev`."""
    with store.change() as change:
        history = writable_history(store, change)
        entry = history.entry(rev)
        change.summary = f"restore the store to {entry.short_rev}"
        change.spares_attachments = True
        change.become(history.snapshot(entry.rev, change.snapshot))
    return _outcome(change)


def _outcome(change: Change) -> Restored:
    return Restored(change.summary, change.entry.ids if change.entry else ())


def _last_seen(history: History, now: Snapshot, reference: str, present: list[Note]) -> tuple[Snapshot, Note]:
    if found := find_past_note(history, now, reference):
        return found
    if present:
        note = only(reference, present)
        raise BurrError(
            f"{quoted(note.title)} has not been removed.",
            f"For an earlier text, add --rev with a hash from `burr log {note.id}`.",
        )
    raise UnknownError(
        f"History holds no removed note {quoted(reference)}.", "`burr log --json` lists the ids."
    )


def _at_rev(history: History, now: Snapshot, rev: str, reference: str) -> tuple[Snapshot, Note]:
    """Naming the change that removed a note means the note just before it."""
    entry = history.entry(rev)
    for moment in (entry.rev, entry.parent):
        past = history.snapshot(moment, now)
        if found := matches(past.tree, reference, cards_only=False):
            return past, only(reference, found)
    raise UnknownError(
        f"There was no note {quoted(reference)} at {entry.short_rev}.",
        f"`burr log {reference}` lists the changes to it.",
    )
