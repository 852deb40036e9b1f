"""A store's files with their facts, packed by folder.

A command seldom needs more than a few folders, and a change touches few. The others are never unpacked, and are shared
between one snapshot and the next.
"""

from bisect import bisect
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property
from itertools import accumulate, chain, compress, count
from operator import attrgetter, ne

from burr_md.store.folder import File, Folder, Mark, pack_folder
from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, read_facts

_SCANS = 4  # most commands look for no more values than this, and need no dictionary of them all


class Files(Mapping[str, str]):
    """Each path's blob id. `folders` goes by the prefix of its files' paths, such as `cards/`, and has no empty one."""

    def __init__(self, folders: Mapping[str, Folder]) -> None:
        self.folders = folders
        self._unpacked: dict[str, dict[str, File]] = {}
        self.by_blob = Column(folders, attrgetter("blobs"))
        self.by_id = Column(folders, attrgetter("ids"))  # as claimed; the empty one gives what is no note

    def __getitem__(self, path: str) -> str:
        if (file := self.at(path)) is None:
            raise KeyError(path)
        return file.blob

    def __iter__(self) -> Iterator[str]:
        return (prefix + name for prefix, folder in self.folders.items() for name in folder.names.split("/"))

    def __len__(self) -> int:
        return sum(folder.size for folder in self.folders.values())

    def __bool__(self) -> bool:
        return bool(self.folders)

    def items(self) -> ItemsView[str, str]:
        return self._blobs.items()

    def values(self) -> ValuesView[str]:
        return self._blobs.values()

    @cached_property
    def _blobs(self) -> dict[str, str]:
        folders = self.folders.items()
        return {p + name: blob for p, folder in folders for name, blob in folder.blobs_by_name().items()}

    def at(self, path: str) -> File | None:
        prefix, name = names.split(path)
        return self.inside(prefix).get(name)

    def facts_at(self, path: str) -> Facts:
        """Empty where there is no note."""
        file = self.at(path)
        return (file and file.facts) or Facts()

    def inside(self, prefix: str) -> Mapping[str, File]:
        if (folder := self.folders.get(prefix)) is None:
            return {}
        if prefix not in self._unpacked:
            self._unpacked[prefix] = folder.unpacked()
        return self._unpacked[prefix]

    def marked(self, mark: Mark) -> list[str]:
        return [
            prefix + name for prefix, folder in self.folders.items() for name in folder.marks.get(mark, ())
        ]

    def titled(self, part: str) -> list[str]:
        """The paths whose stated title holds `part`, when both are in their comparable form."""
        return [
            prefix + name
            for prefix, folder in self.folders.items()
            if part in folder.titles
            for name, title in zip(folder.names.split("/"), folder.titles.split("\n"), strict=True)
            if part in title
        ]

    def file_for(self, path: str, blob: str, read: Callable[[], bytes]) -> File:
        """A file that is to lie at `path`. It is read and parsed only if no note here has the same bytes."""
        if not names.is_note_name(path):
            return File(blob, None)
        known = (file for file in map(self.at, self.by_blob.paths(blob)) if file and file.facts)
        return next(known, None) or File(blob, read_facts(read()))

    def replaced(self) -> set[str]:
        """The names of the burr-memory files that notes were converted from."""
        return {self.facts_at(path).replaces for path in self.marked("replaces")}

    def changed(self, files: Mapping[str, File | None]) -> "Files":
        """These files with some added, replaced or, by None, removed."""
        touched: dict[str, dict[str, File]] = {}
        for path, file in files.items():
            prefix, name = names.split(path)
            if prefix not in touched:
                touched[prefix] = dict(self.inside(prefix))
            if file:
                touched[prefix][name] = file
            else:
                touched[prefix].pop(name, None)
        folders = {
            **self.folders,
            **{prefix: pack_folder(prefix, inside) for prefix, inside in touched.items()},
        }
        after = Files({prefix: folder for prefix, folder in folders.items() if folder.names})
        after._unpacked = self._unpacked | touched
        return after

    def differing(self, other: "Files") -> list[str]:
        """The paths that only one of the two has, or that hold other bytes."""
        paths: set[str] = set()
        for prefix in self.folders.keys() | other.folders.keys():
            sides = self.folders.get(prefix), other.folders.get(prefix)
            if sides[0] != sides[1]:
                ours, theirs = (side.blobs_by_name() if side else {} for side in sides)
                paths.update(prefix + name for name, _ in ours.items() ^ theirs.items())
        return sorted(paths)


class Column:
    """One value of each file, such as its blob id, by which files can be found."""

    def __init__(self, folders: Mapping[str, Folder], part: Callable[[Folder], str]) -> None:
        self._folders, self._part, self._scans = folders, part, 0
        self._names: dict[str, list[str]] = {}

    @cached_property
    def values(self) -> list[str]:
        return "/".join(map(self._part, self._folders.values())).split("/") if self._folders else []

    def __contains__(self, value: str) -> bool:
        return any(self.paths(value))

    def paths(self, value: str) -> Iterator[str]:
        if value and self._scans < _SCANS:
            self._scans += 1
            return iter(self._scan(value))
        self._scans = _SCANS  # no scan is quicker than the dictionary, once that is made
        last, others = self._numbers
        return map(self._path, chain(others.get(value, ()), [last[value]]) if value in last else ())

    def repeated(self) -> set[str]:
        return set(self._numbers[1])

    def _scan(self, value: str) -> list[str]:
        return [
            prefix + name
            for prefix, folder in self._folders.items()
            if value in self._part(folder)
            for name, each in zip(folder.names.split("/"), self._part(folder).split("/"), strict=True)
            if each == value
        ]

    @cached_property
    def _numbers(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        """The last file with each value, and the others. Few values repeat, so this is made with hardly a loop."""
        last = dict(zip(self.values, count()))
        others: dict[str, list[int]] = {}
        if len(last) < len(self.values):
            for number in compress(count(), map(ne, map(last.get, self.values), count())):
                others.setdefault(self.values[number], []).append(number)
        return last, others

    def _path(self, number: int) -> str:
        prefixes, starts = self._starts
        prefix = prefixes[position := bisect(starts, number) - 1]
        if prefix not in self._names:
            self._names[prefix] = self._folders[prefix].names.split("/")
        return prefix + self._names[prefix][number - starts[position]]

    @cached_property
    def _starts(self) -> tuple[list[str], list[int]]:
        """The prefixes, and the number of each one's first file."""
        return list(self._folders), [0, *accumulate(folder.size for folder in self._folders.values())]
