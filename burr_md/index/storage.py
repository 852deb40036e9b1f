"""Keeping a store's Whoosh index up to date with a snapshot.

The index's own list of keys says how far it has got, and a mark beside it spares most searches from reading that.
What cannot be written to disk is indexed in memory.
"""

import json
import os
from collections.abc import Iterator, Set
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

import whoosh
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.index import LockError
from whoosh.reading import SegmentReader

from burr_md.finding import Found
from burr_md.index.documents import Holders, keys_in, material_for
from burr_md.index.segments import SMALL, schema, write_segment, write_segments
from burr_md.notices import track
from burr_md.store.layout import disk
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store

# Raise the number whenever the same note would give different terms.
_FOLDER = f"index-10-whoosh-{whoosh.versionstring()}"
_BATCH = 5000  # documents to a commit for each core: what an interrupted first index loses at most
_LOOKED_UP_AT_ONCE = 2 * _BATCH
_WORTH_WAITING_FOR = 500
_WORTH_COPYING = 3_000_000  # bytes; where Whoosh may map a file, it copies all of it into memory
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
        if cache and ((cache / _FOLDER).exists() or snapshot.tree.where("claimed_id NOT NULL LIMIT 1")):
            leaves, missing = _on_disk(cache / _FOLDER, snapshot, stack)
        else:
            leaves, missing = [], keys_in(snapshot)
        holders = Holders(snapshot)
        if missing:
            memory = _Memory()  # type: ignore[no-untyped-call]
            segment = write_segment(
                memory, (material_for(key, holders) for key in track("Indexing", sorted(missing)))
            )
            leaves.append(stack.enter_context(SegmentReader(memory, schema(), segment)))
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
    is_small = sum(size for size, _ in _stamps(folder).values()) < _WORTH_COPYING
    index = FileStorage(str(folder), supports_mmap=is_small).open_index()
    reader = stack.enter_context(index.reader())
    if disk.read_if_present(folder / "progress") == _progress(reader, snapshot):
        return _leaves(reader), set()
    wanted, keys = keys_in(snapshot), _Keys()
    if (held := keys.held(reader)) != wanted:
        with suppress(LockError, OSError):
            _update(index, folder, snapshot, wanted, keys, wait=len(wanted) - len(held) > _WORTH_WAITING_FOR)
        held = keys.held(reader := stack.enter_context(index.reader()))
    if held == wanted:
        with suppress(OSError):
            disk.replace_file(folder / "progress", _progress(reader, snapshot))
    return _leaves(reader), wanted - held


def _progress(reader: Any, snapshot: Snapshot) -> bytes:
    """A mark that says that exactly this state of the segments holds exactly these notes."""
    segments = " ".join(f"{leaf.segment().segment_id()}:{leaf.doc_count()}" for leaf in _leaves(reader))
    return f"{segments} holds {snapshot.digest}".encode()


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


def _leaves(reader: Any) -> list[Any]:
    """A reader for each segment."""
    return [leaf for leaf, _ in reader.leaf_readers() if leaf.doc_count_all()]


class _Keys:
    """Each segment's keys by document number. They never change, so each column is read once."""

    def __init__(self) -> None:
        self._read: dict[str, list[str]] = {}

    def live(self, reader: Any) -> Iterator[tuple[int, str]]:
        """The number and key of each document that has not been deleted."""
        for leaf, offset in reader.leaf_readers() if reader.doc_count() else ():
            if (name := leaf.segment().segment_id()) not in self._read:
                self._read[name] = [key.decode() for key in leaf.column_reader("key", translate=False)]
            keys = self._read[name]
            yield from ((offset + number, keys[number]) for number in leaf.all_doc_ids())

    def held(self, reader: Any) -> set[str]:
        return {key for _, key in self.live(reader)}


def _update(
    index: Any, folder: Path, snapshot: Snapshot, wanted: Set[str], keys: _Keys, *, wait: bool
) -> None:
    """Add and delete in batches. Only searches take this lock, so a long build holds up no writer."""
    progress, alone = None, False
    while True:
        writer = index.writer(timeout=600 if wait else 0, limitmb=256)
        try:
            holders = Holders(snapshot)
            held = _delete_unwanted(writer, wanted, keys)
            missing = [key for key in wanted if key not in held]
            holders.expect(missing[:_LOOKED_UP_AT_ONCE])
            progress = progress or chain(track("Indexing", range(len(missing))), repeat(0))
            materials = (material_for(key, holders) for key, _ in zip(missing, progress, strict=False))
            new = write_segments(index.storage, materials, len(missing), _BATCH, alone=alone)
        except BaseException:
            writer.cancel()
            raise
        writer.commit(mergetype=partial(_segments_after, new))
        _note_stamps(folder)
        if sum(segment.doc_count() for segment in new) == len(missing):
            next(progress)  # which ends the bar
            return
        alone = alone or not new  # the workers fail, and here the reason will be raised


def _delete_unwanted(writer: Any, wanted: Set[str], keys: _Keys) -> set[str]:
    """Returns the keys that the index held. Another search may have changed it before this one got the lock."""
    with writer.reader() as reader:
        live = list(keys.live(reader))
    for number, key in live:
        if key not in wanted:
            writer.delete_document(number)
    return {key for _, key in live}


def _segments_after(new: list[Any], writer: Any, segments: list[Any]) -> list[Any]:
    """The `new` ones join the index, and those that are small or mostly deleted are merged.

    Whoosh's default policy now and then rewrites a large segment, which would make one search in ten slow.
    """
    segments = [segment for segment in segments if segment.doc_count()]
    merging = [segment for segment in segments if segment.doc_count() * 2 < segment.doc_count_all()]
    for ceiling in (SMALL // 20, SMALL):
        tier = [s for s in segments if ceiling // 20 <= s.doc_count() + 1 and s.doc_count() < ceiling]
        if len(tier) >= _SMALL_SEGMENTS_KEPT:
            merging += [segment for segment in tier if segment not in merging]
    for segment in merging:
        with SegmentReader(writer.storage, writer.schema, segment) as reader:
            writer.add_reader(reader)
    return [*(segment for segment in segments if segment not in merging), *new]
