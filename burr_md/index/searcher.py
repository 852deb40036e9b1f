"""Looking terms up and ranking notes by BM25, over several stores' indexes as if they were one."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple, TypeVar

from whoosh.scoring import bm25

from burr_md.errors import BurrError
from burr_md.index.storage import Segment, discard_index, opened
from burr_md.index.terms import stem
from burr_md.store.lookup import Found
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store

T = TypeVar("T")

TEXT = {"title": 3.0, "body": 1.0, "error": 0.7}
ERROR = {"error": 1.0}
_K1, _B = 1.2, 0.6


class Word(NamedTuple):
    """One word of a query: the index terms that may stand for it, each with its worth."""

    forms: Mapping[str, float]
    weight: float = 1.0


class Candidate(NamedTuple):
    found: Found
    score: float
    matched: int  # bit n is set if the note has the query's nth word


class Searcher:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self._readers = [segment.reader for segment in segments]
        self.total = sum(reader.doc_count_all() for reader in self._readers)

    def frequency(self, term: str, fields: Mapping[str, float] = TEXT) -> int:
        """Roughly how many notes hold `term`: deleted ones count until their segment is merged."""
        return max(sum(reader.doc_frequency(field, term) for reader in self._readers) for field in fields)

    def holds_errors(self) -> bool:
        return any(reader.field_length("error") for reader in self._readers)

    def starting_with(self, prefix: str) -> set[str]:
        return {
            term.decode()
            for reader in self._readers
            for field in TEXT
            if field in reader.indexed_field_names()
            for term in reader.expand_prefix(field, prefix)
        }

    def inflections(self, word: str) -> set[str]:
        """The index's other forms of an English word. Stems are not indexed, so typed words stay available."""
        root = stem(word)
        if len(root) < 3 or not (word.isascii() and word.isalpha()):
            return set()
        prefix = root[:-1] if root[-1] in "iey" and len(root) > 3 else root
        return {term for term in self.starting_with(prefix) if term != word and stem(term) == root}

    def spelled_like(self, word: str) -> str | None:
        """The commonest word that one slip of the hand (two, in a long word) would turn into `word`."""
        from whoosh.support.levenshtein import damerau_levenshtein

        allowed, letters = 1 if len(word) < 10 else 2, set(word)
        near = [
            (distance, -self.frequency(term), term)
            for term in self.starting_with(word[0])
            if abs(len(term) - len(word)) <= allowed
            and len(letters ^ set(term)) <= 2 * allowed
            and term.isalpha()
            if 0 < (distance := damerau_levenshtein(word, term, limit=allowed)) <= allowed
        ]
        return min(near)[2] if near else None

    def rank(self, words: Sequence[Word], fields: Mapping[str, float] = TEXT) -> Iterator[Candidate]:
        """Every note that has any of `words`, best first."""
        scores: dict[tuple[int, int], float] = {}
        matched: dict[tuple[int, int], int] = {}
        for position, word in enumerate(words):
            counts = {field: self._counts(word, field) for field in fields}
            holders = set().union(*counts.values())
            rarity = math.log(1 + (self.total - len(holders) + 0.5) / (len(holders) + 0.5)) * word.weight
            for field, found in counts.items():
                average = self._average_length(field)
                for key, times in found.items():
                    length = self._readers[key[0]].doc_field_length(key[1], field, 1)
                    gain = fields[field] * bm25(rarity, times, length, average, _B, _K1)
                    scores[key] = scores.get(key, 0.0) + gain
            for key in holders:
                matched[key] = matched.get(key, 0) | 1 << position
        for key in sorted(scores, key=scores.__getitem__, reverse=True):
            segment = self._segments[key[0]]
            for note in segment.notes[key[1]]:
                yield Candidate(Found(segment.store, segment.snapshot, note), scores[key], matched[key])

    def _counts(self, word: Word, field: str) -> dict[tuple[int, int], float]:
        counts: dict[tuple[int, int], float] = {}
        for number, (reader, notes, _, _) in enumerate(self._segments):
            for form, worth in word.forms.items():
                if (field, form) not in reader:
                    continue
                postings = reader.postings(field, form)
                while postings.is_active():
                    if notes[document := postings.id()]:
                        counts[number, document] = (
                            counts.get((number, document), 0.0) + postings.weight() * worth
                        )
                    postings.next()
        return counts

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
