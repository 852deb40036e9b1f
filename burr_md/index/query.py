"""From the literal text of a query to the words that are looked up."""

from collections.abc import Mapping
from typing import NamedTuple

from burr_md.index.searcher import TEXT, Searcher, Word
from burr_md.index.synonyms import COMPLAINTS, synonyms
from burr_md.index.terms import STOP_WORDS, fold, is_unspaced, stem, terms_of, tokens

_TYPED_WORDS = 14  # a query of more was pasted, and is neither misspelt nor unfinished
_PASTED_WORDS = 24
_POSTINGS_BUDGET = 8000
_DESCRIPTION = 4  # from this many words on, a query says what it means in its own words, not the note's
# What a match is worth beside the word as typed.
_INFLECTION, _CORRECTION, _COMPLETION, _SYNONYM, _COMPLAINT = 0.85, 0.7, 0.6, 0.35, 0.3


class Query(NamedTuple):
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


def understand(searcher: Searcher, text: str, *, pasted: bool = False) -> Query:
    every = literal_terms(text)
    wanted = [term for term in every if term not in STOP_WORDS] or every
    if pasted or len(wanted) > _TYPED_WORDS:
        return Query(rarest(searcher, wanted), {}, pasted=True)
    as_typed = {fold(token) for token in tokens(text) if len(terms_of(token)) == 1}
    describes = len(text.split()) >= _DESCRIPTION
    words, corrections = [], {}
    for term in wanted:
        forms = _forms(searcher, term, 1.0)
        if not forms and term in as_typed:
            forms = {} if describes else _completions(searcher, term)
            if not forms and len(term) >= 5 and term.isalpha() and (meant := searcher.spelled_like(term)):
                corrections[term] = meant
                forms = _forms(searcher, meant, _CORRECTION)
        for other in sorted(synonyms(term)) if describes else ():
            forms = _forms(searcher, other, _SYNONYM) | forms
        vague = stem(term) in COMPLAINTS
        words.append(Word(forms, _COMPLAINT if describes and vague else 1.0, vague))
    return Query(words, corrections, pasted=False)


def _forms(searcher: Searcher, word: str, worth: float) -> dict[str, float]:
    forms = dict.fromkeys(searcher.inflections(word), worth * _INFLECTION)
    return forms | {word: worth} if searcher.frequency(word) else forms


def rarest(searcher: Searcher, terms: list[str], fields: Mapping[str, float] = TEXT) -> list[Word]:
    """The terms that tell notes apart best. Common ones cost the most to look up and say the least."""
    # The ends of a long log hold what failed; the middle is progress.
    candidates = terms if len(terms) <= 400 else [*terms[:150], *terms[-250:]]
    counted = sorted(
        (n, term) for term in candidates if not term.isdigit() and (n := searcher.frequency(term, fields))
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
