"""Reversing one change in a store that has moved on since, note by note.

`git revert` would look for files at their old paths, conflict on neighbouring frontmatter lines, and delete
a card from under its new children. This finds notes by id and reverses only what the change did to them.
"""

from burr_md.errors import BurrError, ConflictError
from burr_md.notices import notify
from burr_md.store.history.describe import counterpart, differing_paths, ids_of, touched_notes
from burr_md.store.history.edits import Edits, Place, owner_of, place_today
from burr_md.store.history.entry import Entry
from burr_md.store.history.merge import merge_notes
from burr_md.store.history.repository import History
from burr_md.store.layout import names
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.text.wording import quoted


def reverse(change: Edits, history: History, entry: Entry) -> None:
    """Fill `change` with the opposite of `entry`, or refuse."""
    before = history.snapshot(entry.parent, change.snapshot)
    if history.files(entry.rev) == change.snapshot.files:
        change.become(before)
    else:
        _Reversal(change, history, entry, before).run()


class _Reversal:
    def __init__(self, change: Edits, history: History, entry: Entry, before: Snapshot) -> None:
        self.change, self.history, self.entry = change, history, entry
        self.before, self.now = before, change.snapshot
        self.after = history.snapshot(entry.rev, self.now)
        self.touched = touched_notes(before, self.after, differing_paths(before, self.after))
        self.touched_ids = set(ids_of(self.touched))
        self.leaving: set[Note] = set()
        self.deleted: list[Note] = []
        self.new_parents: dict[Note, Note] = {}

    def run(self) -> None:
        for versions in self.touched:
            old, new = versions
            current = counterpart(versions.latest, self.after if new else self.before, self.now)
            if old and new:
                self._turn_back(old, new, current)
            elif old:
                self._bring_back(old, current)
            elif new and current:
                self._take_away(new, current)
        if not self.now.roots.in_place:  # where a folder needs no card
            self._refuse_orphans()
        self._refuse_loops()
        self._reverse_other_files()

    def _refusal(self, name: str, reason: str) -> BurrError:
        return BurrError(
            f"Cannot reverse {self.entry.short_rev} ({self.entry.summary}): {name} {reason}.",
            "Undo the later change first (see `burr log`), or bring back a text with `burr restore ID --rev REV`.",
        )

    def _refuse(self, note: Note, reason: str) -> BurrError:
        return self._refusal(f"{quoted(note.title)} [{note.id}]", reason)

    def _take_away(self, new: Note, current: Note) -> None:
        if current.blob != new.blob:
            raise self._refuse(current, "has been changed since")
        self.change.delete(current.path or "")
        self.leaving.add(current)
        self.deleted.append(current)

    def _bring_back(self, old: Note, current: Note | None) -> None:
        if current is None:
            self.change.add(self._old_place(old), self.before.data(old))
        elif current.blob != old.blob:
            notify(f"{quoted(current.title)} has come back and been changed since, so it stays as it is.")

    def _turn_back(self, old: Note, new: Note, current: Note | None) -> None:
        moved = _position(self.before, old.path) != _position(self.after, new.path) and old.path != new.path
        edited = old.blob != new.blob
        if current is None:
            if moved or edited:
                raise self._refuse(new, "has been removed since")
            return
        if edited:
            self.change.write(current.path or "", self._old_text(old, new, current))
        if not moved:
            return
        if _parent_id(current) not in (_parent_id(new), _parent_id(old)):
            raise self._refuse(current, "has been moved since")
        place = self._old_place(old)
        if old.is_inside or new.is_inside or current.is_inside:  # each file of its folder goes back by itself
            self.change.put_file(current.key, place)
            return
        folder = old.folders[0] if old.folders else names.without_extension(old.path or "")
        self.change.put(current, place, names.base_name(folder))
        self.leaving.add(current)
        self.new_parents[current] = place.owner or self.now.tree.root

    def _old_place(self, old: Note) -> Place:
        parent = old.parent
        if (
            parent
            and parent.path
            and not self.now.tree.with_id(parent.id)
            and parent.id not in self.touched_ids
        ):
            raise self._refuse(old, f"belongs under {quoted(parent.title)}, which has been removed since")
        return place_today(old.path or "", self.before, self.now)

    def _old_text(self, old: Note, new: Note, current: Note) -> bytes:
        """The current text with the change's edits taken out: frontmatter by key, the body by merging."""
        data = self.before.data(old)
        if current.blob == new.blob:
            return data
        if current.facts.conflict:
            raise self._refuse(current, "holds conflict markers")
        try:
            return merge_notes(self.after.data(new), self.now.data(current), data)
        except ConflictError as error:
            raise self._refuse(current, error.reason) from None

    def _refuse_orphans(self) -> None:
        for note in self.deleted:
            was_a_folder = self.before.tree.with_id(note.id)
            if was_a_folder and was_a_folder.folders == note.folders:
                continue
            if any(not self._leaves(child) for child in note.children):
                raise self._refuse(note, "has gained children since")

    def _leaves(self, note: Note) -> bool:
        return note in self.leaving if note.path else all(map(self._leaves, note.children))

    def _refuse_loops(self) -> None:
        for note in self.new_parents:
            seen: set[Note] = set()
            above: Note | None = note
            while above is not None and above not in seen:
                seen.add(above)
                above = self.new_parents.get(above, above.parent)
            if above is not None:
                raise self._refuse(note, "would end up inside its own subtree")

    def _reverse_other_files(self) -> None:
        """Attachments and settings, known by their place below a card so that they too are found after a move."""
        paths = differing_paths(self.before, self.after)
        old, new = (
            {_position(side, path): path for path in paths if path in side.files and not side.tree.at(path)}
            for side in (self.before, self.after)
        )
        for position in {**old, **new}:
            was = self.before.files.get(old.get(position, ""))
            became = self.after.files.get(new.get(position, ""))
            if was == became:
                continue
            side, path = (self.after, new[position]) if became else (self.before, old[position])
            owner, name = place_today(path, side, self.now)
            present = f"{owner.folders[0]}/{name}" if owner and owner.folders else None if owner else name
            current = self.now.files.get(present or "")
            if current == was:
                continue
            if current != became:
                raise self._refusal(path, "has been changed since")
            if was is None:
                self.change.delete(present or "")
            elif present and current:
                self.change.write(present, self.before.read(old[position]))
            else:
                self.change.add(Place(owner, name), self.before.read(path))


def _parent_id(note: Note) -> str | None:
    return note.parent.id if note.parent else None


def _position(snapshot: Snapshot, path: str | None) -> tuple[str, str]:
    """A path as the id of the nearest card above it that has a file beside its folder, and the rest."""
    path = path or ""
    owner, folder = owner_of(snapshot.tree, path)
    while owner is not None and owner.id and (owner.path is None or owner.is_inside):
        owner, folder = owner_of(snapshot.tree, folder)
    return (owner.id, path[len(folder) :]) if owner and owner.id else ("", path)
