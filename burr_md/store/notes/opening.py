"""Opening a note's bytes. Most commands parse no note and YAML is slow to import, so the first call imports it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from burr_md.store.notes.facts import Facts, Parsed

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document

_BATCH_BYTES, _BYTES_PER_NOTE = 500_000, 2000  # a note costs as much to parse as that many more bytes
_BATCHES_WORTH_WORKERS = 5


def open_document(data: bytes) -> "Document":
    from burr_md.store.notes.document import Document

    return Document(data)


def parse_note(data: bytes) -> Parsed:
    from burr_md.store.notes.parsing import parse

    return parse(data)


def parse_notes(contents: Iterable[bytes]) -> Iterator[Parsed]:
    """On every core, if there are many."""
    batches = _batches(contents)
    first = list(islice(batches, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return chain.from_iterable(map(_parse_batch, first))
    from burr_md.workers import cores, in_workers

    return chain.from_iterable(in_workers(_parse_batch, chain(first, batches), cores()))


def _batches(contents: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for data in contents:
        batch.append(data)
        if (size := size + len(data) + _BYTES_PER_NOTE) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _parse_batch(batch: list[bytes]) -> list[Parsed]:
    return list(map(parse_note, batch))


def read_facts(data: bytes) -> Facts:
    return parse_note(data).facts
