"""How notes nest: from a list of files to identities, parents and order."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from itertools import count

from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts
from burr_md.store.notes.names import CARDS, base_name, folder_of, without_extension

_NO_FACTS = Facts()
_LESSON_KINDS = ("playbook", "knowledge", "tool-strategy")


class Note:
    """One note in a snapshot. A card that is only a folder has no `path`; the root has no `id` either."""

    __slots__ = ("_children", "_sorted", "facts", "folders", "id", "kind", "parent", "path")

    def __init__(self, note_id: str, path: str | None, kind: str, facts: Facts) -> None:
        self.id = note_id
        self.path = path
        self.kind = kind
        self.facts = facts
        self.parent: Note | None = None
        self.folders: tuple[str, ...] = ()  # where its children lie; more than one only after a merge
        self._children: list[Note] = []
        self._sorted = False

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
        if not self._sorted:
            self._children.sort(key=sort_key)
            self._sorted = True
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
        """How many active descendants it has. Counting needs no sorting, so this is the quick way."""
        total, level = 0, [] if self.archived or not self._children else [self]
        while level := [child for note in level for child in note._children if not child.facts.archived]:
            total += len(level)
        return total


def claimed_id(path: str, facts: Facts) -> str:
    return facts.id or names.id_from_path(without_extension(path))


def tie_breaker(created: str | None, note_id: str) -> tuple[float, str]:
    return datetime.fromisoformat(created).timestamp() if created else float("inf"), note_id


def sort_key(note: Note) -> tuple[int, float | str, tuple[float, str]]:
    order = note.facts.order
    if order is None:
        return 2, names.folded(note.stem), (0, note.id)
    return int(isinstance(order, str)), order, tie_breaker(note.facts.created, note.id)


class Tree:
    """Every note of a store by id, with the cards linked into one tree below `root`."""

    def __init__(self, files: Mapping[str, str], facts: Mapping[str, Facts]) -> None:
        """`files` maps paths to blob ids, and `facts` those to what they say."""
        self.root = Note("", None, "card", _NO_FACTS)
        self.root.folders = (CARDS,)
        self.notes: dict[str, Note] = {}
        self.by_path: dict[str, Note] = {}
        self.owners: dict[str, Note] = {CARDS: self.root}  # the card that each folder belongs to
        self.cut: list[Note] = []  # the cards at which loops were cut
        self.other_files: list[str] = []  # attachments, settings, and what cannot be read as a note
        self._identify(files, facts)
        self._folders = _card_folders({path.rpartition("/")[0] for path in files})
        self._settle_rivals()
        self._own_folders()
        self._link()

    def owner_of(self, path: str) -> tuple[Note | None, str]:
        """The card in whose folder a file lies, at whatever depth, and that folder."""
        folder = folder_of(path)
        while folder and folder not in self.owners:
            folder = folder_of(folder)
        return self.owners.get(folder), folder

    def _identify(self, files: Mapping[str, str], facts: Mapping[str, Facts]) -> None:
        """Every command runs this for every file, so the usual case comes first and calls little."""
        by_path, replaced = self.by_path, None
        for path, blob in files.items():
            known = facts.get(blob)
            if known and known.id and path[:6] == "cards/" and path[-3:] == ".md":
                by_path[path] = Note(known.id, path, "card", known)
                continue
            if (
                known and not known.id and path.startswith("memory/")
            ):  # burr-memory's, which may have been converted
                replaced = {each.replaces for each in facts.values()} if replaced is None else replaced
                known = None if base_name(without_extension(path)) in replaced else known
            if known is None or known.skipped or not names.is_note_name(path):
                self.other_files.append(path)
                continue
            kind = (
                known.kind
                if known.kind in _LESSON_KINDS and path.startswith("archive/")
                else names.kind_of(path)
            )
            by_path[path] = Note(claimed_id(path, known), path, kind or "card", known)
        self.notes = {note.id: note for note in by_path.values()}

    def _settle_rivals(self) -> None:
        rivals: dict[str, list[Note]] = {}
        for note in self.by_path.values() if len(self.notes) < len(self.by_path) else ():
            if (last := self.notes[note.id]) is not note:
                rivals.setdefault(note.id, [last]).append(note)
        for note_id, claimants in sorted(rivals.items()):
            winner, *copies = sorted(claimants, key=self._claim)
            self.notes[note_id] = winner
            for copy in copies:
                self._enrol_as_new(copy, copy.path or "")

    def _claim(self, note: Note) -> tuple[bool, bool, bool, int, str]:
        """Among files with one id, the least of these keeps it. Every clone must agree, so no file times."""
        path = note.path or ""
        named_for_it = names.id_in_name(note.stem) == note.id
        beside_folder = without_extension(path) in self._folders
        return not note.facts.id, not named_for_it, not beside_folder, len(path), path

    def _enrol_as_new(self, note: Note, seed: str) -> None:
        candidates = (names.hashed_id(f"{seed}#{n}") for n in count())
        note.id = next(candidate for candidate in candidates if candidate not in self.notes)
        self.notes[note.id] = note

    @cached_property
    def _by_stem(self) -> dict[str, Note]:
        files = sorted(self.by_path, reverse=True)
        return {names.folded(without_extension(path)): self.by_path[path] for path in files}

    def _own_folders(self) -> None:
        self._displaced = False
        for folder in sorted(self._folders):
            owner = self.by_path.get(f"{folder}.md")
            if owner is not None and folder[-8:] == owner.id:
                self.owners[folder], owner.folders = owner, (folder, *owner.folders)
                continue
            named_id = names.id_in_name(base_name(folder))
            if owner is None or (named_id and owner.id != named_id):
                owner = owner or self._by_stem.get(names.folded(folder))
                named = self.notes.get(named_id or "")
                if named and named.kind == "card" and not (owner and owner.facts.id == named_id):
                    owner, self._displaced = named, True
            if owner is not None:
                self.owners[folder] = owner
                beside = folder == without_extension(owner.path or "")
                owner.folders = (folder, *owner.folders) if beside else (*owner.folders, folder)

    def _link(self) -> None:
        owners = self.owners
        for path, note in self.by_path.items():
            if note.kind == "card":
                folder = path.rpartition("/")[0]
                note.parent = parent = owners.get(folder) or self._folder_card(folder)
                parent._children.append(note)
        if self._displaced or any(not owner.path and len(owner.folders) > 1 for owner in owners.values()):
            self._cut_loops()

    def _folder_card(self, folder: str) -> Note:
        """Show a folder that no file owns as a card, and likewise the folders above it."""
        unowned = []
        while folder not in self.owners:
            unowned.append(folder)
            folder = folder_of(folder)
        parent = self.owners[folder]
        for folder in reversed(unowned):
            card = self.notes.get(note_id := names.id_from_path(folder))
            if card is None or not card.is_removed:
                taken, card = card, Note(note_id, None, "card", _NO_FACTS)
                if taken:
                    self._enrol_as_new(card, folder)
                self.notes[card.id] = card
                card.parent = parent
                parent._children.append(card)
            card.folders += (folder,)
            self.owners[folder] = parent = card
        return parent

    def _cut_loops(self) -> None:
        settled = {self.root}
        for note in self.notes.values():
            trail: dict[Note, int] = {}
            while note.parent and note not in settled and note not in trail:
                trail[note], note = len(trail), note.parent
            if note in trail:
                smallest = min(list(trail)[trail[note] :], key=lambda member: member.id)
                assert smallest.parent is not None
                smallest.parent._children.remove(smallest)
                smallest.parent = self.root
                self.root._children.append(smallest)
                self.cut.append(smallest)
            settled.update(trail)


def _card_folders(holding_files: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for folder in holding_files:
        while folder.startswith("cards/") and folder not in folders:
            folders.add(folder)
            folder = folder_of(folder)
    return folders
