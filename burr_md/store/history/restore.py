"""Finding a note in the past, and bringing back its text or its whole subtree."""

import shlex

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.history.describe import counterpart, filed
from burr_md.store.history.edits import Edits, owner_of, place_today
from burr_md.store.history.repository import History
from burr_md.store.layout.names import CONFIG, folded
from burr_md.store.layout.roots import stated_folder
from burr_md.store.read.lookup import matches, only
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.text.wording import one_line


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
            gone = [n for n in found if not (counterpart(n, past, now) if n.path else now.tree.with_id(n.id))]
            if gone:
                return past, only(reference, gone)
    return None


def restore_text(change: Edits, past: Snapshot, note: Note, current: Note) -> None:
    """The old file, but in today's place: its order, and whether it is archived, are not its text."""
    document, today = past.document(note), change.snapshot.document(current)
    for key in ("id", "order", "archived"):
        if document.values.get(key) != today.values.get(key):
            document.copy(key, today)
    change.write(current.path or "", document.to_bytes())


def restore_subtree(change: Edits, past: Snapshot, note: Note) -> None:
    """A descendant that lives on elsewhere stays there, with all that is below it."""
    missing = {note}
    for below in note.descendants():
        if below.parent in missing and not counterpart(below, past, change.snapshot):
            missing.add(below)
    gone = [above for above in note.ancestors() if above.path and not change.snapshot.tree.with_id(above.id)]
    if note.parent in gone:
        notify(f"Its parent is removed too. To bring that back: burr restore {gone[0].id}")
    for path in past.files:
        if (past.tree.at(path) or owner_of(past.tree, path)[0]) in missing:
            place = place_today(path, past, change.snapshot)
            if change.snapshot.files.get(change.path(place)) != past.files[path]:
                change.add(place, past.read(path))


def require_same_folder(past: Snapshot, now: Snapshot) -> None:
    """A card's path counts from the cards' folder, so a past one would be written into the wrong folder."""
    then, today = (stated_folder(each.read(CONFIG)) if each.blob(CONFIG) else None for each in (past, now))
    if then != today:
        back = f"Go back to that folder with `burr init --cards {shlex.quote(then or '')}`, and try again."
        raise BurrError(
            f"At that point in history the store had its cards in another folder ({then or '.burr/cards'}).",
            back if then else "Name a later change. `burr log` lists them.",
        )
