"""Keeping a catalog up to date with the files, and saving it so that the next command reads only what changed."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store.layout import disk, names
from burr_md.store.read.catalog import VERSION, Catalog
from burr_md.store.read.scan import NO_STAMP, Folder, Scan
from burr_md.store.read.snapshot import Snapshot

_LOOK_AGAIN = -1  # a stamp that no folder has


class Reader:
    """`previous` is the snapshot before the latest difference that a look found."""

    def __init__(self, root: Path, cache: Path | None) -> None:
        """With no `cache` folder, the catalog is neither loaded nor saved."""
        self._root, self._file = root, cache and cache / "catalog.sqlite"
        self._snapshot, self._is_saved = Snapshot(self._load(), self._read), True
        rows, text = self._snapshot.catalog.rows("SELECT * FROM folders"), os.fsdecode
        self._folders = {
            text(path): Folder(text(files), a, text(below), b) for path, files, a, below, b in rows
        }
        self._just_read: dict[str, bytes] = {}
        self.previous: Snapshot | None = None

    def look(self) -> Snapshot:
        """The store as it is on disk now."""
        device = disk.device_timing_folders(self._file.parent) if self._file else None
        scan = Scan(self._root, names.FOLDERS, [names.CONFIG], self._folders, device)
        changes = self._changes(scan)
        if first := next(changes, None):
            changed = self._snapshot.after(chain([first], changes), self._read)
            self.previous, self._snapshot = self._snapshot, changed
        self._is_saved &= not first and scan.folders == self._folders
        self._folders, self._snapshot.untracked = scan.folders, scan.untracked
        return self._snapshot

    def accept(self, after: Snapshot, paths: Iterable[str]) -> None:
        """Take over the snapshot that a change to these paths has led to."""
        for path in set(map(names.folder_of, paths)):
            self._folders[path] = self._folders.get(path, Folder())._replace(stamp=_LOOK_AGAIN)
        self._snapshot, self._is_saved = after.read_by(self._read), False

    def save(self) -> None:
        """The file is replaced whole, so any process may save at any time, and none waits for another."""
        if self._file and not self._is_saved:
            db, raw = self._snapshot.catalog.db, os.fsencode
            rows = (
                (raw(p), raw(f.names), f.stamps, raw(f.subfolders), f.stamp) for p, f in self._folders.items()
            )
            with db:
                db.execute("DELETE FROM folders")
                db.executemany("INSERT INTO folders VALUES (?, ?, ?, ?, ?)", rows)
            with (
                suppress(OSError, sqlite3.Error),
                disk.checksummed(self._file, VERSION) as draft,
                closing(sqlite3.connect(draft)) as target,
            ):
                target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                db.backup(target)
        self._is_saved, self.previous = True, None

    def _load(self) -> Catalog:
        """SQLite notices only some damage, so the file carries a checksum. Without a good one it starts empty."""
        with suppress(OSError, sqlite3.Error):
            if self._file and disk.has_checksum(self._file, VERSION):
                with closing(sqlite3.connect(f"{self._file.as_uri()}?immutable=1", uri=True)) as source:
                    return Catalog(source)
        return Catalog()

    def _changes(self, scan: Scan) -> Iterator[tuple[str, str | None]]:
        """Each path whose content is not what the catalog says, with its blob id, or None if it has gone."""
        doubtful: dict[str, str | None] = {}
        for path in scan.folders.keys() | self._folders.keys():
            now, known = scan.folders.get(path, Folder()), self._folders.get(path, Folder())
            if now is known or (now == known and NO_STAMP not in now.files(path).values()):
                continue
            stamps, old_stamps = now.files(path), known.files(path)
            blobs = self._snapshot.catalog.blobs_in(path)
            yield from ((file, None) for file in blobs.keys() - stamps.keys())
            for file, stamp in stamps.items():
                if stamp == NO_STAMP or stamp != old_stamps.get(file) or file not in blobs:
                    doubtful[file] = blobs.get(file)
        for file in track("Reading notes", sorted(doubtful)):
            if (blob := self._read_new(file, scan)) != doubtful[file]:
                yield file, blob

    def _read_new(self, path: str, scan: Scan) -> str | None:
        try:
            data = disk.read_file(f"{self._root}/{path}")
        except OSError as error:
            scan.note_unreadable(path, error)
            folder = names.folder_of(path)
            scan.folders[folder] = scan.folders[folder]._replace(stamp=_LOOK_AGAIN)
            return None
        # The notes that changed last are being edited. With their bytes at hand, one more save restarts no command.
        blob = names.blob_id(data)
        if len(data) <= disk.NOTE_LIMIT:
            self._just_read = dict([*self._just_read.items(), (blob, data)][-16:])
        return blob

    def _read(self, path: str, blob: str) -> bytes:
        if (data := self._just_read.get(blob)) is None:
            data = disk.read_if_present(f"{self._root}/{path}")
            if data is None or names.blob_id(data) != blob:
                raise StaleError(path)
        return data
