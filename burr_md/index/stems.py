"""What the forms of a word have in common, by the Snowball stemmers, and which stemmers a text calls for."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from burr_md.index.terms import STOP_WORDS
from burr_md.text.folding import fold, script_of

ENGLISH, UNKNOWN = "en", "?"
# Other scripts have one or two stemmers, so a word is simply given to each.
_BY_SCRIPT = {
    "ARABIC": ("ar", "fa"),
    "ARMENIAN": ("hy",),
    "CYRILLIC": ("ru", "sr"),
    "DEVANAGARI": ("hi", "ne"),
    "GREEK": ("el",),
    "HEBREW": ("yi",),
    "TAMIL": ("ta",),
}
LATIN = tuple("ca cs da de en eo es et eu fi fr ga hr hu id it lt nl no pl pt ro st sv tr".split())
COMPOUNDING = frozenset(["da", "de", "et", "fi", "hu", "nl", "no", "sv"])  # they write a compound as one word
_STEMMER_NAMES = {"hr": "sr"}
_PLAINLY_ENGLISH = 0.12  # the share of English stop words at which no other list is loaded
_FEWEST_VOTES, _LEAST_SHARE = 3, 0.06
_ENGLISH_ONLY = {word for word in STOP_WORDS if len(word) > 1}  # `a` and `i` are words in half of Europe


def stem(word: str, language: str = ENGLISH) -> str:
    """`word` is as it was written, since most stemmers go by its accents. The stem is folded."""
    word = unicodedata.normalize("NFKC", word).lower().replace("i\u0307", "i")
    if language == "ar" and "ال" not in (word := fold(word))[:3] and not word.startswith("لل"):
        word = f"ال{word}"  # without the article, the stemmer takes a plural noun for a verb
    return fold(_stemmer(language).stemWord(word))


def languages_for(word: str, latin: Sequence[str]) -> Sequence[str]:
    """The languages to stem a word in: those of its script or, for the Latin one, those given."""
    return latin if (script := script_of(word)) == "LATIN" else _BY_SCRIPT.get(script, ())


def latin_language(words: Sequence[str]) -> str:
    """The language whose stop words a text has most of. A few words, or a list of names, give UNKNOWN."""
    if sum(map(_ENGLISH_ONLY.__contains__, words)) >= _PLAINLY_ENGLISH * len(words):
        return ENGLISH
    if len(distinct := set(words)) <= _FEWEST_VOTES:
        return UNKNOWN
    votes = Counter(language for word in distinct for language in _by_stop_word().get(word, ()))
    language, most = max(
        votes.items(), key=lambda vote: (vote[1], vote[0] == ENGLISH, vote[0]), default=("", 0)
    )
    return language if most >= max(_FEWEST_VOTES, _LEAST_SHARE * len(distinct)) else UNKNOWN


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(_STEMMER_NAMES.get(language, language))


@cache
def _by_stop_word() -> dict[str, list[str]]:
    from stopwordsiso import stopwords

    languages: dict[str, list[str]] = {}
    for language in LATIN:
        for word in STOP_WORDS if language == ENGLISH else stopwords(language):
            if len(word) > 1:
                languages.setdefault(word, []).append(language)
    return languages
