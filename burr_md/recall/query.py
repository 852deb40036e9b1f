"""From the literal text of a query to the words that are looked up."""

from dataclasses import dataclass

from burr_md.index.searcher import Searcher, Word
from burr_md.index.terms import STOP_WORDS, fold, is_unspaced, terms_of, tokens

_TYPED_WORDS = 14  # a query of more was pasted, and is neither misspelt nor unfinished
_PASTED_WORDS = 24
_POSTINGS_BUDGET = 8000
_INFLECTION, _COMPLETION, _CORRECTION = 0.75, 0.6, 0.7


@dataclass(frozen=True)
class Query:
    words: list[Word]
    corrections: dict[str, str]
    pasted: bool


def literal_terms(text: str) -> list[str]:
    """The distinct terms of `text`. In unspaced scripts, pairs of characters say more than single ones."""
    found = (
        term
        for token in tokens(text)
        for term in terms_of(token)
        if len(term) > 1 or len(token) == 1 or not is_unspaced(token)
    )
    return list(dict.fromkeys(found))


def understand(searcher: Searcher, text: str) -> Query:
    every = literal_terms(text)
    wanted = [term for term in every if term not in STOP_WORDS] or every
    if len(wanted) > _TYPED_WORDS:
        return Query(rarest(searcher, wanted), {}, pasted=True)
    as_typed = {fold(token) for token in tokens(text) if len(terms_of(token)) == 1}
    words, corrections = [], {}
    for term in wanted:
        forms = dict.fromkeys(searcher.inflections(term), _INFLECTION)
        if searcher.frequency(term):
            forms[term] = 1.0
        if not forms and term in as_typed:
            forms = _completions(searcher, term)
            if not forms and len(term) >= 5 and term.isalpha() and (meant := searcher.spelled_like(term)):
                corrections[term] = meant
                forms = dict.fromkeys({meant, *searcher.inflections(meant)}, _CORRECTION)
        words.append(Word(forms))
    return Query(words, corrections, pasted=False)


def rarest(searcher: Searcher, terms: list[str]) -> list[Word]:
    """The terms that tell notes apart best. Common ones cost the most to look up and say the least."""
    # The ends of a long log hold what failed; the middle is progress.
    candidates = terms if len(terms) <= 400 else [*terms[:150], *terms[-250:]]
    counted = sorted(
        (n, term) for term in candidates if not term.isdigit() and (n := searcher.frequency(term))
    )
    words: list[Word] = []
    spent = 0
    for frequency, term in counted[:_PASTED_WORDS]:
        if (spent := spent + frequency) > _POSTINGS_BUDGET and len(words) >= 3:
            break
        words.append(Word({term: 1.0}))
    return words


def _completions(searcher: Searcher, prefix: str) -> dict[str, float]:
    found = (
        sorted(searcher.starting_with(prefix), key=lambda term: (len(term), term)) if len(prefix) >= 3 else []
    )
    return dict.fromkeys(found[:30], _COMPLETION)
