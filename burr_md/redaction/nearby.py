"""Secrets that stand near their name in a layout that no pattern foresees: a table, a list, a dump, a sentence."""

import re
from collections.abc import Iterator

from burr_md.redaction.names import MENTION, needed_strength
from burr_md.redaction.values import Strength, is_code, strength

_REACH = 100  # characters
_PIECE = r"""[^\s"'`<>()\[\]{},;|\\]{8,}+"""


def near_names(text: str) -> Iterator[tuple[int, int]]:
    """The values that could be nothing but a secret, on a line that names one or just after it."""
    done = 0
    for word in re.finditer(
        rf"(?<![\w-])(?=[\w-]{{0,60}}?(?i:{MENTION}))(?:(?i:api|access) )?[\w-]{{2,80}}+", text
    ):
        before = text[max(0, word.start() - _REACH) : word.start()].rpartition("\n")[2]
        label = f"{before[-12:]}{word[0]}" if word[0].lower() == "key" else word[0]
        if word.end() + _REACH // 2 < done or needed_strength(label) not in (Strength.SLUG, Strength.CHOSEN):
            continue
        start = max(done, word.start() - len(before))
        end = word.end() + len("\n".join(text[word.end() : word.end() + _REACH].split("\n")[:3]))
        for piece in re.compile(_PIECE).finditer(text, start, end + 4000):
            if piece.start() >= end:
                break
            value, end = piece[0].rstrip(".:"), max(end, piece.end())
            if text.endswith(
                ("[[", "]("), 0, piece.start()
            ):  # a link's name and heading would look scrambled together
                value = value.partition("#")[0]
            if _is_unmistakable(value) and not _has_other_name(text, piece.start()):
                yield piece.start(), piece.start() + len(value)
        done = end


def _is_unmistakable(value: str) -> bool:
    """Hashes and ids are in one case, and addresses, paths and options have marks that a secret seldom does."""
    is_mixed = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d"))
    is_other = re.search(r"^\W|[:/]|=.*[^=]|@.*\.|\.[a-z]\w{0,4}$|\d\.\d", value)
    changes = len(re.findall(r"\d[A-Za-z]|[a-z][A-Z]", value))
    is_scrambled = changes * 5 >= len(value) or re.search(
        r"[!@#$%&*+].*\d|\d.*[!@#$%&*+]|[a-z]_?\d{2,}$", value
    )
    return (
        is_mixed
        and value.isascii()
        and bool(is_scrambled)
        and not is_other
        and not is_code(value)
        and strength(value) == Strength.RANDOM
    )


def _has_other_name(text: str, start: int) -> bool:
    """Whether the value is plainly that of something else, as in `"request_id": "…"`."""
    before = text[max(0, start - 60) : start]
    label = re.search(r"""([\w-]+)["'`]? ?(?:=>?|:)[ \t]*["'`]?$""", before)
    is_neutral = label and re.search("(?i)value|default|string|data", label[1])
    return (start > 0 and text[start - 1].isalnum()) or bool(
        label and not is_neutral and not needed_strength(label[1])
    )


def in_tables(text: str) -> Iterator[tuple[int, int]]:
    """The cells that hold a secret, because the cell before them or the head of their column names one."""
    heads: list[Strength | None] = []
    end = -2
    for row in re.finditer(r"(?m)^[^|\n]*+\|.*", text):
        cells = list(re.finditer(r"[^|]+", row[0]))
        labels = [cell[0].strip(" \t\r`*:") for cell in cells]
        needs = [needed_strength(label) if len(label) <= 40 else None for label in labels]
        heads, end = heads if row.start() == end + 1 else needs, row.end()
        for column, (cell, label) in enumerate(zip(cells, labels, strict=True)):
            named = filter(None, [*needs[max(0, column - 1) : column], *heads[column : column + 1]])
            needed = min(named, default=None)
            if (
                needed
                and " " not in label
                and strength(label) >= max(needed, Strength.CHOSEN)
                and not is_code(label)
            ):
                start = row.start() + cell.start() + cell[0].index(label)
                yield start, start + len(label)
