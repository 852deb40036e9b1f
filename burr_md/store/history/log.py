"""Reading history: the list of changes, and one change as a diff."""

from itertools import islice

from burr_md.errors import BurrError
from burr_md.store.history.describe import counterpart, filed
from burr_md.store.history.entry import Entry
from burr_md.store.history.repository import History
from burr_md.store.lookup import UnknownError, find_note, matches, only
from burr_md.store.notes.names import folded
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store, retrying
from burr_md.store.tree import Note
from burr_md.text.encoding import decode
from burr_md.text.wording import one_line


@retrying
def log(store: Store, reference: str | None = None, limit: int = 0) -> list[Entry]:
    """The changes, newest first: all of them, or those to one note, present or removed."""
    if limit < 0:
        raise BurrError("The limit cannot be negative.", "Give a number of changes, or 0 for all.")
    if reference is None:
        with store.history() as history:
            return list(islice(history.entries(), limit or None))
    store, note_id = find_present_or_past(store, reference)
    with store.history() as history:
        return list(islice((entry for entry in history.entries() if note_id in entry.ids), limit or None))


def diff(store: Store, rev: str | None = None) -> tuple[Entry, str]:
    """A change, by default the newest, with its patch."""
    with store.history() as history:
        entry = history.entry(rev) if rev else next(history.entries(), None)
        if entry is None:
            raise BurrError("History is empty.", "It starts with the first change, such as `burr add`.")
        return entry, decode(history.diff(entry))


def find_present_or_past(store: Store, reference: str) -> tuple[Store, str]:
    """The store and id of a note in either store, even if it has been removed."""
    try:
        found = find_note(store, reference)
    except UnknownError:
        for holder in filter(None, (store, store.other)):
            if holder.state is not None:
                with holder.history() as history:
                    if past := find_past_note(history, holder.refresh(), reference):
                        return holder, past[1].id
        raise
    return found.store, found.note.id


def find_past_note(history: History, now: Snapshot, reference: str) -> tuple[Snapshot, Note] | None:
    """The most recently removed note that `reference` names, and the store just before its removal."""
    prefix = reference.strip("[] ").lower()
    title = folded(one_line(reference.rpartition("/")[2]))[:50]
    for entry in history.entries():
        by_id = any(note_id.lower().startswith(prefix) for note_id in entry.ids)
        # A summary names only the top of a removed subtree, so any removal of several notes is worth a look.
        if (
            by_id
            or title in folded(entry.summary)
            or sum(not filed(now, note_id) for note_id in entry.ids) > 1
        ):
            past = history.snapshot(entry.parent, now)
            found = matches(past.tree, reference, cards_only=False)
            gone = [n for n in found if not (counterpart(n, past, now) if n.path else n.id in now.tree.notes)]
            if gone:
                return past, only(reference, gone)
    return None
