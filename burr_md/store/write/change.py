"""A change in the making. Commands say what they want of notes; this works out the files."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from burr_md.errors import BurrError, EncodingError
from burr_md.notices import notify
from burr_md.store.history.edits import Place
from burr_md.store.history.entry import Entry, Kind
from burr_md.store.layout import names
from burr_md.store.layout.names import base_name, without_extension
from burr_md.store.notes.opening import open_document, read_facts
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note, Tree
from burr_md.store.write.placement import Placement
from burr_md.store.write.plan import Plan, plan_to_become
from burr_md.store.write.relink import Retitle, keep_links
from burr_md.store.write.removal import files_going_with
from burr_md.text.wording import quoted

if TYPE_CHECKING:
    from burr_md.store.history.repository import History
    from burr_md.store.notes.document import Document


def too_large() -> BurrError:
    return BurrError("A note may be 5 MB at most.", "Shorten it, or keep the text as an attachment.")


class Change:
    """Nothing is written until `commit`, or the end of the `with store.change()` block.

    `result`, `entry`, `moved`, `links_rewritten` and `erased` then say what happened.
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
        self.retitles: dict[str, Retitle] = {}  # by present path, so that links can follow
        self.links_rewritten = 0
        self.spares_attachments = False  # in place, for when history alone would take them for new
        self.may_be_committed = True  # by `autoCommit`
        self.placement = Placement(snapshot)
        self._documents: dict[Note, Document] = {}
        self._identified: set[Note] = set()
        self._replacements: dict[str, bytes | None] = {}  # by present path
        self._additions: list[tuple[Place, bytes]] = []
        self._leaving: set[Note] = set()
        self._target: tuple[Snapshot, Mapping[str, str]] | None = None

    @classmethod
    def draft(cls, snapshot: Snapshot) -> "Change":
        """One that is only planned."""
        return cls(snapshot, None, "", lambda _: None)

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

    def document(self, note: Note) -> "Document":
        """The note's text, to be changed. A bare folder gets its file."""
        if note not in self._documents:
            self._require_resolved(note)
            self._documents[note] = self.snapshot.document(note)
        return self._documents[note]

    def edit(self, note: Note) -> "Document":
        """As `document`, but a hand-made note gets its id, unless the store is used in place."""
        document = self.document(note)
        if note not in self._identified and not (self.tree.in_place and note.kind == "card"):
            self._identified.add(note)
            if note.path is None:
                document.set(
                    "title", note.title.removesuffix(" (removed)") if note.is_removed else note.title
                )
            if note.facts.id != note.id:
                if not names.is_standard_id(note.facts.id):
                    document.set_aside("id")
                document.set("id", note.id)
            is_misnamed = note.is_copy and names.id_in_name(note.stem)
            if is_misnamed and note.parent and note not in self.placement.places:
                self.move(note, note.parent)
        return document

    def add(self, place: Place, data: bytes) -> None:
        self._additions.append((place, data))

    def write(self, path: str, data: bytes) -> None:
        """Make or replace the file at a fixed path."""
        if self.snapshot.blob(path):
            self._replacements[path] = data
        else:
            self.add(Place(None, path), data)

    def delete(self, path: str) -> None:
        self._replacements[path] = None

    def move(self, card: Note, parent: Note, stem: str | None = None) -> str:
        """Put a card, with its folder, below `parent`, and return its name: its own or `stem`, if that is free."""
        if parent is not card.parent:
            self._leaving.add(card)
        wanted, taken = stem or card.stem, self.placement.names_below(parent)
        is_staying = parent is card.parent and names.folded(wanted) == names.folded(card.stem)
        is_taken = not is_staying and names.folded(wanted) in taken
        if self.tree.in_place and is_taken:
            stem = self.placement.numbered(wanted, parent)
            notify(f"The name {quoted(wanted)} is taken there, so it is now {quoted(stem)}.")
        elif not self.tree.in_place and (
            is_taken or (card.is_copy and not stem and names.id_in_name(card.stem))
        ):
            stem = self.placement.free_stem(card.title, card.id, parent)
        taken.add(names.folded(stem or card.stem))
        self.put(card, Place(parent, _file_name(card, stem)), stem)
        for note in (card, *card.descendants()):
            self._require_resolved(note)
        if not self.tree.in_place:
            self._write_down_what_the_path_said(card, stem)
        return stem or card.stem

    def _write_down_what_the_path_said(self, card: Note, new_stem: str | None) -> None:
        """An id or a title that comes from a path would not survive a move, and nor would a name."""
        for note in (card, *card.descendants()):
            if note.facts.id != note.id and (note is card or not note.is_removed):
                self.edit(note)
        if new_stem and not card.facts.title:
            self.edit(card).set("title", card.title)
        if new_stem and card.path and names.says_more(card.stem, card.title):
            from burr_md.store.notes.properties import add_alias

            add_alias(self.edit(card), names.plain_name(card.stem))

    def put(self, note: Note, place: Place, folder_name: str | None = None) -> None:
        """Move a note to exactly `place`, with none of `move`'s care for names and ids."""
        self.placement.put(note, place, folder_name)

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
        for path in files_going_with(self.snapshot, doomed):
            self.delete(path)

    def become(self, target: Snapshot, moves: Mapping[str, str] | None = None) -> None:
        """Make the files those of `target`. `moves` says where files go that no id would show to be the same."""
        self._target = target, moves or {}

    def path(self, place: Place) -> str:
        return self.placement.path(place)

    # The outcome.

    def outcome_of(self, note: Note) -> Note:
        """A note of `snapshot` as it is in `result`. In place, a move gives it another id."""
        tree = self.result.tree
        key = self.placement.future_path(note.path) if note.path else self.placement.folder(note)
        found = tree.at(key) or tree.with_key(tree.nesting.owners.get(key)) or tree.with_id(note.id)
        return found or note

    def plan(self) -> Plan:
        if self._target is not None:
            return self._sparing(plan_to_become(self.snapshot, *self._target))
        try:
            plan = self._sparing(self._plan())
        except RecursionError:
            raise BurrError(
                "That would put a folder inside itself, since some cards lie apart from their folders.",
                "Run `burr doctor --fix` first.",
            ) from None
        plan, self.links_rewritten = keep_links(plan, self.placement.future_folder, self.retitles)
        return plan

    def _sparing(self, plan: Plan) -> Plan:
        if self.tree.in_place:
            plan.leave_attachments(deleting=not self.spares_attachments)
        return plan

    def _plan(self) -> Plan:
        if not self.tree.in_place:
            self._keep_emptied_folders()
        plan, contents = Plan(self.snapshot), dict(self._replacements)
        for note, document in self._documents.items():
            data = self._checked(note, document)
            if note.path:
                contents.setdefault(note.path, data)
            else:
                self.add(Place(None, f"{self.placement.folder(note)}.md"), data)
        for path in dict.fromkeys([*contents, *self.placement.carried()]):
            target = self.placement.future_path(path)
            if (path in contents and contents[path] is None) or self._is_spare_keeper(path, target, plan):
                plan.deletes.add(path)
                continue
            if target != path:
                plan.moves[path] = target
            if (new := contents.get(path)) is not None and new != self.snapshot.read(path):
                plan.writes[target] = new
        arriving, leaving = {*plan.moves.values(), *plan.writes}, {*plan.deletes, *plan.moves}
        for place, data in self._additions:
            path = self.path(place)
            if path in arriving or (self.snapshot.blob(path) and path not in leaving):
                if base_name(path) == names.KEEP:
                    continue
                raise BurrError(
                    f"Another file is in the way at {self.snapshot.roots.shown(path)}.",
                    "Move it aside and try again.",
                )
            arriving.add(path)
            plan.writes[path] = data
        return plan

    def _is_spare_keeper(self, path: str, target: str, plan: Plan) -> bool:
        """When two folders of one card are joined, each may have a `.gitkeep`."""
        if target == path or base_name(path) != names.KEEP:
            return False
        is_there = self.snapshot.blob(target) and self.placement.future_path(target) == target
        return bool(is_there) or target in plan.moves.values()

    def _keep_emptied_folders(self) -> None:
        """Git would take an emptied folder for renamed, and a child added on another branch would conflict."""
        gaining = {place.owner for place, _ in (*self.placement.places.values(), *self._additions)}
        for parent in {note.parent for note in self._leaving} - gaining:
            if parent and parent.id and not parent.is_removed and self._leaving.issuperset(parent.children):
                self.add(Place(parent, names.KEEP), b"")
                if parent.path is None:
                    self.edit(parent)

    def _checked(self, note: Note, document: "Document") -> bytes:
        """The edited file, after making sure that it reads back as meant."""
        path = self.snapshot.roots.shown(note.key)
        try:
            data = document.to_bytes()
        except EncodingError as error:
            raise EncodingError(f"{path} cannot be edited. {error.cause}") from None
        facts, meant_id = read_facts(data), note.id if note in self._identified else note.facts.id
        if not facts.skipped and (facts.id != meant_id or open_document(data).body != document.body):
            raise BurrError(f"burr cannot safely change the frontmatter of {path}.", "Edit it by hand.")
        return data

    def _require_resolved(self, note: Note) -> None:
        if note.facts.conflict:
            path = self.snapshot.roots.shown(note.key)
            raise BurrError(
                f"{quoted(note.title)} holds conflict markers, at {path}:{note.facts.conflict}.",
                "Resolve the conflict in an editor first.",
            )


def _file_name(card: Note, new_stem: str | None) -> str:
    """A README that is its folder's card keeps its name when the folder gets another."""
    name = base_name(card.path) if card.path else f"{card.stem}.md"
    if not new_stem or (card.is_inside and without_extension(name).lower() in names.FOLDER_NOTES):
        return name
    return new_stem + (name[name.rindex(".") :] if card.tree and card.tree.in_place else ".md")
