"""From text to index terms. A query goes through the same function, so it is never syntax."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from burr_md.text.folding import CharacterMap, fold, is_invisible, script_of

# These put no spaces between words. Korean does, but it joins particles to them.
_UNSPACED = frozenset("CJK IDEOGRAPHIC HIRAGANA KATAKANA HANGUL THAI LAO KHMER MYANMAR".split())
_SUFFIX = r"(?:(?<=[A-Za-z])(?:\+\+|#)(?![\w+#]))?"  # as in C++ and F#
_ASCII_TOKEN = re.compile(rf"\w+{_SUFFIX}", re.ASCII)
# `re` has no classes for scripts or marks, so other text is matched with each character replaced by one for its class.
_LETTER, _MARK, _UNSPACED_LETTER, _SYMBOL = "é´中☀"
_TOKEN = re.compile(
    rf"{_UNSPACED_LETTER}[{_UNSPACED_LETTER}{_MARK}]*|{_SYMBOL}|[\w{_LETTER}][\w{_LETTER}{_MARK}]*{_SUFFIX}",
    re.ASCII,
)
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
LONGEST_TERM = 60

STOP_WORDS = frozenset(
    """a about after all am an and any are as at be been but by can could did do does for from had has have how i
    if in into is it its me my of on or our s so some t than that the their them then there these they this
    to was we were what when where which while who why will with would you your""".split()
)


def tokens(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    return [text[start:end] for start, end in token_spans(text)]


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    matches = _ASCII_TOKEN.finditer(text) if text.isascii() else _TOKEN.finditer(text.translate(_CLASSES))
    return (match.span() for match in matches)


def is_unspaced(token: str) -> bool:
    """Whether a token is in a script that puts no spaces between words."""
    return _CLASSES[ord(token[0])] == _UNSPACED_LETTER


@lru_cache(maxsize=1 << 16)
def terms_of(token: str) -> tuple[str, ...]:
    """A word; an identifier and its parts; or each character and pair in a run of unspaced script."""
    if token.isascii() and token.isalpha() and token[1:].islower():  # as most are
        return (token.lower()[:LONGEST_TERM],)
    if token and is_unspaced(token):
        run = fold(token)
        return (*run, *(run[n : n + 2] for n in range(len(run) - 1)))
    token = unicodedata.normalize("NFKC", token)
    whole = fold(token).replace("_", "")
    if token.isascii() and not token.endswith(("+", "#")):
        parts = [part.lower() for part in _PART.findall(token)]
        # Cutting a hash or a generated name at every digit would only make noise.
        if sum(part.isdigit() for part in parts) > 1 and "_" not in token:
            parts = []
        # The 2 of `oauth2` would match any numbered list; the 2339 of `TS2339` is worth finding.
        parts = [part for part in parts if len(part) > (2 if part.isdigit() else 1)]
    else:
        parts = [fold(part) for part in token.split("_") if part]
    return tuple(term[:LONGEST_TERM] for term in dict.fromkeys([whole, *parts]) if term)


def terms(text: str) -> list[str]:
    return [term for token in tokens(text) for term in terms_of(token)]


def _class_of(character: str) -> str:
    if character.isascii():
        return character
    if unicodedata.category(character).startswith("M") or is_invisible(character) or character in "ﾞﾟ":
        return _MARK
    if character.isalnum():
        return _UNSPACED_LETTER if script_of(character) in _UNSPACED else _LETTER
    return _SYMBOL if "\u2600" <= character <= "\u27bf" or "\U0001f300" <= character <= "\U0001faff" else " "


_CLASSES = CharacterMap(_class_of)
