"""Keeping a store's Whoosh index level with a snapshot.

The index's own list of keys says how far it has got, and a mark beside it spares most searches from reading that.
What cannot be written to disk is indexed in memory.
"""

import json
import os
from collections.abc import Iterable, Iterator, Set
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import whoosh
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.index import LockError
from whoosh.reading import SegmentReader

from burr_md.index.documents import Holders, add_document, keys_in, schema
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.lookup import Found
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store

# Raise the number whenever the same note would give different terms.
_FOLDER = f"index-5-whoosh-{whoosh.versionstring()}"
_BATCH = 5000  # documents to a commit: what an interrupted first index loses at most
_WORTH_WAITING_FOR = 500
_TOO_MANY_TO_COPY = 30_000  # notes; where Whoosh may map a file, it copies all of it into memory
_SMALL_SEGMENT = 1000
_SMALL_SEGMENTS_KEPT = 3


class Segment(NamedTuple):
    """A Whoosh reader, and its column of keys."""

    reader: Any
    keys: Any
    store: Store
    holders: Holders

    def found(self, document: int) -> list[Found]:
        """Nothing, if the index on disk is behind and could not be updated."""
        notes = self.holders.of(self.keys[document].decode())
        return [Found(self.store, self.holders.snapshot, note) for note in notes]


class _Memory(RamStorage):
    def temp_storage(self, name: str | None = None) -> Any:
        """Whoosh's own would use one folder in /tmp for every process."""
        return RamStorage()


@contextmanager
def opened(store: Store, snapshot: Snapshot, *, on_disk: bool = True) -> Iterator[list[Segment]]:
    """Segments that together hold each note of `snapshot` once."""
    with ExitStack() as stack:
        cache = store.cache() if on_disk else None
        if cache and ((cache / _FOLDER).exists() or snapshot.tree.by_path):
            leaves, missing = _on_disk(cache / _FOLDER, snapshot, stack)
        else:
            leaves, missing = [], keys_in(snapshot)
        holders = Holders(snapshot)
        if missing:
            index = _Memory().create_index(schema())  # type: ignore[no-untyped-call]
            with index.writer(limitmb=512) as writer:
                for key in track("Indexing", sorted(missing)):
                    add_document(writer, key, holders)
            leaves += _leaves(index, stack)[0]
        yield [Segment(leaf, leaf.column_reader("key", translate=False), store, holders) for leaf in leaves]


def damaged_index(store: Store) -> Path | None:
    cache = store.cache()
    return (
        cache / _FOLDER if cache and (cache / _FOLDER).exists() and not _is_intact(cache / _FOLDER) else None
    )


def discard_index(store: Store) -> None:
    if cache := store.cache():
        for folder in cache.glob("index-*"):
            disk.discard(folder)


def _on_disk(folder: Path, snapshot: Snapshot, stack: ExitStack) -> tuple[list[Any], Set[str]]:
    """The index on disk, updated if that can be done now, and what it still lacks."""
    if not _is_intact(folder):
        try:
            _create(folder)
        except OSError:
            return [], keys_in(snapshot)
    index = FileStorage(str(folder), supports_mmap=len(snapshot.files) < _TOO_MANY_TO_COPY).open_index()
    # Opening the segments to search them is slow, so that waits if the mark is for other notes anyway.
    if (level := disk.read_if_present(folder / "level") or b"").endswith(_level("", snapshot)):
        leaves, generation = _leaves(index, stack)
        if level == _level(generation, snapshot):
            return leaves, set()
    wanted, keys = keys_in(snapshot), _Keys(folder)
    if (held := keys.held_now()) != wanted:
        with suppress(LockError, OSError):
            _update(index, folder, snapshot, wanted, keys, wait=len(wanted) - len(held) > _WORTH_WAITING_FOR)
    leaves, generation = _leaves(index, stack)
    if (held := keys.held(leaf.segment() for leaf in leaves)) == wanted:
        with suppress(OSError):
            disk.replace_file(folder / "level", _level(generation, snapshot))
        return leaves, set()
    return leaves, wanted - held


def _level(generation: str, snapshot: Snapshot) -> bytes:
    return f"{generation} holds {snapshot.digest}".encode()


def _create(folder: Path) -> None:
    draft = folder.with_name(f"draft.{os.urandom(4).hex()}.tmp")
    draft.mkdir()
    try:
        FileStorage(str(draft)).create_index(schema())
        _note_stamps(draft)
        if not _is_intact(folder):  # unless another process has just made it
            for outdated in folder.parent.glob("index-*"):
                disk.discard(outdated)
            draft.rename(folder)
    finally:
        disk.discard(draft)


