"""The first step of ranking: the notes that have the query's words, in their text or in the titles above them."""

from collections.abc import Iterator
from itertools import chain, islice

from burr_md.finding import Found
from burr_md.index.query import Query
from burr_md.index.searcher import Searcher
from burr_md.index.terms import terms
from burr_md.recall.ranked import Accept, Ranked, by_score
from burr_md.store.read.tree import Note

_CONSIDERED = 100
_ABOVE = 1.0  # a word in the title of a card above counts as one more in the note's own text
_WEAKEST = 0.2  # of the best score: below it, a note that lacks some of the words is noise


def by_words(
    searcher: Searcher, query: Query, accept: Accept, limit: int
) -> tuple[list[Ranked], Iterator[Ranked]]:
    """The best notes; and on demand, further ones that have every word."""
    matches, above = searcher.match(query.words), _TitlesAbove()
    fewest = min(2, len(query.words)) if query.pasted else 1

    def notes_of(document: int) -> Iterator[Ranked]:
        own = matches.counts(document)
        for found in filter(accept, searcher.found(document)) if sum(map(bool, own)) >= fewest else ():
            # A card that is only a folder has nothing to show for a part of the query.
            if (each := scored(found, own)).is_complete or found.note.path:
                yield each

    def scored(found: Found, own: list[float]) -> Ranked:
        context = above.of(found.note)
        counts = [
            n + _ABOVE * (not context.isdisjoint(w.forms)) for n, w in zip(own, query.words, strict=True)
        ]
        held = frozenset(word.term for word, count in zip(query.words, counts, strict=True) if count)
        return Ranked(found, matches.score(counts), matches.share(counts), held)

    def further() -> Iterator[Ranked]:
        yield from chain.from_iterable(
            map(notes_of, filter(matches.with_every_word().__contains__, documents))
        )

    documents = iter(matches.best_first())
    best = islice(filter(None, (list(notes_of(each)) for each in documents)), max(_CONSIDERED, 3 * limit))
    return by_score(chain.from_iterable(best)), further()


def without_weak(ranked: list[Ranked]) -> list[Ranked]:
    return [each for each in ranked if each.is_complete or each.score >= ranked[0].score * _WEAKEST]


class _TitlesAbove:
    """The index knows a note by its content alone, so that a move costs it nothing. Its place is added here."""

    def __init__(self) -> None:
        self._down_to: dict[Note, frozenset[str]] = {}

    def of(self, note: Note) -> frozenset[str]:
        words = frozenset[str]()
        for card in note.ancestors():
            if card not in self._down_to:
                self._down_to[card] = words.union(terms(card.title))
            words = self._down_to[card]
        return words
