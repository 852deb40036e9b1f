"""Removing secrets from text before it is stored, in time linear in the text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from burr_md.notices import notify
from burr_md.redaction import clients, named, nearby, shapes
from burr_md.redaction import personal as personal_details
from burr_md.redaction.names import passages_with_names
from burr_md.redaction.rule import SECRET, Rule
from burr_md.text.colour import ESCAPE, may_have_escapes
from burr_md.text.wording import count


class Secret(NamedTuple):
    kind: str
    start: int
    end: int
    replacement: str


def find_secrets(text: str, *, personal: bool = False) -> Iterator[Secret]:
    """Credentials and, if asked, what identifies a person or a network; in order, never overlapping."""
    found = _behind_colour(text, personal) if may_have_escapes(text) else _by_rules(text, personal)
    previous = None
    for finding in sorted(found, key=lambda finding: (finding.start, finding.replacement != SECRET)):
        if previous is None or finding.start >= previous.end:
            if previous:
                yield previous
            previous = finding
        elif finding.replacement == SECRET and finding.end > previous.end:
            previous = previous._replace(end=finding.end)
    if previous:
        yield previous


def _by_rules(text: str, personal: bool) -> list[Secret]:
    found = _matching(text, (*shapes.RULES, *clients.RULES, *(personal_details.RULES if personal else ())))
    passages = list(passages_with_names(text))
    for offset, end in passages:
        passage = text[offset:end]
        near = [Secret("secret", *span, SECRET) for span in nearby.near_names(passage)]
        for each in (*_matching(passage, named.RULES), *near):
            found.append(each._replace(start=offset + each.start, end=offset + each.end))
    return found + [Secret("secret", *span, SECRET) for span in (nearby.in_tables(text) if passages else ())]


def _matching(text: str, rules: Iterable[Rule]) -> list[Secret]:
    folded = text.replace("İ", "i").replace("ı", "i").casefold()  # as a pattern that ignores case sees it
    return [
        Secret(rule.kind, *match.span(match.lastindex or 0), rule.replacement)
        for rule in rules
        if rule.may_match(folded)
        for match in re.finditer(rule.pattern, text)
        if rule.applies(match)
    ]


def _behind_colour(text: str, personal: bool) -> list[Secret]:
    """A colour code may stand between a name and its value, or inside either."""
    from bisect import bisect

    pieces = re.split(f"({ESCAPE})", text)
    shown = pieces[::2]
    ends = list(accumulate(map(len, shown)))
    hidden = [0, *accumulate(map(len, pieces[1::2]))]

    def original(offset: int) -> int:
        return offset + hidden[bisect(ends, offset)]

    return [
        found._replace(start=original(found.start), end=original(found.end - 1) + 1)
        for found in _by_rules("".join(shown), personal)
    ]


def _added(findings: list[Secret], text: str, before: str, personal: bool) -> Iterator[Secret]:
    """Those that an edit brings: neither on lines that were there, nor a secret that was there on another line."""
    from bisect import bisect

    old_lines = set(before.splitlines())
    old_secrets = {before[start:end] for _, start, end, _ in find_secrets(before, personal=personal)}
    lines = text.splitlines(keepends=True)
    ends = list(accumulate(map(len, lines)))
    is_old = [line.rstrip("\r\n") in old_lines for line in lines]
    for found in findings:
        on_old_lines = all(is_old[bisect(ends, found.start) : bisect(ends, found.end - 1) + 1])
        if not on_old_lines and text[found.start : found.end] not in old_secrets:
            yield found


class Redactor:
    """Cleans the texts of one command, then says once what it took out."""

    def __init__(self, *, personal: bool) -> None:
        self._personal = personal
        self._removed: set[tuple[str, str]] = set()

    def __call__(self, text: str, before: str = "") -> str:
        """`before` is the text that this one replaces. What is kept of it stays as it is."""
        found = list(find_secrets(text, personal=self._personal)) if text else []
        pieces, at = [], 0
        for kind, start, end, replacement in (
            _added(found, text, before, self._personal) if found and before else found
        ):
            pieces += [text[at:start], replacement]
            self._removed.add((kind, text[start:end]))
            at = end
        return "".join(pieces) + text[at:]

    def report(self, advice: str = "") -> None:
        if kinds := Counter(kind for kind, _ in self._removed):
            removed = ", ".join(count(number, kind) for kind, number in sorted(kinds.items()))
            notify(f"Redacted before saving: {removed}. {advice}".rstrip())
