"""Writing documents as segments of a Whoosh index, and reading their postings back.

This goes through Whoosh's codec and not its writer, which would sort every posting and takes twice as long.
Segments are independent of each other, so each core can write one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from whoosh import columns, fields, formats
from whoosh.codec.whoosh3 import W3Codec, W3LeafMatcher

from burr_md.index.documents import Material, terms_by_field

LONGEST = 8192  # terms; a longer field counts as this long
SMALL = 1000  # documents; segments of fewer are merged in time

_MOST_REPEATS = 1000
_KEY_BYTES = 48
_COUNTED, _LISTED = ("title", "body", "error"), ("stems", "languages")

Postings = dict[str, list[float]]  # by term, each document's number and then its weight


def schema() -> Any:
    """The terms come ready-made, so no field has an analyzer."""
    indexed = {
        name: fields.FieldType(formats.Existence(), None, scorable=name in _COUNTED)  # type: ignore[arg-type]
        for name in (*_COUNTED, *_LISTED)
    }
    return fields.Schema(key=fields.COLUMN(columns.FixedBytesColumn(_KEY_BYTES)), **indexed)


def write_segments(
    storage: Any, materials: Iterator[Material], waiting: int, most: int, *, alone: bool
) -> list[Any]:
    """Take up to `most` of the `waiting` materials for each core. No index lists the segments yet.

    A worker that fails loses its segment, and what was in it is still waiting.
    """
    if alone or waiting < 2 * SMALL:
        return [write_segment(storage, islice(materials, most))] if waiting else []
    from burr_md.workers import cores, in_workers

    number = min(cores(), waiting // SMALL)
    taken = islice(materials, most * number)
    batches = chain(iter(lambda: list(islice(taken, SMALL // 10)), []), [[]] * number)
    return [each for each in in_workers(_Filling(storage), batches, number) if each is not None]


def write_segment(storage: Any, materials: Iterable[Material]) -> Any:
    draft = _Draft(storage)
    draft.add(materials)
    return draft.finish()


class _Filling:
    """A worker's job: it adds each batch to a segment of its own, and returns that for an empty batch."""

    def __init__(self, storage: Any) -> None:
        self._storage = storage
        self._draft: _Draft | None = None

    def __call__(self, batch: list[Material]) -> Any:
        if batch:
            self._draft = self._draft or _Draft(self._storage)
            return self._draft.add(batch)
        draft, self._draft = self._draft, None
        return draft and draft.finish()


class _Draft:
    def __init__(self, storage: Any) -> None:
        self._storage, self._codec, self._schema = storage, W3Codec(compression=1), schema()
        self._segment = self._codec.new_segment(storage, "MAIN")
        self._documents, self._count = self._codec.per_document_writer(storage, self._segment), 0
        self._postings: dict[str, Postings] = defaultdict(lambda: defaultdict(list))

    def add(self, materials: Iterable[Material]) -> None:
        documents, known = self._documents, self._schema
        for material in materials:
            documents.start_doc(self._count)
            documents.add_column_value("key", known["key"].column_type, material.key.encode())
            for name, counts in terms_by_field(material).items():
                length = counts.total() if name in _COUNTED else 0
                documents.add_field(name, known[name], None, length)
                _add_postings(self._postings[name], self._count, counts, length)
            documents.finish_doc()
            self._count += 1

    def finish(self) -> Any:
        self._documents.close()
        _write_postings(self._codec.field_writer(self._storage, self._segment), self._schema, self._postings)
        self._segment.set_doc_count(self._count)
        self._segment.create_compound_file(self._storage)
        self._segment.compound = True
        return self._segment


def _add_postings(postings: Postings, document: int, counts: Mapping[str, int], length: int) -> None:
    """A posting's weight is the term's count, plus the field's length as a fraction of LONGEST.

    Asking Whoosh for each document's length would cost a search as much as reading the postings.
    """
    fraction = min(length, LONGEST - 1) / LONGEST
    for term, times in counts.items():
        postings[term] += document, (times if times < _MOST_REPEATS else _MOST_REPEATS) + fraction


def _write_postings(writer: Any, known: Any, postings: Mapping[str, Postings]) -> None:
    for name, by_term in sorted(postings.items()):
        writer.start_field(name, known[name])
        for term in sorted(by_term):  # code points sort as their UTF-8 does
            writer.start_term(term.encode())
            # One block is filled at once. `add` would take two calls and four checks for each posting.
            block, weights = writer._postwriter, by_term[term][1::2]
            block._ids.extend(by_term[term][::2])
            block._weights.extend(weights)
            block._maxweight = max(weights)
            writer.finish_term()
        writer.finish_field()
    writer.close()


def read_postings(reader: Any, field: str, term: str) -> list[tuple[int, float]]:
    """Each document's number and weight. A matcher's own methods take three calls for each, so it is read by blocks."""
    postings = reader.postings(field, term)
    postings = next(iter(postings.children()), postings)  # without the filter for deleted documents
    found: list[tuple[int, float]] = []
    while postings.is_active():
        first = postings.id(), postings.weight()  # which loads the block
        if type(postings) is W3LeafMatcher and postings._ids and postings._weights:
            found += zip(postings._ids, postings._weights, strict=True)
            postings._next_block()
        else:
            found.append(first)
            postings.next()
    return [each for each in found if not reader.is_deleted(each[0])] if reader.has_deletions() else found
