"""Looking terms up and ranking notes by BM25F, over several stores' indexes as if they were one."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import compress
from typing import NamedTuple, TypeVar

from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.index.segments import LONGEST, read_postings
from burr_md.index.storage import Segment, discard_index, opened
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store

T = TypeVar("T")

TEXT = {"title": 3.0, "body": 1.0, "error": 0.7}
ERROR = {"error": 1.0}
_K1, _B = 1.5, 0.75


class Word(NamedTuple):
    """One word of a query: the index terms that may stand for it, each with its worth."""

    term: str
    forms: Mapping[str, float]


class Matches:
    """The documents that have any of a query's words, scored by BM25F.

    A word's weighted counts in all fields are added up before they saturate, so a word that is in both title and
    body is worth less than two different words.
    """

    def __init__(self, counts: Sequence[Mapping[int, float]], total: int) -> None:
        self._counts = counts
        self._rarities = [math.log(1 + (total - len(each) + 0.5) / (len(each) + 0.5)) for each in counts]
        self._scores: dict[int, float] = {}
        for rarity, each in zip(self._rarities, counts, strict=True):
            for document, count in each.items():
                self._scores[document] = self._scores.get(document, 0.0) + rarity * count / (count + _K1)

    def best_first(self, least: float = 0) -> list[int]:
        """Those that have at least this share of the best one's score."""
        floor = least * max(self._scores.values(), default=0) if least else 0
        kept = [each for each, score in self._scores.items() if score >= floor] if floor else self._scores
        return sorted(kept, key=self._scores.__getitem__, reverse=True)

    def with_every_word(self) -> set[int]:
        return set(min(self._counts, key=len, default=())).intersection(*self._counts)

    def counts(self, document: int) -> list[float]:
        """For each word, how often the document has it, weighted by field and by length."""
        return [each.get(document, 0.0) for each in self._counts]

    def score(self, counts: Iterable[float]) -> float:
        """From 0 to 1: the share of the score that a document with endless counts of every word would have."""
        gains = (rarity * count / (count + _K1) for rarity, count in zip(self._rarities, counts, strict=True))
        return sum(gains) / sum(self._rarities)

    def share(self, counts: Iterable[float]) -> float:
        """How much of the query a document has, with each word weighed by its rarity."""
        return sum(compress(self._rarities, counts)) / sum(self._rarities)


class Searcher:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self._readers = [segment.reader for segment in segments]
        self.total = sum(reader.doc_count_all() for reader in self._readers)

    def frequency(self, term: str, fields: Iterable[str] = TEXT) -> int:
        """Roughly how many notes hold `term`: deleted ones count until their segment is merged."""
        return max(sum(reader.doc_frequency(field, term) for reader in self._readers) for field in fields)

    def holds_errors(self) -> bool:
        return any(reader.field_length("error") for reader in self._readers)

    @cached_property
    def languages(self) -> set[str]:
        """Those that the vocabulary has entries for."""
        return self.starting_with("", ["languages"])

    def starting_with(self, prefix: str, fields: Iterable[str] = TEXT) -> set[str]:
        return {
            term.decode()
            for reader in self._readers
            for field in fields
            if field in reader.indexed_field_names()
            for term in reader.expand_prefix(field, prefix)
        }

    def match(self, words: Sequence[Word], fields: Mapping[str, float] = TEXT) -> Matches:
        counts: list[dict[int, float]] = [{} for _ in words]
        for field, weight in fields.items():
            slope = _B * LONGEST / self._average_length(field)
            for word, each in zip(words, counts, strict=True):
                for form, worth in word.forms.items():
                    self._add_counts(each, field, form, weight * worth, slope)
        return Matches(counts, self.total)

    def found(self, document: int) -> list[Found]:
        number, position = divmod(document, len(self._segments))
        return self._segments[position].found(number)

    def _add_counts(
        self, counts: dict[int, float], field: str, term: str, weight: float, slope: float
    ) -> None:
        step, floor, so_far = len(self._readers), 1 - _B, counts.get
        for position, reader in enumerate(self._readers):
            for number, packed in read_postings(reader, field, term) if (field, term) in reader else ():
                length, document = packed % 1, number * step + position
                counts[document] = so_far(document, 0.0) + (packed - length) * weight / (
                    floor + slope * length
                )

    def _average_length(self, field: str) -> float:
        if field in ERROR:  # most notes have none, which would drag a true average towards zero
            return 30.0
        return max(1.0, sum(int(reader.field_length(field)) for reader in self._readers) / (self.total or 1))


def with_searcher(sources: Sequence[tuple[Store, Snapshot]], work: Callable[[Searcher], T]) -> T:
    """Run `work` on up-to-date indexes. One that fails is rebuilt, or failing that replaced in memory."""

    def attempt(on_disk: bool) -> T:
        with ExitStack() as stack:
            opened_all = [stack.enter_context(opened(*source, on_disk=on_disk)) for source in sources]
            return work(Searcher([segment for segments in opened_all for segment in segments]))

    # The first failure may be only another process merging segments. A damaged file can raise anything.
    for rebuild in (False, False, True):
        try:
            for store, _ in sources if rebuild else ():
                discard_index(store)
            return attempt(on_disk=True)
        except BurrError:
            raise
        except Exception:
            continue
    return attempt(on_disk=False)
