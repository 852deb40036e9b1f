"""Judging what a runner, a compiler or a linter printed."""

import re

from burr_md.memory.verification import phrases
from burr_md.text.colour import plain

NO_RESULT = "it does not say how a check ended"
_NOTHING_RAN = "it shows that no test ran"


class ReportedFailure(str):
    """The reason to give where a check says that it failed, as opposed to merely not showing that it passed."""


def rows_of(text: str) -> list[str]:
    return [row[:500] for row in plain(text).split("\n") if row.strip()]


def judge_output(rows: list[str]) -> str | None:
    """A failure that is counted tells against the run wherever it stands; one merely logged, only at the end."""
    text = "\n".join(row for row in rows if not phrases.ASIDE.match(row))
    planned = [int(row[3:]) for row in rows if re.fullmatch(r"1\.\.\d{1,9}", row)]
    kept_its_plan = planned and 0 < planned[-1] == sum(
        bool(re.match(r"ok \d+(?!.*# SKIP)", row)) for row in rows
    )
    reason = bad_counts(text) or trouble(text, after_closing=True)
    return reason or (None if shows_success(text) or kept_its_plan else NO_RESULT)


def contradiction(output: str, *, status_hidden: bool) -> str | None:
    """What the end of the output of a check that exited with 0 says against that, if anything.

    An empty run exits with 0. So does any run whose status is hidden, as by `| tail`.
    """
    rows = [row for row in _last_rows(output) if not phrases.ASIDE.match(row)]
    if status_hidden:
        return bad_counts(end := "\n".join(rows[-12:])) or trouble(end, after_closing=True)
    return _NOTHING_RAN if _nothing_ran("\n".join(rows)) else None


def hides_failure(output: str) -> bool:
    """Whether a check whose exit code is hidden ends by reporting a failure.

    Most output has no word of failure at all. Seeing that first spares a hook from compiling the other patterns.
    """
    end = "\n".join(_last_rows(output))
    suspect = phrases.TROUBLE.search(end) or phrases.FAILURE.search(end)
    return bool(suspect) and isinstance(contradiction(output, status_hidden=True), ReportedFailure)


def without_good_news(text: str) -> str:
    """`text` less the phrases that name a fault only to deny it, and the names that merely sound like one."""
    return phrases.NO_FAULTS.sub(" ", phrases.HARMLESS.sub(" ", phrases.CURED.sub(" ", text)))


def shows_success(text: str) -> bool:
    words = phrases.HARMLESS.sub(" ", text)
    signs = (phrases.CLOSING, phrases.NO_FAULTS, phrases.CURED)
    return bool(phrases.PASSED_COUNT.search(text)) or any(sign.search(words) for sign in signs)


def bad_counts(text: str) -> str | None:
    if failure := phrases.FAILURE.search(without_good_news(text)):
        return _reported(failure)
    if any(int(m[1] or m[3]) < int(m[2] or m[4]) for m in phrases.PART.finditer(text)):
        return "only some of the checks passed"
    if _nothing_ran(text):
        return _NOTHING_RAN
    if re.findall(r"\[ *(\d+)%\]", text)[-1:] not in ([], ["100"]) and not phrases.PASSED_COUNT.search(text):
        return "it stops before the run had ended"
    return None


def trouble(text: str, *, after_closing: bool = False) -> str | None:
    words = without_good_news(text)
    closings = [
        match.end() for sign in (phrases.PASSED_COUNT, phrases.CLOSING) for match in sign.finditer(words)
    ]
    found = phrases.TROUBLE.search(words, max(closings, default=0) if after_closing else 0)
    return _reported(found) if found else None


def _last_rows(output: str) -> list[str]:
    return rows_of(output)[-40:]


def _reported(failure: re.Match[str]) -> ReportedFailure:
    return ReportedFailure(f'it reports a failure ("{failure[0].strip()}")')


def _nothing_ran(text: str) -> bool:
    if re.search(r"[1-9]\d* (?:\w+ )?pass(?:ed|ing)|\.{3}Passed", text.replace("% tests passed", "")):
        return False
    totals = [int(match[1] or match[2]) for match in phrases.TOTAL.finditer(text)]
    skipped = [int(match[1] or match[2]) for match in phrases.SKIPPED.finditer(text)]
    skipped.append(len(re.findall(r"\((?:Skipped|Disabled)\)", text)))
    none_found = phrases.NOTHING_RAN.search(without_good_news(text)) and not phrases.PASSED_COUNT.search(text)
    return bool(none_found or (totals and max(skipped) >= max(totals)))
