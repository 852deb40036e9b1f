"""The passage of a note that best shows why it was found."""

import re
from collections.abc import Set
from typing import NamedTuple

from burr_md.index.terms import fold, is_unspaced, terms_of, token_pattern
from burr_md.store.notes.schema import OWN_KEYS

_WIDTH = 160
_OWN_KEY = re.compile(rf"""(?i)\s*["']?({"|".join(OWN_KEYS)})["']?\s*[:=]|---|\+\+\+""")


class Snippet(NamedTuple):
    line: int
    text: str
    highlights: tuple[tuple[int, int], ...]


def best_snippet(file_text: str, body: str, terms: Set[str], phrase: str, *, fields: bool) -> Snippet:
    """The line with the whole `phrase` or else the most of `terms`; failing that, the body's first.

    With `fields`, a line of the frontmatter is shown if it is better than any of the body's.
    """
    lines = list(enumerate(file_text.removesuffix("\n").split("\n"), 1))
    start = max(0, len(lines) - body.count("\n") - 1) if body else len(lines)
    header = [line for line in lines[:start] if fields and not _OWN_KEY.match(line[1])]
    best, most = None, 0.0
    for number, row in [*lines[start:], *header]:
        folded = fold(row)
        if not any(term in folded.replace("_", "") for term in terms) and phrase not in folded:
            continue
        held = {term for token in token_pattern(row).findall(row) for term in terms_of(token)}
        worth = len(held & terms) + (len(terms) + 1) * (phrase in folded)
        if worth > most:
            best, most = (number, row), worth
    number, row = best or (1, next((row for _, row in lines[start:] if row.strip()), ""))
    text = _window(" ".join(row.split()), terms, phrase)
    return Snippet(number, text, highlights(text, terms))


def highlights(text: str, terms: Set[str]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for match in token_pattern(text).finditer(text):
        if is_unspaced(match[0]):
            places = range(*match.span())
            found = [(n, n + size) for n in places for size in (1, 2) if fold(text[n : n + size]) in terms]
        else:
            found = [] if terms.isdisjoint(terms_of(match[0])) else [match.span()]
        for start, end in found:
            spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, min(end, len(text))))
    return tuple(spans)


def _window(line: str, terms: Set[str], phrase: str) -> str:
    if len(line) <= _WIDTH:
        return line
    at = fold(line).find(phrase)
    if at < 0:
        at = next(iter(highlights(line[:100_000], terms)), (0, 0))[0]
    start = max(0, min(at - _WIDTH // 4, len(line) - _WIDTH))
    start = line.find(" ", start, at) + 1 or start if start else 0
    return f"{'…' if start else ''}{line[start : start + _WIDTH]}{'…' if start + _WIDTH < len(line) else ''}"
