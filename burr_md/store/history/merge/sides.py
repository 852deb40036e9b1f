"""Telling which file and folder of one version of a store is which of an earlier version, the *base*.

Each goes by a *key* that is the same on every side. A file's is its path in the base, and a new file's starts with
`+`. A folder's ends with `/`: it is that of the note beside it, or else comes from its path in the base.
"""

import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from burr_md.store.history.describe import counterpart, differing_paths
from burr_md.store.history.moves import moved_by_hand
from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, folder_of, without_extension
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note

TOP = f"{CARDS}/"


class Spot(NamedTuple):
    """Where something lies: under a `name` in the folder whose key is `holder`.

    A folder that lies beside its card's file has that file for its holder, and no name of its own. A file that is not
    among the cards has no holder, and its path for a name.
    """

    holder: str
    name: str


class Side:
    """`changed` has the paths that differ from the base. Nothing else is looked at unless it is asked about."""

    def __init__(self, base: Snapshot, snapshot: Snapshot) -> None:
        self.base, self.snapshot = base, snapshot
        self.changed = [] if snapshot is base else differing_paths(base, snapshot)
        self._keys = self._matched_notes()  # by path, for each changed file
        self._gone = {path for path in self.changed if path in base.files} - set(self._keys.values())
        self._renamed = self._renamed_folders()
        self._folder_keys, self._folders = {CARDS: TOP}, {TOP: CARDS}
        self._match_the_rest()
        self._paths: dict[str, str | None] = dict.fromkeys(self._gone) | {k: p for p, k in self._keys.items()}
        self.notice_folders(self.changed)

    def touched(self) -> list[str]:
        """The keys of the files that were added, removed or changed here, or that have another path."""
        return list(self._paths)

    def key(self, path: str) -> str:
        return self._keys.get(path, path)

    def path(self, key: str) -> str | None:
        """Where a file or a noticed folder lies here, if it does."""
        if key.endswith("/"):
            return self._folders.get(key)
        return self._paths.get(key, key if key in self.base.files else None)

    def blob(self, key: str) -> str | None:
        return self.snapshot.files.get(self.path(key) or "")

    def read(self, key: str) -> bytes | None:
        return self.snapshot.source(path, self.snapshot.files[path]) if (path := self.path(key)) else None

    def note(self, key: str) -> Note | None:
        """A file's note, or a folder's card."""
        tree, path = self.snapshot.tree, self.path(key) or ""
        return tree.with_key(tree.nesting.owners.get(path)) if key.endswith("/") else tree.at(path)

    def folders(self) -> list[str]:
        return list(self._folders)

    def spot(self, key: str) -> Spot | None:
        if (path := self.path(key)) is None or key == TOP:
            return None
        if not path.startswith(TOP):
            return Spot("", path)
        owner = _note_beside(self.snapshot, path) if key.endswith("/") else None
        if owner and without_extension(owner) == path:
            return Spot(self.key(owner), "")
        return Spot(self.folder_key(folder_of(path)), base_name(path))

    def notice_folders(self, paths: Iterable[str]) -> None:
        """Look for the folders of these paths here, so that `path` knows them by their keys."""
        folders = {folder for folder in names.folders_above(paths) if folder.startswith(TOP)}
        for folder in sorted(folders - self._folder_keys.keys()):
            if has_folder(self.snapshot, folder):
                self.folder_key(folder)

    def folder_key(self, folder: str) -> str:
        if folder not in self._folder_keys:
            self._folder_keys[folder] = key = self._find_folder_key(folder)
            nesting = self.snapshot.tree.nesting
            first = nesting.folders.get(nesting.owners.get(folder, ""), [folder])[0]
            self._folders.setdefault(key, first)
        return self._folder_keys[folder]

    # Matching files.

    def _matched_notes(self) -> dict[str, str]:
        """By id and then, for those that state none, as history follows a move by hand."""
        base, side, files = self.base, self.snapshot, self.snapshot.files
        here = [path for path in self.changed if path in files]
        pairs = ((note, counterpart(note, side, base)) for note in map(side.tree.at, here) if note)
        keys = {note.key: old.key for note, old in pairs if old}
        keys |= {path: path for path in here if path in base.files and not side.tree.at(path)}
        by_blob = {base.files[path]: path for path in self.changed if path in base.files}
        moves = moved_by_hand(
            base, side, self.changed, lambda blobs: {b: base.read(by_blob[b]) for b in blobs}
        )
        return keys | {new: old for old, new in moves.items()}

    def _match_the_rest(self) -> None:
        """By the same bytes or the same rare name, and then by the same name in the same folder."""
        files = self.snapshot.files
        for likeness in (_attachments_bytes, _unusual_name):
            new = [path for path in self.changed if path in files and path not in self._keys]
            olds = _unique({path: likeness(self.base, path) for path in self._gone})
            news = _unique({path: likeness(self.snapshot, path) for path in new})
            for trait in olds.keys() & news.keys():
                self._keys[news[trait]] = olds[trait]
                self._gone.discard(olds[trait])
        new = [path for path in new if path not in self._keys]
        self._keys |= {n.key: f"+{n.id}" for n in map(self.snapshot.tree.at, new) if n and _has_own_id(n)}
        # The shallowest come first, since a folder's key may be that of the file beside it.
        for path in sorted((p for p in new if p not in self._keys), key=lambda path: path.count("/")):
            old = self._in_base(path) if path.startswith(TOP) else ""
            if old in self._gone and not ((note := self.base.tree.at(old)) and _has_own_id(note)):
                self._gone.remove(old)
                self._keys[path] = old
            else:
                holder = self.folder_key(folder_of(path)) if path.startswith(TOP) else ""
                self._keys[path] = f"+{holder}{base_name(path) if holder else path}"

    # Matching folders.

    def _renamed_folders(self) -> dict[str, str]:
        """A folder that is gone has become the new folder into which most of its notes went."""
        votes: Counter[tuple[str, str]] = Counter()
        moves = Counter((folder_of(old), folder_of(new)) for new, old in self._keys.items())
        for (old, new), number in moves.items():
            while (
                old.startswith(TOP)
                and new.startswith(TOP)
                and not (has_folder(self.snapshot, old) or has_folder(self.base, new))
            ):
                if not _note_beside(self.base, old) and not _note_beside(self.snapshot, new):
                    votes[old, new] += number
                old, new = folder_of(old), folder_of(new)
        renamed: dict[str, str] = {}
        for old, new in sorted(votes, key=lambda p: (base_name(p[0]) != base_name(p[1]), -votes[p], p)):
            if new not in renamed and old not in renamed.values():
                renamed[new] = old
        return renamed

    def _find_folder_key(self, folder: str) -> str:
        base, owner = self.base, _note_beside(self.snapshot, folder)
        if self.snapshot is base:
            return f"{owner or folder}/"
        card = self.snapshot.tree.with_key(self.snapshot.tree.nesting.owners.get(folder))
        was = base.tree.with_id(card.id) if card and (owner or card.is_removed) else None
        if was and (not was.path or not owner):
            return f"{was.key}/"
        old = folder if has_folder(base, folder) else self._renamed.get(folder) or self._in_base(folder)
        is_old = has_folder(base, old) and (old == folder or not has_folder(self.snapshot, old))
        if owner:
            is_adopted = (
                is_old and not _note_beside(base, old) and not base.tree.nesting.folders.get(self.key(owner))
            )
            return f"{old if is_adopted else self.key(owner)}/"
        if is_old:
            return f"{_note_beside(base, old) or old}/"
        return f"+{self.folder_key(folder_of(folder))}{base_name(folder)}/"

    def _in_base(self, path: str) -> str:
        """The path that has the same name in the same folder in the base."""
        key = self.folder_key(folder_of(path))[:-1]
        return f"{self.base.tree.nesting.folders.get(key, [key])[0]}/{base_name(path)}"


