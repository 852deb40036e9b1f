"""The notes and attachments whose title, alias or path has some typed words, best first."""

import json
import os
from collections.abc import Iterator
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from burr_md.store.layout import names
from burr_md.store.notes.schema import ALIAS_KEYS, aliases_in
from burr_md.store.read.catalog import Catalog
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note

_TITLES = "SELECT title, path FROM files WHERE title NOT NULL"


class Named(NamedTuple):
    note: Note
    name: str  # its title, or the alias that matched


def notes_matching(snapshot: Snapshot, typed: str, limit: int) -> Iterator[Named]:
    phrase = names.searchable(typed)
    rows = every = _names(snapshot.catalog)
    for word in phrase.split():
        rows = [row for row in rows if word in row[0]]
    if "/" in phrase:  # it may be part of a title, or of a path
        rows = [*(row for row in every if not row[2] and f"/{phrase}" in names.searchable(row[1])), *rows]
    for _, path, alias in nsmallest(limit, rows, key=lambda row: not row[0].startswith(phrase)):
        if note := snapshot.tree.at(path):
            yield Named(note, alias or note.title)


def attachments_matching(snapshot: Snapshot, typed: str, limit: int) -> list[str]:
    paths = (file.path for file in snapshot.catalog.files("claimed_id IS NULL"))
    wanted = names.searchable(names.base_name(typed))
    return [
        p for p in paths if names.is_attachment_name(p) and wanted in names.searchable(names.base_name(p))
    ][:limit]


@lru_cache(maxsize=2)
def _names(catalog: Catalog) -> list[tuple[str, str, str]]:
    """What is looked in, the note's path, and the alias if it is one. The shortest come first."""
    rows = [
        (f"{title} {_stem(path)}", path, "")
        for title, path in ((title, os.fsdecode(path)) for title, path in catalog.rows(_TITLES))
    ]
    for value, path in catalog.rows(
        f"SELECT value, path FROM fields JOIN files USING (blob) WHERE key IN {ALIAS_KEYS}"
    ):
        rows += [
            (names.searchable(alias), os.fsdecode(path), alias) for alias in aliases_in(json.loads(value))
        ]
    return sorted(rows, key=lambda row: len(row[0]))


def _stem(path: str) -> str:
    return names.without_id(names.without_extension(names.base_name(path))).lower()
