"""Keeping a catalog up to date with the files, and saving it so that the next command reads only what changed."""

import marshal
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store.layout import disk, names, seals
from burr_md.store.layout.roots import Roots
from burr_md.store.layout.stamps import stamp_of
from burr_md.store.read.catalog import IN_FOLDER, VERSION, Catalog
from burr_md.store.read.scan import Folder, Scan
from burr_md.store.read.snapshot import Snapshot


class Reader:
    """`previous` is the snapshot before the latest difference that a look found."""

    def __init__(self, roots: Roots, cache: Path | None) -> None:
        """With no `cache` folder, the catalog is neither loaded nor saved."""
        self._roots, self._file = roots, cache and cache / "catalog.sqlite"
        self._version, self._just_read = f"{VERSION} {roots.cards}", dict[str, bytes]()
        self._load()

    def _load(self) -> None:
        """SQLite notices only some damage, so the file carries a checksum. Without a good one it starts empty."""
        self._opened: Catalog | None = None
        self._stamp = stamp_of(self._file)
        with suppress(OSError, sqlite3.Error):
            if self._file and seals.has_checksum(self._file, self._version):
                self._opened = Catalog(self._roots.in_place, f"{self._file.as_uri()}?immutable=1")
        self._snapshot = Snapshot(self._opened or Catalog(self._roots.in_place), self._roots, self._read)
        ((saved,),) = self._snapshot.catalog.rows("SELECT folders FROM summary")
        self._folders = (
            {path: Folder._make(each) for path, each in marshal.loads(saved).items()} if saved else {}
        )
        self._is_saved = True
        self.previous: Snapshot | None = None

    def look(self) -> Snapshot:
        """The store as it is on disk now."""
        if self._opened is self._snapshot.catalog and stamp_of(self._file) != self._stamp:
            self._load()  # the file is read on demand, and may have been damaged since it was checked
        scan = self._scan(seals.device_with_reliable_folder_times(self._file.parent) if self._file else None)
        self._take_in(self._changes(scan))
        self._is_saved &= scan.folders == self._folders
        self._folders, self._snapshot.untracked = scan.folders, scan.untracked
        return self._snapshot

    def folders(self) -> list[str]:
        """Those that the latest look went through."""
        return [path for path in self._folders if names.kind_of(path)]

    def accept(self, after: Snapshot, paths: Iterable[str]) -> None:
        """Take over the snapshot that a change to these paths has led to."""
        for path in set(map(names.folder_of, paths)):
            self._folders[path] = self._folders.get(path, Folder()).outdated()
        self._snapshot, self._is_saved = after.read_by(self._read), False

    def save(self) -> None:
        """The file is replaced whole, so any process may save at any time, and none waits for another."""
        if self._file and not self._is_saved:
            folders = marshal.dumps({path: tuple(folder) for path, folder in self._folders.items()})
            with suppress(OSError, sqlite3.Error), seals.checksummed(self._file, self._version) as draft:
                self._snapshot.catalog.save(draft, folders, self._snapshot.tree.nesting.to_bytes())
        self._is_saved, self.previous = True, None

    def _scan(self, device: int | None) -> Scan:
        return Scan(self._roots, self._folders, device).run(names.FOLDERS, [names.CONFIG])

    def _is_wanted(self, path: str) -> bool:
        """`InPlaceReader` takes in an attachment only once a note links to it."""
        return True

    def _take_in(self, changes: Iterator[tuple[str, str | None]]) -> None:
        """The changes are drawn one by one, so that each file is parsed while its bytes are still at hand."""
        if first := next(changes, None):
            changed = self._snapshot.after(chain([first], changes), self._read)
            self.previous, self._snapshot, self._is_saved = self._snapshot, changed, False

    def _changes(self, scan: Scan) -> Iterator[tuple[str, str | None]]:
        """Each path whose content is not what the catalog says, with its blob id, or None if it has gone."""
        old_blobs: dict[str, str | None] = {}  # of the files that must be read
        empty = Folder()
        for path in scan.folders.keys() | self._folders.keys():
            if (now := scan.folders.get(path, empty)) is not (known := self._folders.get(path, empty)):
                stamps, old_stamps = now.files(path), known.files(path)
                query = f"SELECT path, blob FROM files WHERE {IN_FOLDER}"
                rows = self._snapshot.catalog.rows(query, os.fsencode(path))
                blobs = {os.fsdecode(file): blob for file, blob in rows}
                yield from ((file, None) for file in blobs.keys() - stamps.keys())
                old_blobs |= {file: None for file in stamps.keys() - blobs.keys() if self._is_wanted(file)}
                changed = (file for file, new in stamps.items() if not new or new != old_stamps.get(file))
                old_blobs |= {file: blobs[file] for file in changed if file in blobs}
        for file in track("Reading notes", sorted(old_blobs)):
            if (blob := self._read_new(file, scan)) != old_blobs[file]:
                yield file, blob

    def _read_new(self, path: str, scan: Scan) -> str | None:
        try:
            blob = names.blob_id(data := disk.read_file(self._roots.locate(path)))
        except OSError as error:
            scan.mark_unreadable(path, error)
            return None
        # A file that has changed may be open in an editor. With its bytes kept, another save restarts no command.
        if len(data) <= disk.NOTE_LIMIT:
            self._just_read = dict([*self._just_read.items(), (blob, data)][-16:])
        return blob

    def _read(self, path: str, blob: str) -> bytes:
        data = self._just_read.get(blob) or disk.read_if_present(self._roots.locate(path))
        if data is None or names.blob_id(data) != blob:
            raise StaleError(path)
        return data