def has_folder(snapshot: Snapshot, folder: str) -> bool:
    if folder in snapshot.tree.nesting.owners:
        return True
    inside = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1"  # `0` follows `/`
    return bool(snapshot.catalog.rows(inside, os.fsencode(f"{folder}/"), os.fsencode(f"{folder}0")))


def _note_beside(snapshot: Snapshot, folder: str) -> str | None:
    """The path of a folder's card, unless that has no file or, as a README may, lies inside."""
    owner = snapshot.tree.nesting.owners.get(folder, "")
    return owner if owner in snapshot.files and folder_of(owner) != folder else None


def _has_own_id(note: Note) -> bool:
    return not note.is_copy and bool(note.facts.id or names.id_in_name(note.stem))


def _attachments_bytes(snapshot: Snapshot, path: str) -> str:
    is_attachment = not snapshot.tree.at(path) and base_name(path) != names.KEEP
    return snapshot.files[path] if is_attachment else ""


def _unusual_name(snapshot: Snapshot, path: str) -> str:
    """A note that was moved and then rewritten has only its name left to be known by."""
    note, name = snapshot.tree.at(path), names.link_name(path)
    return name if note and not _has_own_id(note) and name not in names.FOLDER_NOTES else ""


def _unique(traits: dict[str, str]) -> dict[str, str]:
    """Given each path's trait, the path of each trait that only one has."""
    times = Counter(traits.values())
    return {trait: path for path, trait in traits.items() if trait and times[trait] == 1}
