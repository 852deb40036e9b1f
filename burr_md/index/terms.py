"""From text to index terms. A query goes through the same function, so it is never syntax."""

import re
import unicodedata
from functools import lru_cache

_CJK = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
_SYMBOL = "\u2600-\u27bf\U0001f300-\U0001faff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_ASCII_TOKEN = re.compile(r"\w+(?:(?<=[A-Za-z])(?:\+\+|#)(?![\w+#]))?", re.ASCII)
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LONGEST = 60

STOP_WORDS = frozenset(
    """a about after all am an and any are as at be been but by can could did do does for from had has have how i
    if in into is it its me my of on or our s so some t than that the their them then there these they this
    to was we were what when where which while who why will with would you your""".split()
)


def fold(text: str) -> str:
    """`text` without case or accents, so that Größe, grösse and GROSSE are one word."""
    if text.isascii():
        return text.lower()
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain)


def tokens(text: str) -> list[str]:
    return token_pattern(text).findall(text)


def token_pattern(text: str) -> re.Pattern[str]:
    return _ASCII_TOKEN if text.isascii() else _unicode_token()


@lru_cache(maxsize=1)
def _unicode_token() -> re.Pattern[str]:
    """Slow to compile, and most queries do not need it."""
    word = rf"(?:[^\W{_CJK}]|[{_MARKS}])+(?:(?<=[A-Za-z])(?:\+\+|#)(?![\w+#]))?"
    return re.compile(rf"[{_CJK}\u3099\u309a]+|[{_SYMBOL}]|{word}")


def is_unspaced(token: str) -> bool:
    """Whether a token is in a script that puts no spaces between words."""
    return not token.isascii() and re.match(f"[{_CJK}]", token) is not None


@lru_cache(maxsize=1 << 16)
def terms_of(token: str) -> tuple[str, ...]:
    """A word; an identifier and its parts; or each character and pair in a run of unspaced script."""
    if is_unspaced(token):
        run = fold(token)
        return (*run, *(run[n : n + 2] for n in range(len(run) - 1)))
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
    return tuple(term[:_LONGEST] for term in dict.fromkeys([whole, *parts]) if term)


def terms(text: str) -> list[str]:
    return [term for token in tokens(text) for term in terms_of(token)]


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """What an English word has in common with its other forms."""
    from whoosh.lang.porter import stem as porter

    return str(porter(word)) if len(word) > 3 and word.isascii() and word.isalpha() else word
