"""The files that lie directly in one folder, packed into a few strings that are quick to save, load and search."""

import marshal
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from burr_md.store.notes.facts import Facts, claimed_id
from burr_md.store.notes.names import comparable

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
    """Each string has a part for each file. Line ends stand between the titles, and `/` between the others."""

    names: str
    blobs: str
    ids: str  # the id that a note claims; empty for any other file
    titles: str  # in their comparable form
    marks: dict[Mark, list[str]]
    facts: bytes

    @property
    def size(self) -> int:
        return self.names.count("/") + 1

    def blobs_by_name(self) -> dict[str, str]:
        return dict(zip(self.names.split("/"), self.blobs.split("/"), strict=True))

    def unpacked(self) -> dict[str, File]:
        rows = zip(self.names.split("/"), self.blobs.split("/"), marshal.loads(self.facts), strict=True)
        new = tuple.__new__  # several times quicker than calling the classes
        return {name: new(File, (blob, facts and new(Facts, facts))) for name, blob, facts in rows}


def pack_folder(prefix: str, files: Mapping[str, File]) -> Folder:
    read = {name: facts for name, (_, facts) in files.items() if facts}
    notes = {name: facts for name, facts in read.items() if not facts.skipped}
    marks = {mark: [name for name, facts in read.items() if has(facts)] for mark, has in _MARKS.items()}
    return Folder(
        names="/".join(files),
        blobs="/".join(file.blob for file in files.values()),
        ids="/".join(claimed_id(prefix + name, notes[name]) if name in notes else "" for name in files),
        titles="\n".join(comparable(notes[name].title) if name in notes else "" for name in files),
        marks={mark: marked for mark, marked in marks.items() if marked},
        facts=marshal.dumps([facts and tuple(facts) for _, facts in files.values()]),
    )
