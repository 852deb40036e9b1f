"""A store's files with their facts, packed by folder.

A command seldom needs more than a few folders, and a change touches few. The others are never unpacked, and are shared
between one snapshot and the next.
"""

import marshal
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, compress, count, repeat
from operator import ne
from typing import Literal, NamedTuple

from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, claimed_id, read_facts

# What is rare in a note, and asked about all over a store.
Mark = Literal["archived", "pinned", "links", "replaces", "untitled", "unidentified", "skipped"]
_MARKS: dict[Mark, Callable[[Facts], object]] = {
    "archived": lambda facts: facts.archived,
    "pinned": lambda facts: facts.pinned,
    "links": lambda facts: facts.links,
    "replaces": lambda facts: facts.replaces,
    "untitled": lambda facts: not (facts.title or facts.skipped),
    "unidentified": lambda facts: not (facts.id or facts.skipped),
    "skipped": lambda facts: facts.skipped,
}


class File(NamedTuple):
    blob: str
    facts: Facts | None  # only if it has a note's name


class Folder(NamedTuple):
    """The files that lie directly in one folder. Each text has a part for each file, with line ends or `/` between."""

    names: str
    blobs: str
    ids: str  # the id that a note claims; empty for any other file
    titles: str  # in their comparable form
    marks: dict[Mark, list[str]]
    facts: bytes


class Files(Mapping[str, str]):
    """Each path's blob id. `folders` goes by the prefix of its files' paths, such as `cards/`, and has no empty one."""

    def __init__(self, folders: Mapping[str, Folder]) -> None:
        self.folders = folders
        self._unpacked: dict[str, dict[str, File]] = {}

    def __getitem__(self, path: str) -> str:
        if (file := self.at(path)) is None:
            raise KeyError(path)
        return file.blob

    def __iter__(self) -> Iterator[str]:
        return (prefix + name for prefix, folder in self.folders.items() for name in folder.names.split("/"))

    def __len__(self) -> int:
        return sum(map(self.count_in, self.folders))

    def __bool__(self) -> bool:
        return bool(self.folders)

    @cached_property
    def blobs(self) -> dict[str, str]:
        """The same as a dictionary, which is much quicker to go through."""
        return {
            prefix + name: blob for prefix in self.folders for name, blob in self._blobs_in(prefix).items()
        }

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
            self._unpacked[prefix] = _unpack(folder)
        return self._unpacked[prefix]

    def count_in(self, prefix: str) -> int:
        folder = self.folders.get(prefix)
        return folder.names.count("/") + 1 if folder else 0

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

    def holding(self, blob: str) -> list[str]:
        return self._by_blob.paths(blob)

    def claiming(self, note_id: str) -> list[str]:
        """The notes that claim an id; for the empty one, the files that are no notes."""
        return self._by_id.paths(note_id)

    def claimed(self) -> Iterable[str]:
        return self._by_id.last.keys()

    def contested(self) -> Iterable[str]:
        """The ids that several notes claim."""
        return self._by_id.others.keys() - {""}

    def file_for(self, path: str, blob: str, read: Callable[[], bytes]) -> File:
        """A file that is to lie at `path`. It is read and parsed only if no note here has the same bytes."""
        if not names.is_note_name(path):
            return File(blob, None)
        known = (file for file in map(self.at, self.holding(blob)) if file and file.facts)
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
        folders = {**self.folders, **{prefix: _pack(prefix, inside) for prefix, inside in touched.items()}}
        after = Files({prefix: folder for prefix, folder in folders.items() if folder.names})
        after._unpacked = self._unpacked | touched
        return after

    def differing(self, other: "Files") -> list[str]:
        """The paths that only one of the two has, or that hold other bytes."""
        paths: set[str] = set()
        for prefix in self.folders.keys() | other.folders.keys():
            if self.folders.get(prefix) != other.folders.get(prefix):
                unlike = self._blobs_in(prefix).items() ^ other._blobs_in(prefix).items()
                paths.update(prefix + name for name, _ in unlike)
        return sorted(paths)

    def _blobs_in(self, prefix: str) -> dict[str, str]:
        folder = self.folders.get(prefix)
        return dict(zip(folder.names.split("/"), folder.blobs.split("/"), strict=True)) if folder else {}

    @cached_property
    def _by_blob(self) -> "_Reverse":
        return _Reverse(_column(folder.blobs for folder in self.folders.values()), *self._places)

    @cached_property
    def _by_id(self) -> "_Reverse":
        return _Reverse(_column(folder.ids for folder in self.folders.values()), *self._places)

    @cached_property
    def _places(self) -> tuple[list[str], list[str]]:
        """Each file's prefix and name. Joining them all into paths would take longer than the rest."""
        prefixes = chain.from_iterable(map(repeat, self.folders, map(self.count_in, self.folders)))
        return list(prefixes), _column(folder.names for folder in self.folders.values())


class _Reverse:
    """From a value to the files that have it. Few values repeat, so nearly all of this is made with no loop."""

    def __init__(self, values: list[str], prefixes: list[str], names: list[str]) -> None:
        self._prefixes, self._names = prefixes, names
        self.last = dict(zip(values, count()))
        self.others: dict[str, list[int]] = {}
        if len(self.last) < len(values):
            for number in compress(count(), map(ne, map(self.last.get, values), count())):
                self.others.setdefault(values[number], []).append(number)

    def paths(self, value: str) -> list[str]:
        numbers = (*self.others.get(value, ()), self.last[value]) if value in self.last else ()
        return [self._prefixes[number] + self._names[number] for number in numbers]


def _column(texts: Iterable[str]) -> list[str]:
    parts = list(texts)
    return "/".join(parts).split("/") if parts else []


def _pack(prefix: str, files: Mapping[str, File]) -> Folder:
    read = {name: facts for name, (_, facts) in files.items() if facts}
    notes = {name: facts for name, facts in read.items() if not facts.skipped}
    marks = {mark: [name for name, facts in read.items() if has(facts)] for mark, has in _MARKS.items()}
    return Folder(
        names="/".join(files),
        blobs="/".join(file.blob for file in files.values()),
        ids="/".join(claimed_id(prefix + name, notes[name]) if name in notes else "" for name in files),
        titles="\n".join(names.comparable(notes[name].title) if name in notes else "" for name in files),
        marks={mark: marked for mark, marked in marks.items() if marked},
        facts=marshal.dumps([facts and tuple(facts) for _, facts in files.values()]),
    )


def _unpack(folder: Folder) -> dict[str, File]:
    rows: Iterable[tuple[str, str, tuple[object, ...] | None]] = zip(
        folder.names.split("/"), folder.blobs.split("/"), marshal.loads(folder.facts), strict=True
    )
    new = tuple.__new__  # several times quicker than calling the classes
    return {name: new(File, (blob, facts and new(Facts, facts))) for name, blob, facts in rows}