def _stamps(folder: Path) -> dict[str, list[int]]:
    stamps = {}
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):
            if entry.name.endswith((".seg", ".toc")):
                stamps[entry.name] = [entry.stat().st_size, entry.stat().st_mtime_ns]
    return stamps


def _note_stamps(folder: Path) -> None:
    disk.replace_file(folder / "stamps", json.dumps(_stamps(folder)).encode())


def _is_intact(folder: Path) -> bool:
    """Whoosh never rewrites a file, so one that has changed is damaged, though it might still open."""
    try:
        noted, found = json.loads(disk.read_file(folder / "stamps")), _stamps(folder)
        return bool(found) and all(noted.get(name, stamp) == stamp for name, stamp in found.items())
    except (OSError, ValueError, AttributeError):
        return False


def _leaves(index: Any, stack: ExitStack) -> tuple[list[Any], str]:
    """The segments' readers, and a name for exactly this state of them."""
    reader = index.reader()
    stack.callback(reader.close)
    leaves = [leaf for leaf, _ in reader.leaf_readers() if leaf.doc_count_all()]
    return leaves, " ".join(f"{leaf.segment().segment_id()}:{leaf.doc_count()}" for leaf in leaves)


class _Keys:
    """Each segment's keys, which never change, by document number."""

    def __init__(self, folder: Path) -> None:
        self._storage = FileStorage(str(folder), supports_mmap=False)
        self._read: dict[str, list[str]] = {}

    def of(self, segment: Any) -> list[str]:
        if (name := segment.segment_id()) not in self._read:
            with SegmentReader(self._storage, schema(), segment) as reader:
                keys = reader.column_reader("key", translate=False).load() if segment.doc_count_all() else []
            self._read[name] = keys
        return self._read[name]

    def held_now(self) -> set[str]:
        with self._storage.open_index().reader() as reader:
            return self.held(leaf.segment() for leaf, _ in reader.leaf_readers() if leaf.doc_count_all())

    def held(self, segments: Iterable[Any]) -> set[str]:
        held: set[str] = set()
        for segment in segments:
            live = list(self.of(segment))
            for number in segment.deleted_docs() if segment.has_deletions() else ():
                live[number] = ""
            held.update(live)
        held.discard("")
        return held


def _update(
    index: Any, folder: Path, snapshot: Snapshot, wanted: Set[str], keys: _Keys, *, wait: bool
) -> None:
    """Add and delete in batches. Only searches take this lock, so a long build holds up no writer."""
    progress = None
    while True:
        writer = index.writer(timeout=600 if wait else 0, limitmb=256)
        try:
            holders = Holders(snapshot)
            held = _delete_unwanted(writer, wanted, keys)
            missing = [key for key in wanted if key not in held]
            progress = progress or track("Indexing", range(len(missing)))
            for key in missing[:_BATCH]:
                next(progress, None)
                add_document(writer, key, holders)
        except BaseException:
            writer.cancel()
            raise
        writer.commit(mergetype=_merge_small_and_hollow)
        _note_stamps(folder)
        if len(missing) <= _BATCH:
            list(progress)
            return


def _delete_unwanted(writer: Any, wanted: Set[str], keys: _Keys) -> set[str]:
    """Returns the keys that the index held. Another search may have changed it before this one got the lock."""
    held = keys.held(writer.segments)
    unwanted, offset = held.difference(wanted), 0
    for segment in writer.segments if unwanted else ():
        for number, key in enumerate(keys.of(segment)):
            if key in unwanted and not segment.is_deleted(number):
                writer.delete_document(offset + number)
        offset += segment.doc_count_all()
    return held


def _merge_small_and_hollow(writer: Any, segments: list[Any]) -> list[Any]:
    """Whoosh's default policy now and then rewrites a large segment, which would make one search in ten slow."""
    segments = [segment for segment in segments if segment.doc_count()]
    merging = [segment for segment in segments if segment.doc_count() * 2 < segment.doc_count_all()]
    for ceiling in (_SMALL_SEGMENT // 20, _SMALL_SEGMENT):
        tier = [s for s in segments if ceiling // 20 <= s.doc_count() + 1 and s.doc_count() < ceiling]
        if len(tier) > _SMALL_SEGMENTS_KEPT:
            merging += [segment for segment in tier if segment not in merging]
    for segment in merging:
        with SegmentReader(writer.storage, writer.schema, segment) as reader:
            writer.add_reader(reader)
    return [segment for segment in segments if segment not in merging]
