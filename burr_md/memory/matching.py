"""Finding the notes that record a given failure: candidates from the index, then a verdict on each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from burr_md.finding import Found
from burr_md.index.query import literal_terms, rarest
from burr_md.index.searcher import ERROR, Searcher
from burr_md.memory.failures.statements import Statement, statements
from burr_md.memory.failures.verdict import Likeness, likeness
from burr_md.memory.records import Record, record_of
from burr_md.store.read.tree import Note

_LINES_LOOKED_UP = 6
_CANDIDATES_PER_LINE = 12
_LEAST_SCORE = 0.5  # of the best candidate's for the same line
_LEAST_WEIGHT = 0.4  # of the weightiest line's; a slighter one seldom makes a verdict


class Compared(NamedTuple):
    found: Found
    record: Record
    likeness: Likeness
    wording: str  # the one of the record's that is closest


def compare_with_memory(
    searcher: Searcher, seen: Sequence[Statement], accept: Callable[[Found], bool], also: Iterable[Found] = ()
) -> dict[Note, Compared]:
    """The notes whose errors share the rarest words of `seen`'s best lines, and `also`, each compared with it."""
    candidates = list(also)
    for statement in (
        each for each in seen[:_LINES_LOOKED_UP] if each.weight >= _LEAST_WEIGHT * seen[0].weight
    ):
        most = _CANDIDATES_PER_LINE * (3 if statement is seen[0] else 1)
        candidates += islice(filter(accept, with_words_of(searcher, statement)), most)
    return {note: compare(found, seen) for note, found in {each.note: each for each in candidates}.items()}


def with_words_of(searcher: Searcher, statement: Statement) -> Iterator[Found]:
    words = rarest(searcher, literal_terms(statement.searchable()), ERROR)
    return chain.from_iterable(map(searcher.found, searcher.match(words, ERROR).best_first(_LEAST_SCORE)))


def compare(found: Found, seen: Sequence[Statement]) -> Compared:
    record = record_of(found)
    notes = f"{record.cause}\n{record.fix}"
    every = (
        Compared(found, record, likeness(statements(text), seen, notes), text) for text in record.wordings
    )
    return max(every, key=lambda each: (each.likeness.same, each.likeness.closeness))
