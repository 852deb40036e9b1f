"""Judging what a person or an agent wrote, clause by clause: the story must end in a success."""

from burr_md.memory.verification import phrases
from burr_md.memory.verification.output import (
    NO_RESULT,
    bad_counts,
    shows_success,
    trouble,
    without_good_news,
)


def judge_statement(text: str) -> str | None:
    clauses = _without_the_before([part for part in phrases.CLAUSE_END.split(text) if part.strip()])
    text = "\n".join(clauses)
    if reason := bad_counts(text) or trouble(text):
        return reason
    last = max((n for n, clause in enumerate(clauses) if _is_success(clause)), default=None)
    for number, clause in enumerate(clauses):
        # `Did not touch the schema; tests pass, will open the PR next` neither denies nor doubts the result.
        leads_up_to_it = last is None or number == last or (number < last and _is_unsure(clause))
        if (leads_up_to_it or phrases.ABOUT_CHECKS.search(clause)) and (reason := _reservation(clause)):
            return reason
        if last is not None and number > last and phrases.CONTRAST.search(clause):
            return f'it goes on to take the success back ("{clause.strip()[:40]}")'
    return None if last is not None or phrases.CLAIM.search(without_good_news(text)) else NO_RESULT


def _is_success(clause: str) -> bool:
    return shows_success(clause) or bool(phrases.CLAIM.search(without_good_news(clause)))


def _is_unsure(clause: str) -> bool:
    return bool(phrases.DOUBT.search(without_good_news(clause)))


def _reservation(clause: str) -> str | None:
    words = without_good_news(clause)
    if denial := phrases.DENIAL.search(words):
        return f'it denies a success ("{denial[0].strip()}")'
    if doubt := phrases.DOUBT.search(words) or phrases.GOVERNED.search(words):
        return f'it is a hope, a plan or only part of a result ("{doubt[0].strip()}")'
    return None


def _without_the_before(clauses: list[str]) -> list[str]:
    """Drop what a before-and-after story says of the time before the fix."""
    turns = [n for n, clause in enumerate(clauses) if phrases.SINCE_THEN.search(clause)]
    if not turns:
        # `It was red. Pinned the clock and it passes` is a story even so, but a count is part of a tally.
        told = [c for c in clauses[:-1] if phrases.PAST.search(c) and trouble(c) and not bad_counts(c)]
        return [clause for clause in clauses if clause not in told]
    # `2 failed, now 12 passed` is a story, and `2 failed, 12 passed now` a tally.
    turned = phrases.SINCE_THEN.match(clauses[turns[-1]].strip().removeprefix("but ")) is not None
    kept, in_the_past = [], False
    for number, clause in enumerate(clauses):
        if number in turns:
            in_the_past = False
        elif phrases.PAST.search(clause) and (number < turns[-1] or bad_counts(clause) or trouble(clause)):
            in_the_past = phrases.PAST.match(clause.strip()) is not None  # `Before: 2 failed, 3 errors`
            continue
        if not in_the_past and not (turned and number < turns[-1] and "failed" in clause):
            kept.append(clause)
    return kept
