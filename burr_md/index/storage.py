"""Keeping a store's Whoosh index level with a snapshot.

A document is known by its content, not its path, so moving or archiving a card costs the index nothing, and
the index's own list of keys says how far it has got. What cannot be written to disk is indexed in memory.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import whoosh
from whoosh import columns, fields, formats
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.index import LockError
from whoosh.reading import SegmentReader

from burr_md.index.terms import terms
from burr_md.notices import track
from burr_md.store import disk
from burr_md.store.notes.layout import NOTHING, OWN_KEYS, SECTIONS
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store
from burr_md.store.tree import Note
from burr_md.text.markdown import sections, unfenced
from burr_md.text.wording import one_line

# Raise the number whenever the same note would give different terms.
_FOLDER = f"index-1-whoosh-{whoosh.versionstring()}"
_BATCH = 5000  # documents to a commit: what an interrupted first index loses at most
_WORTH_WAITING_FOR = 500
_SMALL_SEGMENT = 1000
_SMALL_SEGMENTS_KEPT = 6

Wanted = Mapping[bytes, list[Note]]


class Segment(NamedTuple):
    """A Whoosh reader, and the notes that each of its documents stands for now, if any."""

    reader: Any
    notes: Sequence[Sequence[Note]]
    store: Store
    snapshot: Snapshot


class _Memory(RamStorage):
    def temp_storage(self, name: str | None = None) -> Any:
        """Whoosh's own would use one folder in /tmp for every process."""
        return RamStorage()


def _schema() -> Any:
    def text() -> Any:
        """Values are lists of ready-made terms, so the field needs no analyzer."""
        return fields.FieldType(formats.Frequency(), None, scorable=True)  # type: ignore[arg-type]

    return fields.Schema(
        key=fields.COLUMN(columns.FixedBytesColumn(48)), title=text(), body=text(), error=text()
    )


@contextmanager
def opened(store: Store, snapshot: Snapshot, *, on_disk: bool = True) -> Iterator[list[Segment]]:
    """Segments that together hold each note of `snapshot` once."""
    wanted: dict[bytes, list[Note]] = {}
    for path, note in snapshot.tree.by_path.items():
        # A note's title may come from its name, and its kind comes from its folder.
        context = "" if note.facts.title else note.title
        key = b"%b%08x" % (snapshot.files[path].encode(), zlib.crc32(os.fsencode(note.kind + context)))
        wanted.setdefault(key, []).append(note)
    with ExitStack() as stack:
        cache = store.cache() if on_disk else None
        leaves = (
            _level_leaves(cache / _FOLDER, snapshot, wanted, stack)
            if cache and (wanted or (cache / _FOLDER).exists())
            else []
        )
        missing = wanted.keys() - (key for _, keys in leaves for key in keys)
        if missing:
            index = _Memory().create_index(_schema())  # type: ignore[no-untyped-call]
            with index.writer(limitmb=512) as writer:
                for key in track("Indexing", missing):
                    _add(writer, key, snapshot, wanted[key][0])
            leaves += _leaves(index, stack)
        yield [
            Segment(reader, [wanted.pop(key, ()) for key in keys], store, snapshot) for reader, keys in leaves
        ]


def damaged_index(store: Store) -> Path | None:
    cache = store.cache()
    return (
        cache / _FOLDER if cache and (cache / _FOLDER).exists() and not _is_intact(cache / _FOLDER) else None
    )


def discard_index(store: Store) -> None:
    if cache := store.cache():
        for folder in cache.glob("index-*"):
            disk.discard(folder)


def _level_leaves(
    folder: Path, snapshot: Snapshot, wanted: Wanted, stack: ExitStack
) -> list[tuple[Any, list[bytes]]]:
    """The index on disk, updated if that can be done now."""
    storage = FileStorage(str(folder))
    if not _is_intact(folder):
        try:
            _create(folder)
        except OSError:
            return []
    leaves = _leaves(storage.open_index(), stack)
    held = {key for _, keys in leaves for key in keys} - {b""}
    if held == wanted.keys():
        return leaves
    with suppress(LockError, OSError):
        _update(
            storage.open_index(), folder, snapshot, wanted, len(wanted.keys() - held) > _WORTH_WAITING_FOR
        )
        return _leaves(storage.open_index(), stack)
    return leaves


def _create(folder: Path) -> None:
    draft = folder.with_name(f"draft.{os.urandom(4).hex()}.tmp")
    draft.mkdir()
    try:
        FileStorage(str(draft)).create_index(_schema())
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


def _leaves(index: Any, stack: ExitStack) -> list[tuple[Any, list[bytes]]]:
    reader = index.reader()
    stack.callback(reader.close)
    return [(leaf, _keys(leaf)) for leaf, _ in reader.leaf_readers() if leaf.doc_count_all()]


def _keys(reader: Any) -> list[bytes]:
    """Each document's key, empty for a deleted one."""
    keys = list(reader.column_reader("key", translate=False))
    for number in reader.segment().deleted_docs() if reader.has_deletions() else ():
        keys[number] = b""
    return keys


def _update(index: Any, folder: Path, snapshot: Snapshot, wanted: Wanted, wait: bool) -> None:
    """Add and delete in batches. Only searches take this lock, so a long build holds up no writer."""
    progress = None
    while True:
        writer = index.writer(timeout=600 if wait else 0, limitmb=256)
        try:
            held = _delete_unwanted(writer, wanted)
            missing = [key for key in wanted if key not in held]
            progress = progress or track("Indexing", range(len(missing)))
            for key in missing[:_BATCH]:
                next(progress, None)
                _add(writer, key, snapshot, wanted[key][0])
        except BaseException:
            writer.cancel()
            raise
        writer.commit(mergetype=_merge_small_and_hollow)
        _note_stamps(folder)
        if len(missing) <= _BATCH:
            list(progress)
            return


def _delete_unwanted(writer: Any, wanted: Wanted) -> set[bytes]:
    held = set()
    with writer.reader() as reader:
        for leaf, offset in reader.leaf_readers():
            for number, key in enumerate(_keys(leaf) if leaf.doc_count_all() else (), offset):
                if key in wanted and key not in held:
                    held.add(key)
                elif key:
                    writer.delete_document(number)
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


def _add(writer: Any, key: bytes, snapshot: Snapshot, note: Note) -> None:
    document = snapshot.document(note)
    body = document.body
    others = [entry.source for name, entry in document.entries().items() if name not in OWN_KEYS]
    others += document.remarks()
    title, error = note.title, ""
    if note.kind != "card":
        # Without the headings, or the word "error" would find every playbook.
        parts = {
            name: unfenced(part)
            for name, part in sections(body, SECTIONS).items()
            if part.strip() not in NOTHING
        }
        error = "\n".join([parts.pop("Error", title), parts.pop("Stack", "")])
        body = "\n".join(parts.values())
        # A title that only quotes the error would make the error's words outweigh the cause's and the fix's.
        title = "" if one_line(title).rstrip("…") in one_line(error) else title
    texts = {"title": title, "body": "\n".join([*others, body]), "error": error}
    writer.add_document(key=key, **{name: found for name, text in texts.items() if (found := terms(text))})
