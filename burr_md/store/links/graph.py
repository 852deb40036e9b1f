"""The links of a snapshot, from its catalog: those of one note, those that lead to one, or all."""

import json
import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from burr_md.store.layout import names
from burr_md.store.links.resolve import Resolver, Target
from burr_md.store.notes.addresses import Address, address_of
from burr_md.store.read.properties import aliases_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note


class Row(NamedTuple):
    source: str  # the path of the note that has the link
    line: int
    typed: str
    address: Address


def links_where(snapshot: Snapshot, condition: str = "1", *values: object) -> Iterator[Row]:
    query = f"""SELECT path, line, links.kind, target FROM links JOIN files USING (blob)
        WHERE claimed_id NOT NULL AND {condition} ORDER BY path, position"""
    for path, line, kind, target in snapshot.catalog.rows(query, *values):
        if address := address_of(kind, target):
            yield Row(os.fsdecode(path), line, target, address)


def links_from(snapshot: Snapshot, path: str) -> Iterator[Row]:
    return links_where(snapshot, "path = ?", os.fsencode(path))


def links_naming(snapshot: Snapshot, file_names: Iterable[str]) -> Iterator[Row]:
    """The links that end with one of these names or paths. Only they can lead to a file that has one."""
    keys = json.dumps(sorted({names.name_key(name) for name in file_names}))
    return links_where(snapshot, "links.name IN (SELECT value FROM json_each(?))", keys)


def names_of(snapshot: Snapshot, note: Note) -> list[str]:
    """All that a link to a note can end with."""
    own = [note.key, note.id, note.title, *aliases_of(snapshot.catalog, note.blob)]
    return [*own, *note.folders, *([".", ".."] if note.folders else [])]


def links_to(
    resolver: Resolver, notes: Collection[Note], files: Collection[str] = ()
) -> Iterator[tuple[Row, Target]]:
    """The links that lead to any of some notes or other files, from a note that is not among them."""
    snapshot, sources = resolver.snapshot, {note.path for note in notes}
    for row in links_naming(
        snapshot, [*files, *(name for note in notes for name in names_of(snapshot, note))]
    ):
        target = None if row.source in sources else resolver.resolve(row.source, row.address)
        if target and (target.path in files or resolver.note_of(target) in notes):
            yield row, target


def linked_notes(resolver: Resolver) -> set[Note]:
    """The notes that another note links to."""
    targets = (
        (row.source, resolver.resolve(row.source, row.address)) for row in links_where(resolver.snapshot)
    )
    notes = ((source, resolver.note_of(target)) for source, target in targets if target)
    return {note for source, note in notes if note and note.path != source}
