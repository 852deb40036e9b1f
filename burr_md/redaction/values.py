"""How much a value looks like a secret by itself. The name beside it decides how much is enough."""

import re
from enum import IntEnum


class Strength(IntEnum):
    NONE = 0  # a word, a variable, a placeholder, a path or code
    SLUG = 1  # `summer-2024`: someone's password, or a setting such as `blue-500`
    CHOSEN = 2  # `hunter2`: how people make passwords, and name things such as `base64`
    RANDOM = 3  # `Zq7wePt91x` or `Sundial#58`: nothing but a secret or an id looks like this


_STAND_IN = (
    r"\$[{(].*|\$[A-Za-z_]+[0-9]?|\$[A-Z_0-9]+|\$env:.*|%\w+%|%\(?\w*\)?[sdv]"  # variables
    r"|[#%]?\{.*|<[^>]*>.*|<[\w%?=-]+"  # templates
    r"|\[(?:[A-Z]+|[a-z]\d{1,2})\]?|.*(?:\.\.|…|\*\*\*|•••|[xX]{4}).*|[xX]{1,3}|[\W_]+"  # masks
    r"|(?:\.{0,2}|~)(?:/[\w.@-]{1,24})+/?|[A-Za-z]:\\.*|[\w+-]+://.*|arn:.*|--?[a-z][\w-]*|#[0-9a-fA-F]{3,8}"
    r"|[~^<>=]{0,2}v?\d{1,5}(?:[.,:/-]\d{1,4})*[A-Za-z%+]{0,3}|\d+-[a-z]+"  # amounts and versions
    r"|\d{4}-\d\d-\d\d[T ].*"  # dates
)
_PARTS = r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|[^\W\d_]+"
_LONGEST_WORD = 13
# The small words that make a sentence or a label of a phrase.
GRAMMAR = frozenset(
    """a an and are as at be but by can cannot do does for from has have here if in is it may must no not of on or
    please should so that the then this to too was when will with you your""".split()
)


def strength(value: str) -> Strength:
    if not value.strip() or re.fullmatch(_STAND_IN, value[:300], re.S):
        return Strength.NONE
    value = value[:300].rstrip(".,:?!") or value
    if re.fullmatch(r"[\d ]+", value):
        return Strength.CHOSEN
    parts = re.findall(_PARTS, value)
    has_digit, has_symbol = re.search(r"\d", value), re.search(r"(?<=.)[!@#$%^&*+=~]", value)
    if len(value) == 1 or (not value.isascii() and not re.search(r"\d\W?$", value)):
        return Strength.NONE
    if not _reads_as_words(parts):
        return Strength.RANDOM if len(value) >= 8 and (has_digit or len(value) >= 16) else Strength.CHOSEN
    if has_symbol:
        return Strength.RANDOM if has_digit and len(value) >= 8 else Strength.CHOSEN
    if re.search(
        "[a-z\\d](?:Token|Secret|Password|Key|Credentials?)$", value
    ):  # a type, such as `OAuth2Token`
        return Strength.NONE
    if has_digit:
        if re.fullmatch(r"(?:[a-z]+[-_./:])+v?\d+(?:[-_./:]\w+)*|[A-Z][A-Z_]+\d{0,2}(?:_[A-Z0-9]+)+", value):
            return Strength.SLUG
        is_capitalised = value[0].isupper() and not value.isupper() and len(value) >= 9
        return Strength.RANDOM if is_capitalised and re.search(r"\d\d$", value) else Strength.CHOSEN
    return Strength.SLUG if any(len(part) > _LONGEST_WORD for part in parts) else Strength.NONE


def is_code(value: str) -> bool:
    """Whether an unquoted value fetches the secret: `config.db2.password`, `getenv(...)`, `secrets[0]`."""
    start = re.match(r"[$@&*:]?([A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*)([(\[<]|$)", value)
    if not start or not (start[2] or re.search(r"^\W|\.|::|->", value)):
        return False
    return value.endswith("(") or (
        _reads_as_words(re.findall(_PARTS, start[1])) and not re.search(r"[A-Z][a-z]+\d+$", start[1])
    )


def is_passphrase(value: str) -> bool:
    """Several words in quotes, unless they are a message or a label."""
    words = re.split("[ -]", value.lower())
    return (
        len(words) >= (2 if " " in value else 3)
        and value[0].islower()
        and all(map(str.isalnum, words))
        and GRAMMAR.isdisjoint(words)
        and not re.search("pass|secret", value)
    )


def _reads_as_words(parts: list[str]) -> bool:
    """Words and abbreviations, as opposed to what chance leaves between capitals and digits."""
    words = sum(len(part) for part in parts if _is_word(part))
    short = sum(len(part) for part in parts if not _is_word(part) and len(part) <= 4)
    rest = sum(map(len, parts)) - words - short
    if len(parts) == 1:
        return bool(words) or (parts[0].isupper() and not rest) or len(parts[0]) == 3
    return not rest and words >= short and len(parts) * 3 <= words + short + 1


def _is_word(part: str) -> bool:
    if not part.isascii():
        return True
    word = part.lower()
    vowels = len(re.findall("[aeiouy]", word))
    return len(word) <= 24 and vowels * 8 >= len(word) > 1 and not re.search("[^aeiouy]{6}|q[^ul]", word)
