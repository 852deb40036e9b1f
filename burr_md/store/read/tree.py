"""A snapshot's notes as objects that know their parents and children. Each is made when it is first asked for."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, folder_of, without_extension
from burr_md.store.notes.facts import Facts, kind_of_note, title_of_note
from burr_md.store.notes.order import in_order
from burr_md.store.read.catalog import Catalog, File
from burr_md.store.read.nesting import Nesting

_OUTSIDE_CARDS = "path < CAST('cards/' AS BLOB) OR path >= CAST('cards0' AS BLOB)"  # `0` follows `/`


@dataclass(eq=False)
class Note:
    """A card that is only a folder has no `path`. The root has no `id` either."""

    id: str
    path: str | None
    kind: str
    facts: Facts
    blob: str = ""
    folders: Sequence[str] = ()  # where its children lie
    tree: "Tree | None" = field(default=None, repr=False)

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
        return base_name(
            without_extension(self.path) if self.path and not self.is_inside else self.folders[0]
        )

    @property
    def is_inside(self) -> bool:
        """Whether the card's file lies inside its own folder, as a README may in place."""
        return bool(self.tree and self.tree.in_place and self.path and folder_of(self.path) in self.folders)

    @property
    def title(self) -> str:
        if self.path:
            return title_of_note(self.path, self.facts, bool(self.tree and self.tree.in_place))
        return (
            f"{names.without_id(self.stem) or self.id} (removed)"
            if self.is_removed
            else names.plain_name(self.stem)
        )

    @property
    def is_removed(self) -> bool:
        """Whether this is the folder of a card whose file is gone."""
        return self.path is None and names.id_in_name(self.stem) is not None

    @property
    def is_copy(self) -> bool:
        """Whether another file has the better claim to the id that this one states."""
        return self.tree is not None and self.path in self.tree.nesting.ids

    @property
    def archived(self) -> bool:
        is_retired = self.kind != "card" and (self.path or "").startswith("archive/")
        return is_retired or any(note.facts.archived for note in (self, *self.ancestors()))

    def ancestors(self) -> list["Note"]:
        """From the top-level card down to the parent."""
        found, note = [], self.parent
        while note is not None and note.id:
            found.append(note)
            note = note.parent
        return found[::-1]

    def is_within(self, other: "Note") -> bool:
        return other is self or not other.id or other in self.ancestors()

    def descendants(self) -> Iterator["Note"]:
        """Everything below this card, parents first, in display order."""
        stack = self.children[::-1]
        while stack:
            yield (note := stack.pop())
            stack += note.children[::-1]

    def count_active(self) -> int:
        """How many active descendants it has."""
        return self.tree.active_below[self.key] if self.tree and self.folders and not self.archived else 0


