"""The catalog: an SQLite database of a store's files at one moment, with what was parsed from each note.

A catalog never changes: a change makes a new one from a copy. Paths are bytes, since a name need not be valid text.
"""

import marshal
import os
import sqlite3
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from burr_md.store.layout import names
from burr_md.store.notes.facts import Facts, Parsed, claimed_id, kind_of_note, title_of_note
from burr_md.store.notes.opening import parse_notes

# Raise this whenever the tables or the page size change, or the same files would give other facts or another nesting.
VERSION = 10

_SCHEMA = """
    PRAGMA page_size = 16384;  -- a catalog is copied page by page
    CREATE TABLE folder_ids (id INTEGER PRIMARY KEY, path UNIQUE);  -- of the folders that have files
    -- `folder` is an id and `name` a `name_key`.
    -- The columns from `claimed_id` to `archived` are NULL for a file that is not a note.
    CREATE TABLE files (
        path UNIQUE, folder INTEGER, name, blob, facts, is_marked, claimed_id, kind, title, heading, archived);
    CREATE INDEX files_by_folder ON files (folder, claimed_id, archived);
    CREATE INDEX files_by_name ON files (name);
    CREATE INDEX files_by_blob ON files (blob);
    CREATE INDEX files_by_id ON files (claimed_id);
    CREATE INDEX marked_files ON files (is_marked) WHERE is_marked;
    CREATE INDEX archived_files ON files (archived) WHERE archived;
    CREATE TABLE shared_ids (id PRIMARY KEY) WITHOUT ROWID;  -- those that several files claim
    CREATE TRIGGER sharing BEFORE INSERT ON files WHEN EXISTS (SELECT 1 FROM files WHERE claimed_id = new.claimed_id)
        BEGIN INSERT OR IGNORE INTO shared_ids VALUES (new.claimed_id); END;
    -- These go by content, so a move leaves them alone.
    CREATE TABLE links (blob, position, line, kind, target, name, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    CREATE INDEX links_by_name ON links (name);
    CREATE TABLE tags (blob, position, tag, typed, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    CREATE TABLE fields (blob, position, key, typed, value, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    CREATE TABLE tasks (blob, position, line, text, PRIMARY KEY (blob, position)) WITHOUT ROWID;
    -- Only a saved catalog has the last two: the scan's folders, and the nesting.
    CREATE TABLE summary AS SELECT '0' AS digest, NULL AS folders, NULL AS nesting;
"""
IN_FOLDER = "folder = (SELECT id FROM folder_ids WHERE path = ?)"
_CONTENT_TABLES = Parsed._fields[1:]

# Given a path and its blob id, this returns the bytes, or raises StaleError if they are no longer there.
Source = Callable[[str, str], bytes]


class File(NamedTuple):
    path: str
    blob: str
    claimed_id: str | None  # None unless it is a note
    facts: Facts


