"""How notes nest: from a store's files to identities and parents.

Working this out takes a step for each folder but none for an ordinary note. A note goes by its *key* here: its path or,
for a card that is only a folder, that folder.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import count, islice
from operator import attrgetter
from typing import NamedTuple

from burr_md.store.files import Files
from burr_md.store.folder import File
from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, claimed_id
from burr_md.store.notes.names import CARDS, base_name, folder_of, without_extension

ROOT = CARDS

_SHAPING = attrgetter("id", "archived", "replaces", "skipped")


class Shape(NamedTuple):
    """Plain data, which the catalog keeps. Cards are given by their keys."""

    # Attachments, settings, what cannot be read as a note, and what was converted to one.
    other_files: set[str]
    owners: dict[str, str]  # the card that each folder belongs to
    folders: dict[str, tuple[str, ...]]  # the reverse; several only after a merge
    branches: dict[str, list[str]]  # a card's children that have folders
    active: dict[str, int]  # how many cards lie below one, less the archived ones and what lies below those
    bare: dict[str, str]  # the cards that are only a folder, with their ids
    copies: dict[str, str]  # the files that lost the id that they claim, with the one that they got
    assigned: dict[str, str]  # the ids that are not simply one file's claim, with their keys
    cut: list[str]  # the cards at which loops were cut

    def key_of(self, note_id: str, files: Files) -> str | None:
        return self.assigned.get(note_id) or next(iter(self.claimants(note_id, files)), None)

    def claimants(self, note_id: str, files: Files) -> list[str]:
        return [path for path in files.by_id.paths(note_id) if path not in self.other_files]

    def parent_of(self, key: str) -> str | None:
        if key in self.cut:
            return ROOT
        return self.owners.get(folder_of(key)) if key.startswith("cards/") else None


def shape_of(files: Files) -> Shape:
    return _Survey(files).shape


def keeps_shape(old: File | None, new: File | None) -> bool:
    """Whether putting one file in the place of another is sure to leave the shape as it is."""
    return bool(old and new and _SHAPING(old.facts or Facts()) == _SHAPING(new.facts or Facts()))


class _Survey:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._card_folders = _with_those_above(prefix[:-1] for prefix in files.folders)
        self._stems: dict[str, dict[str, str]] = {}
        others = {*files.by_id.paths(""), *_converted(files)}
        self.shape = shape = Shape(others, {CARDS: ROOT}, {ROOT: (CARDS,)}, {}, {}, {}, {}, {}, [])
        self._settle_rivals()
        displaced = self._own_folders()
        self._show_bare_folders()
        if displaced or any(len(shape.folders[key]) > 1 for key in shape.bare):
            self._cut_loops()
        for key in shape.folders:
            if parent := shape.parent_of(key):
                shape.branches.setdefault(parent, []).append(key)
        self._count_active()

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """The prefixes that a case-blind file system would take for one."""
        spellings: dict[str, list[str]] = {}
        for prefix in self._files.folders:
            spellings.setdefault(names.folded(prefix), []).append(prefix)
        return spellings

    def _namesake(self, folder: str) -> str | None:
        """The note beside a folder that has its name, however that is spelt."""
        if (above := names.folded(f"{folder_of(folder)}/")) not in self._stems:
            paths = {p + name for p in self._spellings.get(above, ()) for name in self._files.inside(p)}
            notes = sorted(paths - self.shape.other_files, reverse=True)
            self._stems[above] = {names.folded(without_extension(path)): path for path in notes}
        return self._stems[above].get(names.folded(folder))

    def _id_of(self, key: str) -> str:
        return (
            self.shape.bare.get(key)
            or self.shape.copies.get(key)
            or claimed_id(key, self._files.facts_at(key))
        )

    def _settle_rivals(self) -> None:
        for note_id in sorted(self._files.by_id.repeated() - {""}):
            if len(claimants := self.shape.claimants(note_id, self._files)) > 1:
                self.shape.assigned[note_id], *copies = sorted(
                    claimants, key=lambda path: self._claim(path, note_id)
                )
                for copy in copies:
                    self.shape.copies[copy] = self._enrol_as_new(copy)

    def _claim(self, path: str, note_id: str) -> tuple[bool, bool, bool, int, str]:
        """Among files with one id, the least of these keeps it. Every clone must agree, so no file times."""
        states_it = self._files.facts_at(path).id == note_id
        named_for_it = names.id_in_name(base_name(without_extension(path))) == note_id
        beside_folder = without_extension(path) in self._card_folders
        return not states_it, not named_for_it, not beside_folder, len(path), path

    def _enrol_as_new(self, key: str) -> str:
        candidates = (names.hashed_id(f"{key}#{n}") for n in count())
        note_id = next(candidate for candidate in candidates if not self.shape.key_of(candidate, self._files))
        self.shape.assigned[note_id] = key
        return note_id

    def _own_folders(self) -> bool:
        """Returns whether some folder lies apart from its card."""
        displaced = False
        for folder in sorted(self._card_folders):
            owner: str | None = f"{folder}.md"
            if list(islice(self._files.by_id.paths(folder[-8:]), 2)) != [owner]:
                owner, apart = self._unusual_owner(folder)
                displaced |= apart
            if owner:
                self.shape.owners[folder], others = owner, self.shape.folders.get(owner, ())
                beside = not others or folder == without_extension(owner)
                self.shape.folders[owner] = (folder, *others) if beside else (*others, folder)
        return displaced

    def _unusual_owner(self, folder: str) -> tuple[str | None, bool]:
        """The card whose id ends the folder's name, wherever it lies; else the file of that name beside it."""
        path = f"{folder}.md"
        beside = path if path in self._files and path not in self.shape.other_files else None
        named_id = names.id_in_name(base_name(folder))
        if beside and (not named_id or self._id_of(beside) == named_id):
            return beside, False
        beside = beside or self._namesake(folder)
        named = self.shape.key_of(named_id, self._files) if named_id else None
        is_copy = beside and self._files.facts_at(beside).id == named_id
        return (named, True) if named and named.startswith("cards/") and not is_copy else (beside, False)

    def _show_bare_folders(self) -> None:
        """A folder that no file owns is a card if a note lies in it, or in a folder below it that none owns."""
        shape = self.shape
        for folder in sorted(self._card_folders - shape.owners.keys()):
            if any(f"{folder}/{name}" not in shape.other_files for name in self._files.inside(f"{folder}/")):
                unowned = []
                while folder not in shape.owners:
                    unowned.append(folder)
                    folder = folder_of(folder)
                for each in reversed(unowned):
                    key = shape.owners[each] = self._card_for(each)
                    shape.folders[key] = (*shape.folders.get(key, ()), each)

    def _card_for(self, folder: str) -> str:
        """Folders that name the same removed card are one card."""
        shape, note_id = self.shape, names.id_from_path(folder)
        key = shape.key_of(note_id, self._files)
        if key and key in shape.bare and names.id_in_name(base_name(key)):
            return key
        shape.bare[folder] = note_id = self._enrol_as_new(folder) if key else note_id
        shape.assigned[note_id] = folder
        return folder

    def _cut_loops(self) -> None:
        settled = {ROOT}
        for key in self.shape.folders:
            trail: dict[str, int] = {}
            while key not in settled and key not in trail:
                trail[key], key = len(trail), self.shape.parent_of(key) or ROOT
            if key in trail:
                self.shape.cut.append(min(list(trail)[trail[key] :], key=self._id_of))
            settled.update(trail)

    def _count_active(self) -> None:
        shape, archived = self.shape, set(self._files.marked("archived"))
        # A card that has a folder is counted together with what lies below it.
        uncounted = Counter(
            map(folder_of, {*archived, *shape.other_files, *shape.folders} - shape.bare.keys())
        )
        shape.active.update(dict.fromkeys(shape.folders, 0))
        for folder, owner in shape.owners.items():
            if inside := self._files.folders.get(f"{folder}/"):
                shape.active[owner] += inside.size - uncounted.get(folder, 0)
        links = [(ROOT, branch) for branch in shape.branches.get(ROOT, ())]
        for _, key in links:
            links += [(key, branch) for branch in shape.branches.get(key, ())]
        for parent, key in reversed(links):
            if key not in archived:
                shape.active[parent] += 1 + shape.active[key]


def _converted(files: Files) -> list[str]:
    """burr-memory's notes state no id. Those that have been converted are no longer notes."""
    suspects = [path for path in files.marked("unidentified") if path.startswith("memory/")]
    replaced = files.replaced() if suspects else set()
    return [path for path in suspects if base_name(without_extension(path)) in replaced]


def _with_those_above(holding_files: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for folder in holding_files:
        while folder.startswith("cards/") and folder not in folders:
            folders.add(folder)
            folder = folder_of(folder)
    return folders
