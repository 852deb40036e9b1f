"""The catalog: a cache of each file's stats, blob id and facts, so that only what changed is read."""

import marshal
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import filterfalse, repeat
from pathlib import Path
from typing import Any

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.listing import UNSETTLED, Listing, Packed, pack, paths_in, unpack
from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, read_facts
from burr_md.store.snapshot import Snapshot, blob_id, digest_after

# Raise the number whenever the same bytes would give different facts.
_VERSION = b"burr catalog 3, python %d.%d\n" % sys.version_info[:2]
_FEW = 16  # small files, which are quicker to read again than to save new stamps for


class Catalog:
    """`previous` is the snapshot before the latest difference that it found on disk."""

    def __init__(self, root: Path, cache: Path | None) -> None:
        """`cache` is a folder to be trusted, or None to keep the catalog in memory only."""
        self._root = root
        self._file = cache / "catalog" if cache else None
        self._folders: dict[str, Packed] = {}
        self._unsaved = False
        self._snapshot = self._load() or Snapshot({}, {}, self._read)
        self.previous: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        """What was last seen."""
        return self._snapshot

    def look(self, listing: Listing) -> Snapshot:
        """Compare the disk with what is known, and read whatever differs."""
        folders, unsettled, loose = listing
        if folders != self._folders or unsettled:
            differing = {prefix for prefix, packed in folders.items() if self._folders.get(prefix) != packed}
            self._catch_up(
                folders, differing | unsettled | (self._folders.keys() - folders.keys()), loose := dict(loose)
            )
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
        touched: dict[str, dict[str, int]] = {}
        for path, blob in blobs.items():
            name = names.base_name(path)
            prefix = path.removesuffix(name)
            stamps = touched[prefix] = (
                touched[prefix] if prefix in touched else unpack(self._folders.get(prefix))
            )
            if blob:
                stamps[name] = UNSETTLED
            else:
                del stamps[name]
        self._restamp(touched)
        self._snapshot, self._unsaved = after.read_by(self._read), True

    def save(self) -> None:
        """Any process may save at any time: each entry is true of the stamp beside it."""
        self.previous = None
        if self._file is None or not self._unsaved:
            return
        files, facts = self._snapshot.files, self._snapshot.facts
        blobs = list(map(files.__getitem__, paths_in(self._folders)))
        # Facts by column load several times faster than a dictionary of tuples.
        columns = list(zip(*map(facts.get, blobs, repeat(Facts())), strict=True))
        no_notes = list(filterfalse(facts.__contains__, set(blobs)))
        payload = marshal.dumps((self._folders, blobs, columns, no_notes, self._snapshot.digest), 2)
        with suppress(OSError):
            disk.replace_file(self._file, _VERSION + zlib.crc32(payload).to_bytes(4) + payload)
        self._unsaved = False

    def _load(self) -> Snapshot | None:
        if not (saved := self._saved()):
            return None
        self._folders, blobs, columns, no_notes, digest = saved
        facts = dict(zip(blobs, map(tuple.__new__, repeat(Facts), zip(*columns, strict=True)), strict=True))
        for blob in no_notes:
            del facts[blob]
        return Snapshot(
            dict(zip(paths_in(self._folders), blobs, strict=True)), facts, self._read, None, digest
        )

    def _saved(self) -> Any:
        data = memoryview((self._file and disk.read_if_present(self._file)) or b"")
        head, payload = data[: len(_VERSION) + 4], data[len(_VERSION) + 4 :]
        return (
            marshal.loads(payload) if payload and head == _VERSION + zlib.crc32(payload).to_bytes(4) else None
        )

    def _catch_up(self, folders: Mapping[str, Packed], prefixes: set[str], loose: dict[str, str]) -> None:
        before, found = self._snapshot, {prefix: unpack(folders.get(prefix)) for prefix in prefixes}
        known = {prefix: unpack(self._folders.get(prefix)) for prefix in prefixes}
        doubtful = [
            (prefix, name)
            for prefix, stamps in found.items()
            for name, stamp in stamps.items()
            if not stamp or known[prefix].get(name) != stamp
        ]
        blobs: dict[str, str | None] = {}
        fresh: dict[str, Facts] = {}
        for prefix, name in track("Reading notes", doubtful):
            try:
                data = disk.read_file(f"{self._root}/{(path := prefix + name)}")
            except OSError as error:
                del found[prefix][name]
                if not isinstance(error, FileNotFoundError):
                    loose[path] = f"it cannot be read ({error.strerror})"
                continue
            self._unsaved = self._unsaved or len(data) > 100_000
            if (blob := blob_id(data)) != before.files.get(path):
                blobs[path] = blob
                if blob not in before.facts and blob not in fresh and names.is_note_name(path):
                    fresh[blob] = read_facts(data)
        blobs |= {
            prefix + name: None for prefix in prefixes for name in known[prefix].keys() - found[prefix].keys()
        }
        self._restamp(found)
        self._unsaved = self._unsaved or bool(blobs) or len(doubtful) > _FEW
        if blobs:
            files, facts, digest = self._changed(blobs, fresh)
            self.previous, self._snapshot = before, Snapshot(files, facts, self._read, loose, digest)

    def _restamp(self, folders: Mapping[str, Mapping[str, int]]) -> None:
        for prefix, stamps in folders.items():
            if stamps:
                self._folders[prefix] = pack(stamps)
            else:
                self._folders.pop(prefix, None)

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
