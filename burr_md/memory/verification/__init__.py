"""Judging whether a text is evidence that a check ran and succeeded."""

import re

from burr_md.memory.verification import phrases
from burr_md.memory.verification.output import judge_output, rows_of
from burr_md.memory.verification.statement import judge_statement

_RUNNERS_SUMMARY = re.compile(r"\W*\d+ \w+(?:, \d+ \w+)* in [\d.]+s\W*")
_PROSE = r"\b(?:I|we|it|the|a|my|now|after|before|again|came|was|were|is|are|ran|reran|nobody|exit\w*|rc)\b"


def missing_evidence(text: str) -> str | None:
    """Why `text` does not show a check succeeding, or None if it does."""
    rows = rows_of(re.sub(r"(?i)^\s*ok(ay)?[,!.]\s+(?=\w)", "", text))  # an OK that only opens a remark
    if not rows:
        return "none was given"
    is_output = len(rows) > 3 or (len(rows) > 1 and _RUNNERS_SUMMARY.fullmatch(rows[-1]))
    return judge_output(rows) if is_output else judge_statement("\n".join(rows))


def proof_in(text: str) -> str:
    """`output` if an accepted text has a runner's own closing line, and `stated` if someone only says so."""

    def is_runners(row: str) -> bool:
        signs = (phrases.PASSED_COUNT, phrases.NO_FAULTS, phrases.CLOSING)
        is_terse = re.search(r"\d|[A-Z]{2}|!$", row) and not re.search(_PROSE, row)
        return bool(is_terse) and any(sign.search(row) for sign in signs)

    return "output" if any(map(is_runners, reversed(rows_of(text)[-40:]))) else "stated"
