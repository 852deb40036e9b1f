"""The catalog: a cache of each file's stats, blob id and facts, so that only what changed is read."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.catalog_file import NOTHING, CatalogFile, Contents
from burr_md.store.files import Files
from burr_md.store.folder import File
from burr_md.store.listing import EMPTY, UNSETTLED, Lister, Listing, loose_in, pack
from burr_md.store.notes import names
from burr_md.store.snapshot import Snapshot, blob_id

# The files that changed last are those that are being edited. With their bytes at hand, a command need not start
# over at every save.
_KEPT_IN_MEMORY = 16


class Catalog:
    """`previous` is the snapshot before the latest difference that it found on disk."""

    def __init__(self, root: Path, cache: Path | None) -> None:
        """`cache` is a folder to be trusted, or None to keep the catalog in memory only."""
        self._root = root
        self._cache = cache
        self._file = CatalogFile(cache) if cache else None
        self.listing, folders, shape, digest = self._file.load() if self._file else NOTHING
        self._snapshot = Snapshot(Files(folders), digest, self._read, shape)
        self._unsaved = False
        self._just_read: dict[str, bytes] = {}
        self.previous: Snapshot | None = None

    def lister(self) -> Lister:
        device = disk.device_timing_folders(self._cache) if self._cache else None
        return Lister(self._root, self.listing, device)

    def look(self, listing: Listing) -> Snapshot:
        """Compare the disk with what is known, and read whatever differs."""
        known, loose = self.listing, loose_in(listing)
        relisted = (prefix for prefix, now in listing.items() if now is not known.get(prefix))
        differing = [p for p in relisted if listing[p] != known.get(p) or not listing[p].is_settled]
        if prefixes := [*differing, *known.keys() - listing.keys()]:
            self._catch_up(listing, prefixes, loose)
        self._snapshot.loose = loose
        return self._snapshot

    def foresee(
        self, blobs: Mapping[str, str | None], contents: Mapping[str, bytes], moves: Mapping[str, str]
    ) -> Snapshot:
        """The snapshot that a plan will lead to, given its paths' blob ids, its new bytes and its moves."""
        before, sources = self._snapshot, {target: source for source, target in moves.items()}

        def read(path: str, blob: str) -> bytes:
            return contents[blob] if blob in contents else self._read(path, blob)

        files = {
            path: before.files.file_for(path, blob, partial(read, sources.get(path, path), blob))
            if blob
            else None
            for path, blob in blobs.items()
        }
        after = before.after(files, read)
        after.loose = {moves.get(path, path): why for path, why in before.loose.items()}
        return after

    def accept(self, after: Snapshot, blobs: Mapping[str, str | None]) -> None:
        """Take in a foreseen snapshot that has come true. The touched files get their stamps next time."""
        self.listing = _unsettled(self.listing, blobs)
        self._snapshot, self._unsaved = after.read_by(self._read), True

    def save(self) -> None:
        self.previous, snapshot = None, self._snapshot
        if self._file and self._unsaved:
            self._file.save(
                Contents(self.listing, snapshot.files.folders, snapshot.tree.shape, snapshot.digest)
            )
        self._unsaved = False

    def _catch_up(self, listing: Listing, prefixes: list[str], loose: dict[str, str]) -> None:
        before, doubtful, unread = self._snapshot, [], []
        gone: list[str] = []
        for prefix in prefixes:
            found, known = (each.get(prefix, EMPTY).unpacked() for each in (listing, self.listing))
            doubtful += [
                prefix + name for name, stamp in found.items() if not stamp or known.get(name) != stamp
            ]
            gone += [prefix + name for name in known.keys() - found.keys()]
        files: dict[str, File | None] = {}
        for path in track("Reading notes", doubtful):
            try:
                data = disk.read_file(f"{self._root}/{path}")
            except OSError as error:
                unread.append(path)
                if not isinstance(error, FileNotFoundError):
                    loose[path] = f"it cannot be read ({error.strerror})"
                continue
            blob = blob_id(data)
            if len(data) <= disk.NOTE_LIMIT:
                self._just_read[blob] = self._just_read.pop(blob, data)
                if len(self._just_read) > _KEPT_IN_MEMORY:
                    del self._just_read[next(iter(self._just_read))]
            if blob != before.files.get(path):
                files[path] = before.files.file_for(path, blob, partial(bytes, data))
        files |= {path: None for path in (*gone, *unread) if path in before.files}
        listing = _unsettled(listing, unread)
        self._unsaved = self._unsaved or bool(files) or listing != self.listing
        self.listing = listing
        if files:
            self.previous, self._snapshot = before, before.after(files, self._read)

    def _read(self, path: str, blob: str) -> bytes:
        if blob in self._just_read:
            return self._just_read[blob]
        data = disk.read_if_present(f"{self._root}/{path}")
        if data is None or blob_id(data) != blob:
            raise StaleError(path)
        return data


def _unsettled(listing: Listing, paths: Iterable[str]) -> Listing:
    """A copy in which these files have no stamp, so that the next look finds out what has become of them."""
    stamps: dict[str, dict[str, int]] = {}
    for prefix, name in map(names.split, paths):
        if prefix not in stamps:
            stamps[prefix] = listing.get(prefix, EMPTY).unpacked()
        stamps[prefix][name] = UNSETTLED
    return listing | {prefix: pack(each, {}) for prefix, each in stamps.items()}
