"""The catalog: an SQLite database of a store's files at one moment, with what was parsed from each note.

A catalog is held in memory and never changes, so no other process can alter it under a command. A change makes
a new one from a copy. Paths are stored as bytes, since a file's name need not be valid text.
"""

import os
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from burr_md.store.layout import names
from burr_md.store.notes.facts import Facts, Parsed, claimed_id, kind_of_note, title_of_note
from burr_md.store.notes.opening import parse_note

VERSION = 1  # raise this whenever the tables change, or the same bytes would give other facts

_FACTS = ", ".join(f'"{name}"' for name in Facts._fields)
_SCHEMA = f"""
    -- The four columns before the facts are NULL for a file that is not a note.
    CREATE TABLE files (path UNIQUE, folder, blob, claimed_id, note_kind, folded_title, folded_heading, {_FACTS});
    CREATE INDEX files_by_folder ON files (folder, claimed_id, archived);
    CREATE INDEX files_by_blob ON files (blob);
    CREATE INDEX files_by_id ON files (claimed_id);
    CREATE INDEX converted_files ON files (replaces) WHERE replaces != '';
    CREATE INDEX skipped_files ON files (skipped) WHERE skipped != '';
    -- These go by content, so a move leaves them alone.
    CREATE TABLE links (blob, position, line, kind, target, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    CREATE TABLE tags (blob, position, tag, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    CREATE TABLE fields (blob, position, key, value, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    CREATE TABLE folders (path, names, stamps, subfolders, stamp);
    CREATE TABLE summary AS SELECT '0' AS digest;
"""


class File(NamedTuple):
    path: str
    blob: str
    claimed_id: str | None  # None unless it is a note
    facts: Facts


class Catalog:
    def __init__(self, source: sqlite3.Connection | None = None) -> None:
        """A copy of `source`, or an empty catalog."""
        self.db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self.db.close)
        if source:
            source.backup(self.db)
        # Deleted rows are overwritten, so that a purged title does not linger in the saved file.
        self.db.executescript(
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;" + ("" if source else _SCHEMA)
        )

    @cached_property
    def digest(self) -> int:
        """Equal for two catalogs exactly when they have the same bytes at the same paths."""
        return int(self.rows("SELECT digest FROM summary")[0][0])

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def files(self, condition: str, *values: object) -> Iterator[File]:
        query = f"SELECT path, blob, claimed_id, {_FACTS} FROM files WHERE {condition}"
        for path, blob, note_id, *plain, archived, pinned, body, learned, faulty in self.rows(query, *values):
            flags = (
                None if archived is None else archived == 1,
                pinned == 1,
                body == 1,
                learned == 1,
                faulty == 1,
            )
            yield File(os.fsdecode(path), blob, note_id, Facts._make((*plain, *flags)))

    def file(self, path: str) -> File | None:
        return next(self.files("path = ?", os.fsencode(path)), None)

    def blobs_in(self, folder: str) -> dict[str, str]:
        rows = self.rows("SELECT path, blob FROM files WHERE folder = ?", os.fsencode(folder))
        return {os.fsdecode(path): blob for path, blob in rows}

    def replaced(self) -> set[str]:
        """The names of the burr-memory files that notes were converted from."""
        return {name for (name,) in self.rows("SELECT replaces FROM files WHERE replaces != ''")}

    def changed(
        self, blobs: Iterable[tuple[str, str | None]], read: Callable[[str, str], bytes]
    ) -> "Catalog":
        """This catalog with some paths given a new blob id or, by None, removed. Only new content is `read`."""
        after, digest, dropped = Catalog(self.db), self.digest, []
        for path, blob in blobs:
            if old := after.rows("SELECT blob FROM files WHERE path = ?", os.fsencode(path)):
                after.rows("DELETE FROM files WHERE path = ?", os.fsencode(path))
                digest ^= _digest(path, old[0][0])
                dropped.append(old[0])
            if blob:
                after._add(path, blob, self._parsed(path, blob, read) if names.is_note_name(path) else None)
                digest ^= _digest(path, blob)
        for table in ("links", "tags", "fields"):
            unused = "blob = ?1 AND NOT EXISTS (SELECT 1 FROM files WHERE blob = ?1)"
            after.db.executemany(f"DELETE FROM {table} WHERE {unused}", dropped)
        after.rows("UPDATE summary SET digest = ?", str(digest))
        after.db.commit()
        return after

    def _parsed(self, path: str, blob: str, read: Callable[[str, str], bytes]) -> Parsed:
        twin = next(self.files("blob = ? AND claimed_id NOT NULL LIMIT 1", blob), None)
        return Parsed(twin.facts) if twin else parse_note(read(path, blob))

    def _add(self, path: str, blob: str, parsed: Parsed | None) -> None:
        facts, links, tags, fields = parsed or Parsed(Facts())
        note: tuple[str | None, ...] = (None,) * 4
        if parsed and not facts.skipped:
            titles = map(names.comparable, (title_of_note(path, facts), facts.heading))
            note = (claimed_id(path, facts), kind_of_note(path, facts), *titles)
        self._insert("files", os.fsencode(path), os.fsencode(names.folder_of(path)), blob, *note, *facts)
        for table, rows in (("links", links), ("tags", zip(tags)), ("fields", fields)):
            for position, row in enumerate(rows):
                self._insert(table, blob, position, *row)

    def _insert(self, table: str, *values: object) -> None:
        self.db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})", values)


def _digest(path: str, blob: str) -> int:
    """The whole digest is an XOR of these, so that a change needs only its own paths hashed."""
    return int(names.blob_id(f"{blob}{path}".encode("utf-8", "surrogateescape")), 16)
