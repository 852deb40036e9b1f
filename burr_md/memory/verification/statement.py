"""Judging a sentence. It is taken at its word, unless it reports a failure or no check at all."""

import re

from burr_md.memory.verification.output import (
    NO_RESULT,
    bad_counts,
    shows_success,
    trouble,
    without_good_news,
)

_CLAUSE_END = r"[;\n]|[.,!]\s|\s[—–-]\s|->|→|\s(?=(?:but|though|although|then|now \d|and (?:now )?passes)\b)"
# `Verified on staging` says that it went well. `Ran the suite` does not, until it goes on to say what happened.
_CHECKED = r"""(?x) \b(?: (?:re-?)?tested | verified | confirmed | checked
        | (?:(?:re-?)?(?:ran|tried)|compared|diffed)\b .* (?:\sand|:|\n) )"""
_WENT_WELL = r"""(?x) (?<!\bto\ )(?<!\bthe\ )(?<!\ba\ )(?<!\bas\ )
    \b(?: pass(?:ed|es|ing)? | green | succeed(?:s|ed) | successful(?:ly)? | clean(?:ly)? | happy | work(?:s|ed)
        | ok | valid | gone | correctly | as\ expected | 20[014] | \w+s\ (?:fine|now|again) )\b
    (?!\ (?:the|an?|check)\b) | [✓✔✅]"""
# Grammar, not a list of phrases: what negates a clause, and what keeps it from being a report of what happened.
_NEGATION = r"\b(?:not|never|cannot|unable|neither|nobody|no one|no (?:\w+ )?pass\w*)\b|n't\b"
_NOT_A_REPORT = r"""(?x) \b(?: should | would(?!\ be\ left) | will | might | may | could | ought | must
        | if | once | when | unless | until | to\ (?:be|get|make) | (?:check|verify|confirm|sure)\ (?:that|it|the)
        | ^(?:plan|next|todo|expect\w*) | hope\w* | think | assum\w+ | probably | seems? | expect | most | some )\b
    | 'll\b"""
_UNFINISHED = r"""(?x) \b(?: so\ far | still\ (?!pass|green|work)\w+ | before\ (?:the|my)
        | (?:got|was|were|all)\ skipped | except | mostly | sometimes | half )\b | \?\s*$"""
_BEFORE = (
    r"\b(?:before|was|were|previously|used to|originally|initially|first|"
    r"without the|reproduced?|on (?:main|master))\b"
)
_AFTER = r"\b(?:now|after(?:wards)?|with (?:the|my|this|it)|re-?r[au]n|again|second|then|fixed|patched)\b"


def judge_statement(text: str) -> str | None:
    clauses = _without_the_before([part.strip() for part in re.split(_CLAUSE_END, text) if part.strip()])
    text = "\n".join(clauses)
    if reason := bad_counts(text) or trouble(text):
        return reason
    if found := re.search(_UNFINISHED, without_good_news(text), re.I):
        return f'it is only part of a result ("{found[0].strip()}")'
    reports = False
    for clause in clauses:
        words = without_good_news(clause)
        result = re.search(_WENT_WELL, words, re.I)
        is_result = bool(result or shows_success(clause))
        # What follows a result only adds to it: `Tests pass even if the cache is empty`.
        leading = words[: result.end()] if result else words
        is_about_checks = is_result or re.search(r"\b(?:r[au]n|test|check|verif|fix)", words, re.I)
        if is_about_checks and (found := re.search(_NEGATION, leading, re.I)):
            return f'it denies a success ("{found[0]}")'
        if (is_about_checks or not reports) and (found := re.search(_NOT_A_REPORT, leading, re.I)):
            return f'it is a hope, a plan or only part of a result ("{found[0]}")'
        reports = reports or is_result
    return None if reports or re.search(_CHECKED, text, re.I) else NO_RESULT


def _without_the_before(clauses: list[str]) -> list[str]:
    """A story of before and after is judged by its end. `2 failed, now 12 passed` is one; `12 passed now` is not."""
    for at in range(len(clauses) - 1, 0, -1):
        earlier, turn = " ".join(clauses[:at]), re.search(_AFTER, clauses[at].removeprefix("but "), re.I)
        is_past = re.search(_BEFORE, earlier, re.I)
        if (turn and (is_past or turn.start() == 0)) or (
            is_past and not bad_counts(earlier) and trouble(earlier)
        ):
            return clauses[at:]
    return clauses
