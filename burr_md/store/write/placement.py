"""Where files will lie once the cards that a change moves have moved, and which names are free there."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from burr_md.store.history.edits import Place
from burr_md.store.layout import names
from burr_md.store.layout.names import base_name, folder_of, without_extension
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.write.removal import other_files


class Placement:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._tree = snapshot, snapshot.tree
        self.places: dict[Note, tuple[Place, str]] = {}  # with the name that the card's folder will have
        self._moving: dict[str, Note] = {}  # the cards in `places`, by their present folders
        self._taken: dict[Note, set[str]] = {}
        self._settled: dict[str, str] = {}

    def put(self, note: Note, place: Place, folder_name: str | None) -> None:
        present = base_name(note.folders[0]) if note.folders else without_extension(base_name(place.name))
        self.places[note] = (place, folder_name or present)
        self._moving |= dict.fromkeys(note.folders, note)

    def path(self, place: Place) -> str:
        return f"{self.folder(place.owner)}/{place.name}" if place.owner else place.name

    def folder(self, card: Note) -> str:
        """The folder in which `card`'s children will lie."""
        if card in self.places:
            place, name = self.places[card]
            return f"{folder_of(self.path(place))}/{name}"
        if card.folders:
            return self._translate(card.folders[0])
        beside = without_extension(card.path or "")
        rival = self._tree.with_id(names.id_in_name(card.stem) or "") or card
        taken = rival is not card or beside in self._tree.nesting.owners or self._snapshot.blob(beside)
        return f"{self._translate(folder_of(beside))}/{base_name(beside)}" + (f"-{card.id}" if taken else "")

    def _translate(self, folder: str) -> str:
        above = folder
        while above and above not in self._moving:
            above = folder_of(above)
        return self.folder(self._moving[above]) + folder[len(above) :] if above else folder

    # For when no more moves will be asked for.

    def future_folder(self, folder: str) -> str:
        if folder not in self._settled:
            self._settled[folder] = self._translate(folder)
        return self._settled[folder]

    def future_path(self, path: str) -> str:
        note = self._tree.at(path)
        if note is not None and note in self.places:
            place = self.places[note][0]
            return f"{self.folder(note)}/{place.name}" if note.is_inside else self.path(place)
        folder, slash, name = path.rpartition("/")
        return self.future_folder(folder) + slash + name

    def carried(self) -> Iterator[str]:
        """The paths that may change. In place, a file that is not burr's stays where it is."""
        yield from (note.path for note in self.places if note.path)
        untracked = () if self._tree.in_place else self._snapshot.untracked
        for path in (*self._snapshot.files, *untracked) if self._moving else ():
            if (folder := folder_of(path)) != self.future_folder(folder):
                yield path

    # Names.

    def free_stem(self, title: str, note_id: str, parent: Note) -> str:
        """A name for a card below `parent` that no file or folder there has, in any case."""
        if self._tree.in_place:
            return self.numbered(names.stem_in_place(title), parent)
        stem = names.new_stem(title, note_id, self.folder(parent))
        while names.folded(stem) in self.names_below(parent):
            stem = f"{names.new_id()[:3]}-{stem}"
        return stem

    def numbered(self, stem: str, parent: Note) -> str:
        """`stem`, or else the first of `stem 2`, `stem 3` and so on that is free."""
        stems = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        return next(each for each in stems if names.folded(each) not in self.names_below(parent))

    def names_below(self, parent: Note) -> set[str]:
        """Those that are taken, folded and without a note's extension."""
        if parent not in self._taken:
            found = self._listed(parent) if self._tree.in_place else self._tracked(parent)
            stems = {without_extension(name) if names.is_note_name(name) else name for name in found}
            self._taken[parent] = set(map(names.folded, stems))
        return self._taken[parent]

    def _tracked(self, parent: Note) -> list[str]:
        prefixes = tuple(f"{folder}/" for folder in parent.folders)
        files = [*(card.path for card in parent.children if card.path), *self._tree.nesting.cut]
        every = (*files, *self._tree.nesting.owners, *other_files(self._tree), *self._snapshot.untracked)
        inside = [path for path in every if path.startswith(prefixes)]
        return [path[len(p) :].partition("/")[0] for path in inside for p in prefixes if path.startswith(p)]

    def _listed(self, parent: Note) -> list[str]:
        """Other tools' files count too, and so do the names that would make a child its folder's card."""
        folder = parent.folders[0] if parent.folders else without_extension(parent.key)
        has_note_beside = not parent.id or (parent.path and not parent.is_inside)
        found = [] if has_note_beside else [*names.FOLDER_NOTES, base_name(folder)]
        with suppress(OSError):
            found += os.listdir(self._snapshot.roots.locate(folder))
        return found
