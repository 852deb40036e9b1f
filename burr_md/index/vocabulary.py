"""The index's list of which terms have which stem, for every language but English.

An entry is `language|stem|term`, with the stem written backwards. So the forms of a word lie together, and next to
them lie the compounds that end in it. English needs no entries: its forms begin alike, and are stemmed when searched.
"""

from collections.abc import Sequence
from itertools import filterfalse

from burr_md.index.stems import ENGLISH, UNKNOWN, languages_for, latin_language, stem
from burr_md.index.terms import LONGEST_TERM
from burr_md.text.folding import fold, script_of

_SHORTEST_COMPOUND = 8


def entries_for(tokens: Sequence[str]) -> set[str]:
    """The entries for one note. A long word of unknown language is listed as its own stem: it may be a compound."""
    words = [token.lower() for token in tokens if token[0].isalpha() and "_" not in token]
    foreign = set(filterfalse(str.isascii, words))
    unlatin = {word for word in foreign if script_of(word) != "LATIN"}
    language = latin_language([word for word in words if word not in unlatin] if unlatin else words)
    latin = () if language == ENGLISH else (language,)
    entries = set()
    for word in set(words) if latin else foreign:
        term = fold(word)
        for each in languages_for(word, latin) if 0 < len(term) <= LONGEST_TERM else ():
            if each != UNKNOWN:
                entries.add(f"{ending_in(stem(word, each), each)}|{term}")
            elif len(term) >= _SHORTEST_COMPOUND:
                entries.add(f"{ending_in(term, each)}|{term}")
    return entries


def ending_in(root: str, language: str) -> str:
    """How the entries begin whose stem ends in `root`."""
    return f"{language}|{root[::-1]}"


def language_of_entry(entry: str) -> str:
    return entry.partition("|")[0]


def stem_and_term(entry: str) -> tuple[str, str]:
    _, backwards, term = entry.split("|")
    return backwards[::-1], term
