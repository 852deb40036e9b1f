"""A change in the making. Commands say what they want of notes; this works out the files."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from burr_md.errors import BurrError, EncodingError
from burr_md.store.history.edits import Place
from burr_md.store.history.entry import Entry, Kind
from burr_md.store.layout import names
from burr_md.store.layout.names import base_name, folder_of, without_extension
from burr_md.store.notes.opening import open_document, read_facts
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note, Tree
from burr_md.store.write.plan import Plan, plan_to_become
from burr_md.text.wording import quoted

if TYPE_CHECKING:
    from burr_md.store.history.repository import History
    from burr_md.store.notes.document import Document


def too_large() -> BurrError:
    return BurrError("A note may be 5 MB at most.", "Shorten it, or keep the text as an attachment.")


class Change:
    """Nothing is written until `commit`, or the end of the `with store.change()` block.

    `result`, `entry`, `moved` and `erased` then say what happened.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        history: "History | None",
        summary: str,
        carry_out: Callable[["Change"], None],
    ) -> None:
        self._carry_out: Callable[[Change], None] | None = carry_out
        self.snapshot = self.result = snapshot
        self.history = history
        self.summary = summary
        self.kind: Kind = "command"
        self.reverts: str | None = None
        self.entry: Entry | None = None
        self.moved: dict[str, str] = {}
        self.clone_config: tuple[bytes | None, bytes] | None = None  # as it was read, and as it is to be
        self.purging: str | None = None  # the id of a note whose past is to be erased
        self.erased: dict[str, bytes] = {}
        self._documents: dict[Note, Document] = {}
        self._replacements: dict[str, bytes | None] = {}  # by present path
        self._additions: list[tuple[Place, bytes]] = []
        self._places: dict[Note, tuple[Place, str]] = {}  # with the name that the card's folder will have
        self._moving: dict[str, Note] = {}  # the same cards, by their present folders
        self._leaving: set[Note] = set()
        self._target: Snapshot | None = None
        self._taken: dict[Note, set[str]] = {}
        self._folders: dict[str, str] = {}

    @property
    def tree(self) -> Tree:
        return self.snapshot.tree

    def commit(self, summary: str = "") -> None:
        """Write now, so that the block can read the result before another writer gets the lock."""
        self.summary = summary or self.summary
        carry_out, self._carry_out = self._carry_out, None
        if carry_out:
            carry_out(self)

    # What commands ask for.

    def new_id(self) -> str:
        while self.tree.with_id(note_id := names.new_id()):
            pass
        return note_id

    def edit(self, note: Note) -> "Document":
        """The note's text, to be changed in place. A hand-made note gets its id, and a bare folder its file."""
        if note not in self._documents:
            self._require_resolved(note)
            document = self._documents[note] = self.snapshot.document(note)
            if note.path is None:
                document.set(
                    "title", note.title.removesuffix(" (removed)") if note.is_removed else note.title
                )
            if note.facts.id != note.id:
                if not names.is_standard_id(note.facts.id):
                    document.set_aside("id")
                document.set("id", note.id)
            if note.is_copy and note.parent and names.id_in_name(note.stem) and note not in self._places:
                self.move(note, note.parent)
        return self._documents[note]

    def add(self, place: Place, data: bytes) -> None:
        self._additions.append((place, data))

    def write(self, path: str, data: bytes) -> None:
        """Make or replace the file at a fixed path."""
        if path in self.snapshot.files:
            self._replacements[path] = data
        else:
            self.add(Place(None, path), data)

    def delete(self, path: str) -> None:
        self._replacements[path] = None

    def move(self, card: Note, parent: Note, stem: str | None = None) -> str:
        """Put a card, with its folder, below `parent`, and return its name: its own or `stem`, if that is free."""
        if parent is not card.parent:
            self._leaving.add(card)
        staying = parent is card.parent and names.folded(stem or card.stem) == names.folded(card.stem)
        misnamed = card.is_copy and stem is None and names.id_in_name(card.stem)
        if misnamed or (not staying and names.folded(stem or card.stem) in self._names_below(parent)):
            stem = self.free_stem(card.title, card.id, parent)
        self._names_below(parent).add(names.folded(stem or card.stem))
        name = base_name(card.path) if card.path and not stem else f"{stem or card.stem}.md"
        self.put(card, Place(parent, name), stem)
        for note in (card, *card.descendants()):
            self._require_resolved(note)
            # An id that comes from a path would not survive the move.
            if note.facts.id != note.id and (note is card or not note.is_removed):
                self.edit(note)
        if stem and not card.facts.title:
            self.edit(card).set("title", card.title)
        return stem or card.stem

    def put(self, note: Note, place: Place, folder_name: str | None = None) -> None:
        """Move a note to exactly `place`, with none of `move`'s care for names and ids."""
        present = base_name(note.folders[0]) if note.folders else without_extension(base_name(place.name))
        self._places[note] = (place, folder_name or present)
        self._moving |= dict.fromkeys(note.folders, note)

    def remove(self, notes: Iterable[Note]) -> None:
        """Delete notes, with their descendants and attachments. Untracked files stay where they are."""
        doomed = set()
        for note in notes:
            self._leaving.add(note)
            doomed |= {note, *note.descendants()}
        for note in doomed:
            self._require_resolved(note)
            if note.path:
                self.delete(note.path)
        # The burr-memory files that a note was converted from would otherwise come back into view.
        originals = {note.facts.replaces for note in doomed if note.kind != "card"} - {""}
        for path in self.tree.other_files():
            owner = self.tree.owner_of(path)[0]
            if owner in doomed or (owner is None and without_extension(base_name(path)) in originals):
                self.delete(path)

    def become(self, target: Snapshot) -> None:
        self._target = target

    def free_stem(self, title: str, note_id: str, parent: Note) -> str:
        """A name for a card below `parent` that no file or folder there has, in any case."""
        stem = names.new_stem(title, note_id, self.folder(parent))
        while names.folded(stem) in self._names_below(parent):
            stem = f"{names.new_id()[:3]}-{stem}"
        return stem

    # Where things will lie.

    def folder(self, card: Note) -> str:
        """The folder in which `card`'s children will lie."""
        if card in self._places:
            place, name = self._places[card]
            return f"{folder_of(self.path(place))}/{name}"
        if card.folders:
            return self._translate(card.folders[0])
        beside = without_extension(card.path or "")
        rival = self.tree.with_id(names.id_in_name(card.stem) or "") or card
        taken = rival is not card or beside in self.tree.nesting.owners or beside in self.snapshot.files
        return f"{self._translate(folder_of(beside))}/{base_name(beside)}" + (f"-{card.id}" if taken else "")

    def path(self, place: Place) -> str:
        return f"{self.folder(place.owner)}/{place.name}" if place.owner else place.name

    def _translate(self, folder: str) -> str:
        """What a present folder's path will be."""
        above = folder
        while above and above not in self._moving:
            above = folder_of(above)
        return self.folder(self._moving[above]) + folder[len(above) :] if above else folder

    def _names_below(self, parent: Note) -> set[str]:
        if parent not in self._taken:
            prefixes = tuple(f"{folder}/" for folder in parent.folders)
            files = [*(card.path for card in parent.children if card.path), *self.tree.nesting.cut]
            folders = (folder for folder in self.tree.nesting.owners if folder.startswith(prefixes))
            every = (*files, *folders, *self.tree.other_files(), *self.snapshot.untracked)
            inside = [path for path in every if path.startswith(prefixes)]
            found = {
                path[len(p) :].partition("/")[0] for path in inside for p in prefixes if path.startswith(p)
            }
            stems = {without_extension(name) if names.is_note_name(name) else name for name in found}
            self._taken[parent] = set(map(names.folded, stems))
        return self._taken[parent]

    # The outcome.

    def plan(self) -> Plan:
        if self._target is not None:
            return plan_to_become(self.snapshot, self._target)
        try:
            return self._plan()
        except RecursionError:
            raise BurrError(
                "That would put a folder inside itself, since some cards lie apart from their folders.",
                "Run `burr doctor --fix` first.",
            ) from None

    def _plan(self) -> Plan:
        self._keep_emptied_folders()
        plan = Plan(self.snapshot)
        contents = dict(self._replacements)
        for note, document in self._documents.items():
            data = self._checked(note, document)
            if note.path:
                contents.setdefault(note.path, data)
            elif note in self._places:
                self.add(self._places[note][0], data)
            else:
                self.add(Place(None, f"{self._translate(note.folders[0])}.md"), data)
        for path in dict.fromkeys([*contents, *self._carried()]):
            target = self._future_path(path)
            if path in contents and contents[path] is None:
                plan.deletes.add(path)
                continue
            if target != path:
                plan.moves[path] = target
            if (new := contents.get(path)) is not None and new != self.snapshot.read(path):
                plan.writes[target] = new
        arriving = {*plan.moves.values(), *plan.writes}
        for place, data in self._additions:
            path = self.path(place)
            if path in arriving or (path in self.snapshot.files and path not in {*plan.deletes, *plan.moves}):
                if base_name(path) == names.KEEP:
                    continue
                raise BurrError(f"Another file is in the way at {path}.", "Move it aside and try again.")
            arriving.add(path)
            plan.writes[path] = data
        return plan

    def _carried(self) -> Iterator[str]:
        """The paths that moving notes may change."""
        yield from (note.path for note in self._places if note.path)
        for path in (*self.snapshot.files, *self.snapshot.untracked) if self._moving else ():
            if (folder := folder_of(path)) != self._translated(folder):
                yield path

    def _translated(self, folder: str) -> str:
        """As `_translate`, for when no more moves will be asked for."""
        if folder not in self._folders:
            self._folders[folder] = self._translate(folder)
        return self._folders[folder]

    def _future_path(self, path: str) -> str:
        note = self.tree.at(path)
        if note is not None and note in self._places:
            return self.path(self._places[note][0])
        folder, slash, name = path.rpartition("/")
        return self._translated(folder) + slash + name

    def _keep_emptied_folders(self) -> None:
        """Git would take an emptied folder for renamed, and a child added on another branch would conflict."""
        gaining = {place.owner for place, _ in (*self._places.values(), *self._additions)}
        for parent in {note.parent for note in self._leaving} - gaining:
            if parent and parent.id and not parent.is_removed and self._leaving.issuperset(parent.children):
                self.add(Place(parent, names.KEEP), b"")
                if parent.path is None:
                    self.edit(parent)

    def _checked(self, note: Note, document: "Document") -> bytes:
        """The edited file, after making sure that it reads back as meant."""
        try:
            data = document.to_bytes()
        except EncodingError as error:
            raise EncodingError(f"{note.path} cannot be edited. {error.cause}") from None
        facts = read_facts(data)
        if not document.get("title").strip() and facts.title != note.facts.title:
            document.set("title", note.title)  # it came from a heading, which the new body has replaced
            return self._checked(note, document)
        if not facts.skipped and (facts.id != note.id or open_document(data).body != document.body):
            raise BurrError(f"burr cannot safely change the frontmatter of {note.path}.", "Edit it by hand.")
        return data

    def _require_resolved(self, note: Note) -> None:
        if note.facts.conflict:
            raise BurrError(
                f"{quoted(note.title)} holds conflict markers, at {note.path}:{note.facts.conflict}.",
                "Resolve the conflict in an editor first.",
            )
