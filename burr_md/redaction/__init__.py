"""Removing secrets from text before it is stored, in time linear in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from burr_md.notices import notify
from burr_md.redaction import credentials
from burr_md.redaction import personal as personal_details
from burr_md.redaction.rule import SECRET
from burr_md.text.wording import count


class Finding(NamedTuple):
    kind: str
    start: int
    end: int
    replacement: str


def find_secrets(text: str, *, personal: bool = False) -> Iterator[Finding]:
    """Credentials and, if asked, what identifies a person or a network; in order, never overlapping."""
    folded = text.replace("İ", "i").replace("ı", "i").casefold()  # as a pattern that ignores case sees it
    found = [
        Finding(
            rule.kind, match.start(match.lastindex or 0), match.end(match.lastindex or 0), rule.replacement
        )
        for rule in (*credentials.RULES, *(personal_details.RULES if personal else ()))
        if rule.may_match(folded)
        for match in re.finditer(rule.pattern, text)
        if rule.applies(match)
    ]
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


class Redactor:
    """Cleans the texts of one command, then says once what it took out."""

    def __init__(self, *, personal: bool) -> None:
        self._personal = personal
        self._removed: set[tuple[str, str]] = set()

    def __call__(self, text: str) -> str:
        pieces, at = [], 0
        for kind, start, end, replacement in find_secrets(text, personal=self._personal) if text else ():
            pieces += [text[at:start], replacement]
            self._removed.add((kind, text[start:end]))
            at = end
        return "".join(pieces) + text[at:]

    def report(self, advice: str = "") -> None:
        if kinds := Counter(kind for kind, _ in self._removed):
            removed = ", ".join(count(number, kind) for kind, number in sorted(kinds.items()))
            notify(f"Redacted before saving: {removed}. {advice}".rstrip())
