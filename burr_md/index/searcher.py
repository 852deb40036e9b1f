"""Looking terms up and ranking notes by BM25, over several stores' indexes as if they were one."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple, TypeVar

from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.index.documents import LONGEST
from burr_md.index.storage import Segment, discard_index, opened
from burr_md.index.terms import stem
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store

T = TypeVar("T")

TEXT = {"title": 3.0, "body": 1.0, "error": 0.7}
ERROR = {"error": 1.0}
_K1, _B = 1.2, 0.6


class Word(NamedTuple):
    """One word of a query: the index terms that may stand for it, each with its worth."""

    forms: Mapping[str, float]
    weight: float = 1.0
    vague: bool = False  # such as "error", which nearly every failure has


# A score, a document, and bits of which the nth is set if it has the query's nth word. There may be 100,000.
Candidate = tuple[float, int, int]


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

    def rank(
        self,
        words: Sequence[Word],
        fields: Mapping[str, float] = TEXT,
        worth: Callable[[int], float] = lambda _: 1.0,
    ) -> list[Candidate]:
        """Every document that has any of `words`, best first. `worth` gives a factor for the words that one has."""
        scores: dict[int, float] = {}
        matched: dict[int, int] = {}
        for position, word in enumerate(words):
            gains: dict[int, float] = {}
            for field, weight in fields.items():
                self._add_gains(gains, word, field, weight)
            rarity = math.log(1 + (self.total - len(gains) + 0.5) / (len(gains) + 0.5)) * word.weight
            bit = 1 << position
            for document, gain in gains.items():
                scores[document] = scores.get(document, 0.0) + gain * rarity
                matched[document] = matched.get(document, 0) | bit
        factors = {bits: worth(bits) for bits in set(matched.values())}
        rows = zip(scores.values(), scores, matched.values(), strict=True)
        return sorted(
            ((score * factors[bits], document, bits) for score, document, bits in rows), reverse=True
        )

    def found(self, document: int) -> list[Found]:
        number, position = divmod(document, len(self._segments))
        return self._segments[position].found(number)

    def _add_gains(self, gains: dict[int, float], word: Word, field: str, weight: float) -> None:
        """BM25 less the word's rarity, which is known only when all fields have been read."""
        slope, floor = _K1 * _B * LONGEST / self._average_length(field), _K1 * (1 - _B)
        step, top = len(self._readers), weight * (_K1 + 1)
        for position, reader in enumerate(self._readers):
            counts: dict[int, float] = {}
            for form, worth in word.forms.items():
                if (field, form) not in reader:
                    continue
                for number, packed in _postings(reader, field, form):
                    times, length = divmod(packed, 1)
                    counts[number] = counts.get(number, 0.0) + times * worth / (floor + slope * length)
            for number, relative in counts.items():
                document = number * step + position
                gains[document] = gains.get(document, 0.0) + top * relative / (relative + 1)

    def _average_length(self, field: str) -> float:
        if field in ERROR:  # most notes have none, which would drag a true average towards zero
            return 30.0
        return max(1.0, sum(int(reader.field_length(field)) for reader in self._readers) / (self.total or 1))


def _postings(reader: Any, field: str, term: str) -> Iterable[tuple[int, float]]:
    """Each document's number and weight. Going through Whoosh's filter for deleted ones would double the time."""
    postings = reader.postings(field, term)
    postings = next(iter(postings.children()), postings)
    is_active, number, weight, advance = postings.is_active, postings.id, postings.weight, postings.next
    found = []
    while is_active():
        found.append((number(), weight()))
        advance()
    return [each for each in found if not reader.is_deleted(each[0])] if reader.has_deletions() else found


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
