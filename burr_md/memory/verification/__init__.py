"""Judging whether a text is evidence that a check ran and succeeded."""

import re

from burr_md.memory.verification.output import judge_output, rows_of
from burr_md.memory.verification.statement import judge_statement

_RUNNERS_SUMMARY = re.compile(r"\W*\d+ \w+(?:, \d+ \w+)* in [\d.]+s\W*")


def missing_evidence(text: str) -> str | None:
    """Why `text` does not show a check succeeding, or None if it does."""
    rows = rows_of(re.sub(r"(?i)^\s*ok(ay)?[,!.]\s+(?=\w)", "", text))  # an OK that only opens a remark
    if not rows:
        return "none was given"
    is_output = len(rows) > 3 or (len(rows) > 1 and _RUNNERS_SUMMARY.fullmatch(rows[-1]))
    return judge_output(rows) if is_output else judge_statement("\n".join(rows))