class Catalog:
    """Two catalogs have the same `digest` exactly when they have the same bytes at the same paths."""

    def __init__(self, in_place: bool, uri: str | None = None) -> None:
        """The saved catalog at `uri`, or an empty one in memory."""
        self.db = sqlite3.connect(uri or ":memory:", uri=True, check_same_thread=False)
        weakref.finalize(self, self.db.close)
        # Deleted rows are overwritten, so that a purged title does not linger in the saved file.
        self.db.executescript(f"PRAGMA secure_delete = ON; PRAGMA temp_store = 2; {'' if uri else _SCHEMA}")
        self.in_place, self.digest = in_place, int(self.rows("SELECT digest FROM summary")[0][0])
        self._known: Mapping[str, Parsed] = {}

    @contextmanager
    def knowing(self, parsed: Mapping[str, Parsed]) -> Iterator["Catalog"]:
        """Within the block, `changed` does not parse again what its caller has parsed, given by blob id."""
        self._known = parsed
        try:
            yield self
        finally:
            self._known = {}

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def files(self, condition: str, *values: object) -> Iterator[File]:
        rows = self.rows(f"SELECT path, blob, claimed_id, facts FROM files WHERE {condition}", *values)
        return (File(os.fsdecode(row[0]), row[1], row[2], Facts._make(marshal.loads(row[3]))) for row in rows)

    def file(self, path: str) -> File | None:
        return next(self.files("path = ?", os.fsencode(path)), None)

    def replaced(self) -> set[str]:
        """The names of the burr-memory files that notes were converted from."""
        return {file.facts.replaces for file in self.files("is_marked")} - {""}

    def changed(self, blobs: Iterable[tuple[str, str | None]], read: Source) -> "Catalog":
        """This catalog with some paths given a new blob id or, by None, removed. Only new content is `read`."""
        self.db.backup((after := Catalog(self.in_place)).db)
        after.digest, dropped, left, waiting = self.digest, [], set(), deque[tuple[str, str]]()

        def new_contents() -> Iterator[bytes]:
            for path, blob in blobs:
                if old := after.file(path):
                    after.rows("DELETE FROM files WHERE path = ?", os.fsencode(path))
                    after.digest ^= names.digest_of(path, old.blob)
                    dropped.append([old.blob])
                    left.add(os.fsencode(names.folder_of(path)))
                if not blob:
                    continue
                if not names.is_note_name(path):
                    after._add(path, blob, None)
                elif parsed := self._parsed_already(blob):
                    after._add(path, blob, parsed)
                else:
                    waiting.append((path, blob))
                    yield read(path, blob)

        for parsed in parse_notes(new_contents()):
            after._add(*waiting.popleft(), parsed)
        for table in _CONTENT_TABLES:
            unused = "blob = ?1 AND NOT EXISTS (SELECT 1 FROM files WHERE blob = ?1)"
            after.db.executemany(f"DELETE FROM {table} WHERE {unused}", dropped)
        empty = "path = ? AND NOT EXISTS (SELECT 1 FROM files WHERE folder = id)"
        after.db.executemany(f"DELETE FROM folder_ids WHERE {empty}", zip(left))
        after.rows("DELETE FROM shared_ids WHERE (SELECT count(*) FROM files WHERE claimed_id = id) < 2")
        after.rows("UPDATE summary SET digest = ?, folders = NULL, nesting = NULL", str(after.digest))
        after.db.commit()
        return after

    def save(self, file: Path, folders: bytes, nesting: bytes) -> None:
        with closing(sqlite3.connect(file)) as db, db:
            db.executescript("PRAGMA journal_mode = 0; PRAGMA synchronous = 0; PRAGMA secure_delete = 1")
            # The pages only pass through, and filling a cache doubles the time.
            db.execute("PRAGMA cache_size = 8")
            self.db.backup(db)
            db.execute("UPDATE summary SET folders = ?, nesting = ?", [folders, nesting])

    def _parsed_already(self, blob: str) -> Parsed | None:
        """If another note has the same bytes, their links, tags and the like are in the tables already."""
        if blob in self._known:
            return self._known[blob]
        twin = next(self.files("blob = ? AND claimed_id NOT NULL LIMIT 1", blob), None)
        return Parsed(twin.facts) if twin else None

    def _add(self, path: str, blob: str, parsed: Parsed | None) -> None:
        self.digest ^= names.digest_of(path, blob)
        facts, *tables = parsed or Parsed(Facts())
        note: tuple[object, ...] = (None,) * 5
        if parsed and not facts.skipped:
            titles = map(names.searchable, (title_of_note(path, facts, self.in_place), facts.heading))
            note = (claimed_id(path, facts), kind_of_note(path, facts), *titles, facts.archived)
        place = (os.fsencode(path), self._folder_id(os.fsencode(names.folder_of(path))), names.name_key(path))
        self._insert("files", *place, blob, marshal.dumps(tuple(facts)), facts.is_marked, *note)
        for table, rows in zip(_CONTENT_TABLES, tables, strict=True):
            for position, row in enumerate(rows):
                self._insert(table, blob, position, *row)

    def _folder_id(self, path: bytes) -> int | None:
        known = self.db.execute("SELECT id FROM folder_ids WHERE path = ?", [path]).fetchone()
        return (
            known[0]
            if known
            else self.db.execute("INSERT INTO folder_ids (path) VALUES (?)", [path]).lastrowid
        )

    def _insert(self, table: str, *values: object) -> None:
        self.db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})", values)
