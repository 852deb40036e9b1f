"""A snapshot's notes as objects that know their parents and children. Each is made when it is first asked for."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, folder_of, without_extension
from burr_md.store.notes.facts import Facts, kind_of_note, title_of_note
from burr_md.store.notes.order import in_order
from burr_md.store.read.catalog import IN_FOLDER, Catalog
from burr_md.store.read.nesting import Nesting

OUTSIDE_CARDS = "path < CAST('cards/' AS BLOB) OR path >= CAST('cards0' AS BLOB)"  # `0` follows `/`


class Note:
    """A card that is only a folder has no `path`. The root has no `id` either."""

    def __init__(
        self,
        id: str,
        path: str | None,
        kind: str,
        facts: Facts,
        blob: str = "",
        folders: Sequence[str] = (),
        tree: "Tree | None" = None,
    ) -> None:
        self.id, self.path, self.kind, self.facts, self.blob, self.tree = id, path, kind, facts, blob, tree
        self.folders = folders  # where its children lie

    def __repr__(self) -> str:
        return f"Note({self.id!r}, {self.path!r})"

    @property
    def key(self) -> str:
        return self.path or self.folders[0]

    @cached_property
    def parent(self) -> "Note | None":
        return self.tree.with_key(self.tree.nesting.parent_of(self.key)) if self.tree else None

    @cached_property
    def children(self) -> list["Note"]:
        return self.tree.children_of(self) if self.tree and self.folders else []

    @property
    def stem(self) -> str:
        own = without_extension(self.path) if self.path and not self.is_inside else self.folders[0]
        return base_name(own)

    @property
    def is_inside(self) -> bool:
        """Whether the card's file lies inside its own folder, as a README may in place."""
        return bool(self.tree and self.tree.in_place and self.path and folder_of(self.path) in self.folders)

    @property
    def title(self) -> str:
        if self.path:
            return title_of_note(self.path, self.facts, bool(self.tree and self.tree.in_place))
        if self.is_removed:
            return f"{names.without_id(self.stem) or self.id} (removed)"
        return names.plain_name(self.stem)

    @property
    def is_removed(self) -> bool:
        """Whether this is the folder of a card whose file is gone."""
        return self.path is None and names.id_in_name(self.stem) is not None

    @property
    def is_copy(self) -> bool:
        """Whether another file has the better claim to the id that this one states."""
        return self.tree is not None and self.path in self.tree.nesting.assigned_ids

    @property
    def archived(self) -> bool:
        is_retired = self.kind != "card" and (self.path or "").startswith("archive/")
        return is_retired or self.facts.archived or bool(self.parent and self.parent.archives_children)

    @cached_property
    def archives_children(self) -> bool:
        return any(note.facts.archived for note in (self, *self.ancestors()))

    def ancestors(self) -> list["Note"]:
        """From the top-level card down to the parent."""
        found, note = [], self.parent
        while note is not None and note.id:
            found.append(note)
            note = note.parent
        return found[::-1]

    def descendants(self) -> Iterator["Note"]:
        """Everything below this card, parents first, in display order."""
        stack = self.children[::-1]
        while stack:
            yield (note := stack.pop())
            stack += note.children[::-1]


class Tree:
    """Every note of a store, with the cards linked into one tree below `root`."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.nesting, self.in_place = catalog, Nesting(catalog), catalog.in_place
        self._made = {
            key: Note(note_id, None, "card", Facts(), "", self.nesting.folders[key], self)
            for key, note_id in self.nesting.assigned_ids.items()
            if key in self.nesting.owners
        }
        self.root, self.folder_cards = self._made[CARDS], list(self._made.values())[1:]

    def with_id(self, note_id: str) -> Note | None:
        return self.with_key(self.nesting.key_of(note_id))

    def with_key(self, key: str | None) -> Note | None:
        if not key:
            return None
        return self._made.get(key) or next(iter(self.where("path = ?", os.fsencode(key))), None)

    def at(self, path: str) -> Note | None:
        return note if (note := self.with_key(path)) and note.path else None

    def where(self, condition: str, *values: object) -> list[Note]:
        """The notes whose row in the catalog's `files` meets an SQL condition."""
        notes, nesting = [], self.nesting
        for path, blob, note_id, facts in self.catalog.files(condition, *values):
            if note_id and path not in nesting.converted:
                if path not in self._made:
                    note_id = self._shown_id(nesting.assigned_ids.get(path, note_id))
                    kind, folders = kind_of_note(path, facts), nesting.folders.get(path, ())
                    self._made[path] = Note(note_id, path, kind, facts, blob, folders, self)
                notes.append(self._made[path])
        return notes

    def filed(self) -> list[Note]:
        """Every note that has a file."""
        return self.where("1 ORDER BY path")

    def memory(self) -> list[Note]:
        """The notes that are not cards."""
        return self.where(OUTSIDE_CARDS)

    def children_of(self, card: Note) -> list[Note]:
        inside = (note for folder in card.folders for note in self.where(IN_FOLDER, os.fsencode(folder)))
        with_folders = filter(None, map(self.with_key, self.nesting.children_with_folders.get(card.key, ())))
        return in_order([*(note for note in inside if not note.folders), *with_folders])

    def _shown_id(self, note_id: str) -> str:
        """`history.moves` shows the notes of a past snapshot under the ids that they have today."""
        return note_id
