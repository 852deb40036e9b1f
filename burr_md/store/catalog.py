"""The catalog: a cache of each file's stats, blob id and facts, so that only what changed is read."""

import marshal
import sys
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from burr_md.errors import StaleError
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, read_facts
from burr_md.store.snapshot import Snapshot, blob_id

# Raise the number whenever the same bytes would give different facts.
_VERSION = b"burr catalog 1, python %d.%d\n" % sys.version_info[:2]


class Catalog:
    def __init__(self, root: Path, cache: Path | None) -> None:
        """`cache` is a folder to be trusted, or None to keep the catalog in memory only."""
        self._root = root
        self._file = cache / "catalog" if cache else None
        self._stamps: dict[str, int] = {}
        self._files: dict[str, str] = {}
        self._facts: dict[str, Facts] = {}
        self._digest = ""
        self._loose: dict[str, str] = {}
        self._snapshot: Snapshot | None = None
        self._unsaved = False
        self._load()

    def look(self) -> Snapshot:
        """Compare the disk with what is known, and read whatever differs."""
        stamps, loose = disk.list_store(self._root)
        if stamps != self._stamps or disk.UNSETTLED in stamps.values():
            self._catch_up(stamps, loose)
        if loose != self._loose:
            self._loose, self._snapshot = loose, None
        return self.snapshot()

    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = Snapshot(self._files, self._facts, self._read, self._loose, self._digest)
        return self._snapshot

    def foresee(
        self, blobs: Mapping[str, str | None], contents: Mapping[str, bytes], moves: Mapping[str, str]
    ) -> Snapshot:
        """The snapshot that a plan will lead to, given its paths' blob ids, its new bytes and its moves."""
        files, facts = dict(self._files), dict(self._facts)
        sources = {target: source for source, target in moves.items()}
        for path, blob in blobs.items():
            if blob is None:
                del files[path]
                continue
            files[path] = blob
            if blob not in facts and names.is_note_name(path):
                facts[blob] = read_facts(
                    contents[blob] if blob in contents else self._read(sources[path], blob)
                )

        def read(path: str, blob: str) -> bytes:
            return contents[blob] if blob in contents else self._read(path, blob)

        return Snapshot(files, facts, read, {moves.get(path, path): why for path, why in self._loose.items()})

    def accept(self, after: Snapshot, touched: Collection[str]) -> None:
        """Take in a foreseen snapshot that has come true. The touched files get their stamps next time."""
        stamps = {path: disk.UNSETTLED if path in touched else self._stamps[path] for path in after.files}
        self._adopt(stamps, dict(after.files), dict(after.facts), after.digest)

    def save(self) -> None:
        """Any process may save at any time: each entry is true of the stamp beside it."""
        if self._file is None or not self._unsaved:
            return
        facts = list(map(tuple, self._facts.values()))
        columns = (
            list(self._files),
            [self._stamps[path] for path in self._files],
            list(self._files.values()),
        )
        payload = marshal.dumps((*columns, list(self._facts), facts, self.snapshot().digest))
        with suppress(OSError):
            disk.replace_file(self._file, _VERSION + zlib.crc32(payload).to_bytes(4) + payload)
        self._unsaved = False

    def _load(self) -> None:
        data = (self._file and disk.read_if_present(self._file)) or b""
        checksum, payload = data[len(_VERSION) :][:4], memoryview(data)[len(_VERSION) + 4 :]
        if data.startswith(_VERSION) and payload and checksum == zlib.crc32(payload).to_bytes(4):
            paths, stamps, blobs, noted, facts, self._digest = marshal.loads(payload)
            self._stamps = dict(zip(paths, stamps, strict=True))
            self._files = dict(zip(paths, blobs, strict=True))
            self._facts = dict(zip(noted, map(Facts._make, facts), strict=True))

    def _catch_up(self, stamps: dict[str, int], loose: dict[str, str]) -> None:
        known = self._stamps
        doubtful = [path for path, stamp in stamps.items() if not stamp or known.get(path) != stamp]
        files, facts = dict(self._files), dict(self._facts)
        for path in track("Reading notes", doubtful):
            try:
                data = disk.read_file(f"{self._root}/{path}")
            except OSError as error:
                del stamps[path]
                if not isinstance(error, FileNotFoundError):
                    loose[path] = f"it cannot be read ({error.strerror})"
                continue
            files[path] = blob = blob_id(data)
            if blob not in facts and names.is_note_name(path):
                facts[blob] = read_facts(data)
        for path in files.keys() - stamps.keys():
            del files[path]
        self._adopt(stamps, files, facts, "")

    def _adopt(
        self, stamps: dict[str, int], files: dict[str, str], facts: dict[str, Facts], digest: str
    ) -> None:
        self._unsaved = self._unsaved or stamps != self._stamps
        self._stamps = stamps
        if files != self._files or len(facts) != len(self._facts):
            for blob in facts.keys() - files.values():
                del facts[blob]
            self._files, self._facts, self._digest = files, facts, digest
            self._snapshot, self._unsaved = None, True

    def _read(self, path: str, blob: str) -> bytes:
        data = disk.read_if_present(f"{self._root}/{path}")
        if data is None or blob_id(data) != blob:
            raise StaleError(path)
        return data
