"""The catalog: a cache of each file's stats, blob id and facts, so that only what changed is read."""

import marshal
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.files import File, Files, Folder
from burr_md.store.listing import EMPTY, UNSETTLED, Listed, Lister, Listing, loose_in, pack
from burr_md.store.notes import names
from burr_md.store.shape import Shape
from burr_md.store.snapshot import Snapshot, blob_id
from burr_md.store.tree import Tree

# Raise the number whenever the same bytes would give different facts, or the same files another shape.
_VERSION = b"burr catalog 4, python %d.%d\n" % sys.version_info[:2]


class Catalog:
    """`previous` is the snapshot before the latest difference that it found on disk."""

    def __init__(self, root: Path, cache: Path | None) -> None:
        """`cache` is a folder to be trusted, or None to keep the catalog in memory only."""
        self._root = root
        self._cache = cache
        self.listing: Listing = {}
        self._snapshot = self._load() or Snapshot(Files({}), 0, self._read)
        self._unsaved = False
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
        """Any process may save at any time: each entry is true of the stamp beside it."""
        self.previous = None
        if self._cache is None or not self._unsaved:
            return
        tables = (self.listing, self._snapshot.files.folders)
        rows = [{prefix: tuple(row) for prefix, row in table.items()} for table in tables]
        payload = marshal.dumps((*rows, tuple(self._snapshot.tree.shape), self._snapshot.digest))
        with suppress(OSError):
            disk.replace_file(self._cache / "catalog", _VERSION + zlib.crc32(payload).to_bytes(4) + payload)
        self._unsaved = False

    def _load(self) -> Snapshot | None:
        data = memoryview((self._cache and disk.read_if_present(self._cache / "catalog")) or b"")
        head, payload = data[: len(_VERSION) + 4], data[len(_VERSION) + 4 :]
        if head != _VERSION + zlib.crc32(payload).to_bytes(4) or not payload:
            return None
        listing, folders, shape, digest = marshal.loads(payload)
        self.listing = {prefix: Listed._make(row) for prefix, row in listing.items()}
        files = Files({prefix: Folder._make(row) for prefix, row in folders.items()})
        snapshot = Snapshot(files, digest, self._read)
        snapshot.tree = Tree(files, Shape._make(shape))
        return snapshot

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
            if (blob := blob_id(data)) != before.files.get(path):
                files[path] = before.files.file_for(path, blob, partial(bytes, data))
        files |= {path: None for path in (*gone, *unread) if path in before.files}
        listing = _unsettled(listing, unread)
        self._unsaved = self._unsaved or bool(files) or listing != self.listing
        self.listing = listing
        if files:
            self.previous, self._snapshot = before, before.after(files, self._read)

    def _read(self, path: str, blob: str) -> bytes:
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
