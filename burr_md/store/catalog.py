"""The catalog: a cache of each file's stats, blob id and facts, so that only what changed is read."""

import marshal
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import repeat
from pathlib import Path

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, read_facts
from burr_md.store.snapshot import Snapshot, blob_id, digest_after

# Raise the number whenever the same bytes would give different facts.
_VERSION = b"burr catalog 2, python %d.%d\n" % sys.version_info[:2]
_FEW = 16  # small files, which are quicker to read again than to save new stamps for


class Catalog:
    """`previous` is the snapshot before the latest difference that it found on disk."""

    def __init__(self, root: Path, cache: Path | None) -> None:
        """`cache` is a folder to be trusted, or None to keep the catalog in memory only."""
        self._root = root
        self._file = cache / "catalog" if cache else None
        self._stamps: dict[str, int] = {}
        self._unsaved = False
        self._snapshot = self._load() or Snapshot({}, {}, self._read)
        self.previous: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        """What was last seen."""
        return self._snapshot

    def look(self, listing: disk.Listing) -> Snapshot:
        """Compare the disk with what is known, and read whatever differs."""
        stamps, loose = listing
        if stamps != self._stamps or not all(stamps.values()):
            self._catch_up(dict(stamps), loose := dict(loose))
        self._snapshot.loose = loose
        return self._snapshot

    def foresee(
        self, blobs: Mapping[str, str | None], contents: Mapping[str, bytes], moves: Mapping[str, str]
    ) -> Snapshot:
        """The snapshot that a plan will lead to, given its paths' blob ids, its new bytes and its moves."""
        sources = {target: source for source, target in moves.items()}

        def read(path: str, blob: str) -> bytes:
            return contents[blob] if blob in contents else self._read(path, blob)

        fresh = {
            blob: read_facts(read(sources.get(path, path), blob))
            for path, blob in blobs.items()
            if blob and blob not in self._snapshot.facts and names.is_note_name(path)
        }
        files, facts, digest = self._changed(blobs, fresh)
        loose = {moves.get(path, path): why for path, why in self._snapshot.loose.items()}
        return Snapshot(files, facts, read, loose, digest)

    def accept(self, after: Snapshot, blobs: Mapping[str, str | None]) -> None:
        """Take in a foreseen snapshot that has come true. The touched files get their stamps next time."""
        for path, blob in blobs.items():
            if blob:
                self._stamps[path] = disk.UNSETTLED
            else:
                del self._stamps[path]
        self._snapshot, self._unsaved = after.read_by(self._read), True

    def save(self) -> None:
        """Any process may save at any time: each entry is true of the stamp beside it."""
        if self._file is None or not self._unsaved:
            return
        files, facts = self._snapshot.files, self._snapshot.facts
        # Names in one string, and facts by column, load several times faster than dictionaries of tuples.
        names = ("\0".join(column) for column in (files, files.values(), facts))
        stamps, columns = list(map(self._stamps.__getitem__, files)), list(zip(*facts.values(), strict=True))
        payload = marshal.dumps((*names, stamps, columns, self._snapshot.digest))
        with suppress(OSError):
            disk.replace_file(self._file, _VERSION + zlib.crc32(payload).to_bytes(4) + payload)
        self._unsaved = False

    def _load(self) -> Snapshot | None:
        data = memoryview((self._file and disk.read_if_present(self._file)) or b"")
        head, payload = data[: len(_VERSION) + 4], data[len(_VERSION) + 4 :]
        if not payload or head != _VERSION + zlib.crc32(payload).to_bytes(4):
            return None
        *names, stamps, columns, digest = marshal.loads(payload)
        paths, blobs, noted = (str(text).split("\0") if text else [] for text in names)
        self._stamps = dict(zip(paths, stamps, strict=True))
        facts = dict(zip(noted, map(tuple.__new__, repeat(Facts), zip(*columns, strict=True)), strict=True))
        return Snapshot(dict(zip(paths, blobs, strict=True)), facts, self._read, None, digest)

    def _catch_up(self, stamps: dict[str, int], loose: dict[str, str]) -> None:
        known, before = self._stamps, self._snapshot
        doubtful = [path for path, stamp in stamps.items() if not stamp or known.get(path) != stamp]
        blobs: dict[str, str | None] = {}
        fresh: dict[str, Facts] = {}
        for path in track("Reading notes", doubtful):
            try:
                data = disk.read_file(f"{self._root}/{path}")
            except OSError as error:
                del stamps[path]
                if not isinstance(error, FileNotFoundError):
                    loose[path] = f"it cannot be read ({error.strerror})"
                continue
            self._unsaved = self._unsaved or len(data) > 100_000
            if (blob := blob_id(data)) != before.files.get(path):
                blobs[path] = blob
                if blob not in before.facts and blob not in fresh and names.is_note_name(path):
                    fresh[blob] = read_facts(data)
        if len(stamps) != len(known) + sum(path not in known for path in blobs):
            blobs |= dict.fromkeys(known.keys() - stamps.keys())
        self._stamps, self._unsaved = stamps, self._unsaved or bool(blobs) or len(doubtful) > _FEW
        if blobs:
            files, facts, digest = self._changed(blobs, fresh)
            self.previous, self._snapshot = before, Snapshot(files, facts, self._read, loose, digest)

    def _changed(
        self, blobs: Mapping[str, str | None], fresh: Mapping[str, Facts]
    ) -> tuple[dict[str, str], dict[str, Facts], int]:
        before = self._snapshot
        files, facts = dict(before.files), {**before.facts, **fresh}
        for path, blob in blobs.items():
            if blob:
                files[path] = blob
            else:
                del files[path]
        if replaced := {before.files[path] for path in blobs if path in before.files}:
            for blob in replaced.difference(files.values()):
                facts.pop(blob, None)
        return files, facts, digest_after(before.digest, before.files, blobs)

    def _read(self, path: str, blob: str) -> bytes:
        data = disk.read_if_present(f"{self._root}/{path}")
        if data is None or blob_id(data) != blob:
            raise StaleError(path)
        return data
