"""Which note has which id, and which card owns which folder, however untidy merges and editors have left them.

A card goes by its *key* here: its path or, if it is only a folder, that folder. docs/format.md states the rules.
"""

import marshal
import os
from functools import cached_property
from itertools import count

from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, folder_of, id_in_name, without_extension
from burr_md.store.read.catalog import IN_FOLDER, Catalog, File

_RESULTS = ("assigned_ids", "key_by_id", "owners", "folders", "cut", "converted")


class Nesting:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.assigned_ids = {CARDS: ""}  # by key, for copies and for cards that are only a folder
        self.key_by_id: dict[str, str] = {}  # by id, wherever one file's claim does not settle it
        self.owners = {CARDS: CARDS}  # each folder's card
        self.folders = {CARDS: [CARDS]}  # each card's folders; several only after a merge
        self.cut: list[str] = []  # the cards that were put at the top level to break a loop
        self.converted: set[str] = set()
        if saved := catalog.rows("SELECT nesting FROM summary")[0][0]:
            vars(self).update(marshal.loads(saved))
        else:
            self._work_out()

    def to_bytes(self) -> bytes:
        """It follows from the catalog alone, and is saved with it."""
        return marshal.dumps({name: getattr(self, name) for name in _RESULTS})

    def _work_out(self) -> None:
        self.converted = self._converted()
        self._card_folders = self._find_card_folders()
        self._settle_shared_ids()
        for folder, claimed_id in sorted(self._card_folders.items()):
            if owner := self._owner(folder, claimed_id):
                self._give(folder, owner)
        self._add_folder_cards()
        self._cut_loops()

    def key_of(self, note_id: str) -> str | None:
        return self.key_by_id.get(note_id) or next((file.path for file in self._claimants(note_id)), None)

    def parent_of(self, key: str) -> str | None:
        """A card that lies inside its own folder is a child of the folder above."""
        is_inside = self.owners.get(folder := folder_of(key)) == key and self._catalog.in_place
        return CARDS if key in self.cut else self.owners.get(folder_of(folder) if is_inside else folder)

    @cached_property
    def children_with_folders(self) -> dict[str | None, list[str]]:
        """By a card's key, those of its children that have folders of their own, wherever their files lie."""
        children: dict[str | None, list[str]] = {}
        for key in self.folders:
            children.setdefault(self.parent_of(key), []).append(key)
        return children

    def _claimants(self, note_id: str) -> list[File]:
        files = self._catalog.files("claimed_id = ?", note_id)
        return [file for file in files if file.path not in self.converted]

    def _converted(self) -> set[str]:
        """burr-memory's notes state no id. Those that have been converted are no longer notes."""
        replaced = self._catalog.replaced()
        suspects = self._catalog.files("kind != 'card'") if replaced else ()
        paths = (file.path for file in suspects if file.path.startswith("memory/") and not file.facts.id)
        return {path for path in paths if base_name(without_extension(path)) in replaced}

    def _find_card_folders(self) -> dict[str, str | None]:
        """Each folder that has files in or below it, with the id that the note `<folder>.md` claims."""
        beside = "(SELECT claimed_id FROM files WHERE path = CAST(here.path || '.md' AS BLOB))"
        rows = self._catalog.rows(f"SELECT path, {beside} FROM folder_ids AS here")
        found = {os.fsdecode(folder): note_id for folder, note_id in rows if folder.startswith(b"cards/")}
        for folder in list(found):
            while (folder := folder_of(folder)) != CARDS and folder not in found:
                found[folder] = None
        return found

    def _settle_shared_ids(self) -> None:
        """One file keeps the id, by tests on which every clone agrees. The others get provisional ones."""

        def weakness(file: File) -> tuple[object, ...]:
            stem = without_extension(file.path)
            is_misnamed = id_in_name(base_name(stem)) != file.claimed_id
            return not file.facts.id, is_misnamed, stem not in self._card_folders, len(file.path), file.path

        for (note_id,) in self._catalog.rows("SELECT id FROM shared_ids ORDER BY id"):
            for file in sorted(self._claimants(note_id), key=weakness):
                if self.key_by_id.setdefault(note_id, file.path) != file.path:
                    self._assign(file.path, None)

    def _assign(self, key: str, note_id: str | None) -> None:
        provisional = (names.hashed_id(f"{key}#{number}") for number in count())
        self.assigned_ids[key] = note_id = note_id or next(
            each for each in provisional if not self.key_of(each)
        )
        self.key_by_id[note_id] = key

    def _owner(self, folder: str, claimed_id: str | None) -> str | None:
        """The card whose id ends the folder's name; else the note of that name beside it; else its README."""
        id_at_end = id_in_name(name := base_name(folder))
        if claimed_id and id_at_end in (None, self.assigned_ids.get(f"{folder}.md", claimed_id)):
            return f"{folder}.md"  # nearly always, and the rules below would say the same more slowly
        beside, with_that_id = self._note_named(folder_of(folder), name), id_at_end and self.key_of(id_at_end)
        if (
            with_that_id
            and with_that_id.startswith("cards/")
            and not (beside and beside.facts.id == id_at_end)
        ):
            return with_that_id
        if beside or not self._catalog.in_place:
            return beside.path if beside else None
        inside = (self._note_named(folder, stem) for stem in (*names.FOLDER_NOTES, name))
        return next((file.path for file in inside if file), None)

    def _note_named(self, folder: str, stem: str) -> File | None:
        """The note in a folder that has this name, exactly or else in any case or Unicode form."""
        # The plus sign keeps SQLite to the index of names, since a folder may have thousands of files.
        values = (names.name_key(exact := f"{folder}/{stem}.md"), os.fsencode(folder), os.fsencode(exact))
        notes = self._catalog.files(
            f"name = ? AND +{IN_FOLDER} AND kind NOT NULL ORDER BY path != ?, path", *values
        )
        return next((each for each in notes if names.link_name(each.path) == names.link_name(exact)), None)

    def _give(self, folder: str, owner: str) -> None:
        """The folder beside a card comes first, since new children go there."""
        self.owners[folder], folders = owner, self.folders.setdefault(owner, [])
        folders.insert(0 if folder == without_extension(owner) else len(folders), folder)

    def _add_folder_cards(self) -> None:
        """A folder that no file owns is a card if a note lies in it, or in a folder below it that none owns."""
        holds_note = f"{IN_FOLDER} AND claimed_id NOT NULL LIMIT 1"
        for folder in sorted(self._card_folders):
            if self._catalog.in_place and folder_of(self.owners.get(folder, "")) == folder:
                self._add_folder_card(folder_of(folder))
            elif folder not in self.owners and any(self._catalog.files(holds_note, os.fsencode(folder))):
                self._add_folder_card(folder)

    def _add_folder_card(self, folder: str) -> None:
        if folder in self.owners:
            return
        self._add_folder_card(folder_of(folder))
        holder = self.key_of(note_id := names.id_from_path(folder))
        # Folders that name the same removed card are one card.
        if not (holder and holder in self._card_folders and id_in_name(base_name(holder))):
            self._assign(folder, None if holder else note_id)
            holder = folder
        self._give(folder, holder)

    def _cut_loops(self) -> None:
        """Only a card that lies apart from one of its folders can end up below itself."""
        for start in [key for folder, key in self.owners.items() if folder_of(folder) != folder_of(key)]:
            trail, key = list[str](), start
            while key != CARDS and key not in trail:
                trail, key = [*trail, key], self.parent_of(key) or CARDS
            if key != CARDS:
                self.cut.append(min(trail[trail.index(key) :], key=self._id_of))

    def _id_of(self, key: str) -> str:
        file = self._catalog.file(key)
        return self.assigned_ids.get(key) or (file and file.claimed_id) or ""
