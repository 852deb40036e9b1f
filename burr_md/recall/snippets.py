"""The passage of a note that best shows why it was found."""

from collections.abc import Set
from typing import NamedTuple

from burr_md.index.terms import fold, is_unspaced, terms_of, token_pattern

_WIDTH = 160


class Snippet(NamedTuple):
    line: int
    text: str
    highlights: tuple[tuple[int, int], ...]


def best_snippet(file_text: str, body: str, terms: Set[str], phrase: str) -> Snippet:
    """The body's line with the whole `phrase` or else the most of `terms`; failing that, its first."""
    rows = body.split("\n")
    first = file_text.removesuffix("\n").count("\n") + 2 - len(rows)
    best, most = None, 0.0
    for number, row in enumerate(rows):
        folded = fold(row)
        if not any(term in folded.replace("_", "") for term in terms) and phrase not in folded:
            continue
        held = {term for token in token_pattern(row).findall(row) for term in terms_of(token)}
        worth = len(held & terms) + (len(terms) + 1) * (phrase in folded)
        if worth > most:
            best, most = number, worth
    shown = best if best is not None else next((n for n, row in enumerate(rows) if row.strip()), 0)
    text = _window(" ".join(rows[shown].split()), terms, phrase)
    return Snippet(1 if best is None else first + best, text, highlights(text, terms))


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
