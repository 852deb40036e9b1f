"""A snapshot's notes as objects that know their parents, children and order. Each is made when first asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime

from burr_md.store.files import Files
from burr_md.store.folder import Mark
from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, claimed_id
from burr_md.store.notes.names import base_name, folder_of, without_extension
from burr_md.store.shape import ROOT, Shape

_NO_FACTS = Facts()
_LESSON_KINDS = ("playbook", "knowledge", "tool-strategy")


class Note:
    """One note in a snapshot. A card that is only a folder has no `path`; the root has no `id` either."""

    __slots__ = ("_children", "_parent", "_tree", "facts", "folders", "id", "kind", "path")

    def __init__(
        self,
        note_id: str,
        path: str | None,
        kind: str,
        facts: Facts,
        folders: tuple[str, ...] = (),
        tree: "Tree | None" = None,
    ) -> None:
        self.id = note_id
        self.path = path
        self.kind = kind
        self.facts = facts
        self.folders = folders  # where its children lie; more than one only after a merge
        self._tree = tree
        self._parent: Note | None = None
        self._children: list[Note] | None = None

    @property
    def key(self) -> str:
        return self.path or self.folders[0]

    @property
    def parent(self) -> "Note | None":
        if self._parent is None and self._tree:
            self._parent = self._tree.parent_of(self)
        return self._parent

    @property
    def stem(self) -> str:
        return base_name(without_extension(self.path) if self.path else self.folders[0])

    @property
    def title(self) -> str:
        if self.facts.title:
            return self.facts.title
        bare = self.stem[:-9] if names.id_in_name(self.stem) else self.stem
        return f"{bare or self.id} (removed)" if self.is_removed else bare or self.stem

    @property
    def is_removed(self) -> bool:
        """Whether this is the folder of a card whose file is gone."""
        return self.path is None and names.id_in_name(self.stem) is not None

    @property
    def is_copy(self) -> bool:
        """Whether another file has the better claim to the id that this one states."""
        return self.path is not None and self.id != claimed_id(self.path, self.facts)

    @property
    def children(self) -> list["Note"]:
        if self._children is None:
            self._children = self._tree.children_of(self) if self._tree and self.folders else []
        return self._children

    @property
    def archived(self) -> bool:
        if self.kind != "card" and (self.path or "").startswith("archive/"):
            return True
        note: Note | None = self
        while note is not None:
            if note.facts.archived:
                return True
            note = note.parent
        return False

    def ancestors(self) -> list["Note"]:
        """From the top-level card down to the parent."""
        found, note = [], self.parent
        while note is not None and note.id:
            found.append(note)
            note = note.parent
        return found[::-1]

    def is_within(self, other: "Note") -> bool:
        note: Note | None = self
        while note is not None and note is not other:
            note = note.parent
        return note is other

    def descendants(self, *, active_only: bool = False) -> Iterator["Note"]:
        """Everything below this card, parents first, in display order."""
        stack = self.children[::-1]
        while stack:
            note = stack.pop()
            if not (active_only and note.facts.archived):
                yield note
                stack += note.children[::-1]

    def count_active(self) -> int:
        """How many active descendants it has."""
        if self._tree is None or not self.folders or self.archived:
            return 0
        return self._tree.shape.active[self.key]


def tie_breaker(created: str | None, note_id: str) -> tuple[float, str]:
    return datetime.fromisoformat(created).timestamp() if created else float("inf"), note_id


def sort_key(note: Note) -> tuple[int, float | str, tuple[float, str]]:
    order = note.facts.order
    if order is None:
        return 2, names.folded(note.stem), (0, note.id)
    return int(isinstance(order, str)), order, tie_breaker(note.facts.created, note.id)


class Tree:
    """Every note of a store, with the cards linked into one tree below `root`."""

    def __init__(self, files: Files, shape: Shape) -> None:
        self._files = files
        self.shape = shape
        self._made = {
            key: Note(note_id, None, "card", _NO_FACTS, shape.folders[key], self)
            for key, note_id in {ROOT: "", **shape.bare}.items()
        }
        self.root = self._made[ROOT]
        self.other_files = shape.other_files
        self.cut = self._at(shape.cut)
        self.by_path = _Notes(self._with_path, lambda: (p for p in files if p not in shape.other_files))
        self.notes = _Notes(lambda note_id: self._with_key(shape.key_of(note_id, files)), self.ids)
        self.owners = _Notes(lambda folder: self._with_key(shape.owners.get(folder)), shape.owners.keys)

    def ids(self, start: str = "") -> list[str]:
        every = dict.fromkeys([*self._files.by_id.values, *self.shape.assigned])
        return [
            each for each in every if each and each.startswith(start) and self.shape.key_of(each, self._files)
        ]

    def owner_of(self, path: str) -> tuple[Note | None, str]:
        """The card in whose folder a file lies, at whatever depth, and that folder."""
        folder = folder_of(path)
        while folder and folder not in self.shape.owners:
            folder = folder_of(folder)
        return self.owners.get(folder), folder

    def parent_of(self, note: Note) -> Note | None:
        return self._with_key(self.shape.parent_of(note.key))

    def children_of(self, card: Note) -> list[Note]:
        filed = (note for folder in card.folders for note in self._inside(f"{folder}/"))
        leaves = [note for note in filed if not note.folders]
        return sorted([*leaves, *self._at(self.shape.branches.get(card.key, ()))], key=sort_key)

    def memory(self) -> list[Note]:
        """The notes that are not cards."""
        prefixes = (prefix for prefix in self._files.folders if not prefix.startswith("cards/"))
        return [note for prefix in prefixes for note in self._inside(prefix)]

    def marked(self, mark: Mark) -> list[Note]:
        return self._at(self._files.marked(mark))

    def titled(self, part: str) -> list[Note]:
        """The notes whose title holds `part`, when both are in their comparable form."""
        untitled = self._at([*self._files.marked("untitled"), *self.shape.bare])
        stated = [note for note in self._at(self._files.titled(part)) if note.facts.title]
        return [*stated, *(note for note in untitled if part in names.comparable(note.title))]

    def _at(self, keys: Iterable[str]) -> list[Note]:
        return list(filter(None, map(self._with_key, keys)))

    def _inside(self, prefix: str) -> list[Note]:
        return self._at(prefix + name for name in self._files.inside(prefix))

    def _with_key(self, key: str | None) -> Note | None:
        return (self._made.get(key) or self._make(key)) if key else None

    def _with_path(self, path: str) -> Note | None:
        note = self._with_key(path)
        return note if note and note.path else None

    def _make(self, path: str) -> Note | None:
        file, shape = self._files.at(path), self.shape
        if not (file and (facts := file.facts)) or path in shape.other_files:
            return None
        is_lesson = path.startswith("archive/") and facts.kind in _LESSON_KINDS
        kind = facts.kind if is_lesson else names.kind_of(path) or "card"
        note_id = shape.copies.get(path) or claimed_id(path, facts)
        return self._made.setdefault(
            path, Note(note_id, path, kind, facts, shape.folders.get(path, ()), self)
        )


class _Notes(Mapping[str, Note]):
    """Notes by something that names them."""

    def __init__(self, find: Callable[[str], Note | None], names: Callable[[], Iterable[str]]) -> None:
        self._find, self._names = find, names

    def __getitem__(self, name: str) -> Note:
        if (note := self._find(name)) is None:
            raise KeyError(name)
        return note

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(self)
