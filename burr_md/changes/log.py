"""Reading history: the list of changes, and one change as a diff."""

from itertools import islice

from burr_md.errors import InputError, UnknownError
from burr_md.finding import find_note
from burr_md.store.history.entry import Entry
from burr_md.store.history.moves import changes_to, renamed_since
from burr_md.store.history.restore import find_past_note
from burr_md.store.layout.names import CARDS
from burr_md.store.store import Store, retrying
from burr_md.text.encoding import decode


@retrying
def log(store: Store, reference: str | None = None, limit: int = 0) -> list[Entry]:
    """The changes, newest first: all of them, or those to one note, present or removed."""
    if limit < 0:
        raise InputError("The limit cannot be negative.", "Give a number of changes, or 0 for all.")
    if reference is None:
        with store.history() as history:
            return list(islice(history.entries(), limit or None))
    store, note_id = find_present_or_past(store, reference)
    with store.history() as history:
        return list(islice((entry for entry, _ in changes_to(note_id, history.entries())), limit or None))


def diff(store: Store, rev: str | None = None) -> tuple[Entry, str]:
    """A change, by default the newest, with its patch."""
    with store.history() as history:
        made = (each for each in history.entries() if each.kind != "start")
        entry = history.entry(rev) if rev else next(made, None) or next(history.entries(), None)
        if entry is None:
            raise UnknownError("History is empty.", "It starts with the first change, such as `burr add`.")
        return entry, decode(history.diff(entry, store.roots.shown(CARDS)))


def id_today(store: Store, note_id: str) -> str | None:
    """The id that a note has been given by a recent move, if it is still there."""
    if store.state is None:
        return None
    with store.history() as history:
        today = renamed_since(islice(history.entries(), 100)).get(note_id)
    return today if today and store.refresh().tree.with_id(today) else None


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