class Tree:
    """Every note of a store, with the cards linked into one tree below `root`."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.nesting, self.in_place = catalog, Nesting(catalog), catalog.in_place
        self._made = {
            key: Note(note_id, None, "card", Facts(), "", self.nesting.folders[key], self)
            for key, note_id in self.nesting.ids.items()
            if key in self.nesting.owners
        }
        self.root, self._folder_cards = self._made[CARDS], list(self._made.values())[1:]

    def with_id(self, note_id: str) -> Note | None:
        return self.with_key(self.nesting.key_of(note_id))

    def with_key(self, key: str | None) -> Note | None:
        made = self._made.get(key or "")
        return made or next(iter(self.where("path = ?", os.fsencode(key or ""))), None)

    def at(self, path: str) -> Note | None:
        return note if (note := self.with_key(path)) and note.path else None

    def where(self, condition: str, *values: object) -> list[Note]:
        """The notes whose row in the catalog's `files` meets an SQL condition."""
        return self._notes(self.catalog.files(condition, *values))

    def filed(self) -> list[Note]:
        """Every note that has a file."""
        return self.where("1 ORDER BY path")

    def memory(self) -> list[Note]:
        """The notes that are not cards."""
        return self.where(_OUTSIDE_CARDS)

    def has_memory(self) -> bool:
        return any(self.catalog.files(f"({_OUTSIDE_CARDS}) AND claimed_id NOT NULL LIMIT 1"))

    def other_files(self) -> list[str]:
        """Attachments, settings, what cannot be read as a note, and what was converted to one."""
        return [*(file.path for file in self.catalog.files("claimed_id IS NULL")), *self.nesting.converted]

    def with_id_start(self, start: str) -> list[Note]:
        claiming = self.where("claimed_id BETWEEN ? AND ?", start, f"{start}\U0010ffff")
        assigned = filter(None, (self.with_id(each) for each in self.nesting.keys if each.startswith(start)))
        return [note for note in dict.fromkeys([*claiming, *assigned]) if note.id.startswith(start)]

    def titled(self, part: str) -> list[Note]:
        """The notes whose title holds `part`, which is in its comparable form."""
        folders = (note for note in self._folder_cards if part in names.comparable(note.title))
        return [*self.where("instr(title, ?)", part), *folders]

    def owner_of(self, path: str) -> tuple[Note | None, str]:
        """The card in whose folder a file lies, at whatever depth, and that folder."""
        folder = folder_of(path)
        while folder and folder not in self.nesting.owners:
            folder = folder_of(folder)
        return self.with_key(self.nesting.owners.get(folder)), folder

    def children_of(self, card: Note) -> list[Note]:
        inside = (note for folder in card.folders for note in self.where("folder = ?", os.fsencode(folder)))
        branches = filter(None, map(self.with_key, self._branches.get(card.key, ())))
        return in_order([*(note for note in inside if not note.folders), *branches])

    @cached_property
    def active_children(self) -> Counter[str]:
        """By key, the number of a card's children that are not marked as archived. No note is loaded for it."""
        owners, counts = self.nesting.owners, Counter[str]()
        query = "SELECT folder, count(claimed_id) - total(archived) FROM files GROUP BY folder"
        for folder, active in self.catalog.rows(query):
            counts[owners.get(os.fsdecode(folder), "")] += int(active)
        # A card with children is counted below its parent, which need not own the folder that its file lies in.
        counts.subtract(owners[folder_of(key)] for key in self._active_branches if key not in owners)
        counts.update(self._active_branches.values())
        return counts

    @cached_property
    def active_below(self) -> Counter[str]:
        """By key, the number of cards below one, less the archived ones and what lies below those."""
        counts = self.active_children.copy()
        for key, parent in reversed(self._active_branches.items()):
            counts[parent] += counts[key]
        return counts

    @cached_property
    def _active_branches(self) -> dict[str, str]:
        """The cards that have folders and are not marked as archived, parents first, each with its parent."""
        archived, top_down = {file.path for file in self.catalog.files("archived")}, [CARDS]
        for key in top_down:
            top_down += self._branches.get(key, ())
        return {key: self.nesting.parent_of(key) or CARDS for key in top_down[1:] if key not in archived}

    @cached_property
    def _branches(self) -> dict[str | None, list[str]]:
        """By key, a card's children that have folders of their own."""
        branches: dict[str | None, list[str]] = {}
        for key in self.nesting.folders:
            branches.setdefault(self.nesting.parent_of(key), []).append(key)
        return branches

    def _shown_id(self, note_id: str) -> str:
        return note_id

    def _notes(self, files: Iterable[File]) -> list[Note]:
        notes, nesting = [], self.nesting
        for path, blob, note_id, facts in files:
            if note_id and path not in nesting.converted:
                if path not in self._made:
                    note_id, kind = self._shown_id(nesting.ids.get(path, note_id)), kind_of_note(path, facts)
                    self._made[path] = Note(
                        note_id, path, kind, facts, blob, nesting.folders.get(path, ()), self
                    )
                notes.append(self._made[path])
        return notes
