"""Judging whether a text is evidence that a check ran and succeeded.

It must show a success, and nothing that takes it back: a failure, an empty run, a doubt or a denial.
"""

import re

from burr_md.memory.failures.output import plain


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.I | re.M | re.X)


_SOME = r"(?<![\w.\#/-])[1-9]\d*+"
_NONE = r"(?:(?<![\w.])0|\bno|\bzero)"
_IS = r"\s{0,9}[:=]?\s{0,9}"
_CHECKS = r"(?:tests?|specs?|examples?|checks?|cases?|suites?|scenarios?|assertions?|files?)"
_FAULTS = r"""(?: fail(?:ed|ing|ures?|s)? | errors? | errored | problems? | issues? | offen[cs]es? | violations?
                | regressions? | crash(?:es|ed)? )"""
_EXIT = r"""(?: exit(?:ed|s)?(?:[ _](?:with|code|status))* | return(?:ed)?[ _]?code | \brc | \$\? )
            (?:\ (?:is|was|of|printed|prints|gave|gives))? \s?[:=]?\s?"""

# A count of none is good news, and must not be mistaken for the word after it.
_NO_FAULTS = _pattern(
    rf"""(?: {_NONE} | \bwithout(?:\ any)? | \bnone(?:\ of\ the(?:\ \d+)?)? | \bnothing )
         \ (?:(?:more|new|type|lint|\w+\(s\)|{_CHECKS})\ )?
         (?:{_FAULTS}|warnings?|unexpected|vulnerabilities|findings|complaints)\b
         (?!\s?[:=]\s*\d)   # in `WARN=0 ERROR=1` the 0 is not the errors'
         (?:\ (?:or|and)\ \w+)?
       | \b{_FAULTS}{_IS}0\b(?![.%]\d)"""
)
_HARMLESS = _pattern(
    rf"""\b\d+\ (?:xfailed|todo|expected\ fail\w*) | expected\ failures=\d+
       | \b(?:used\ to\ fail | (?:previously|formerly)[ -]failing | the\ (?:failing|flaky)(?=\ {_CHECKS}))
       | (?-i:\b[Tt]est[A-Z]\w++) | \berror[ -](?:handling|paths?|cases?|messages?) | ✖\ \d+\ problems?\ (?=\(0\ errors)
       | \bto\ (?:confirm|verify|check)(?=:\ \d)
       | (?<!\S) (?=\S*+(?<!:)) (?: --?[a-z] | [\w.:/\[\]-]*?\w(?:_|::|/)[a-z] ) \S*+   # a flag, a name, a path"""
)
_FAILURE = _pattern(
    rf"""{_SOME}\ (?:\w+\ )? (?:{_CHECKS}\ )? (?:{_FAULTS}|cancell?ed)\b (?!:\s*\d)
       | \b(?:fail(?:ed|ures?)?|errors?) (?:\ {_CHECKS})? \s{{0,9}}[:=]\s{{0,9}}[1-9]
       | ^\W*(?:fail|cancelled)\ [1-9] | ^\s*not\ ok\b | \+\d+\ -[1-9]\d*:
       | {_EXIT}-?[1-9] | non-?zero\ exit | \bmake(?:\[\d+\])?:\ \*\*\*
       | (?-i:\bFAIL(?:ED|URES?)?\b) | \bbuild\ fail | would\ (?:be\ )?reformat
       | \b(?:keyboard)?interrupt(?:ed)?\b | segmentation\ fault | core\ dumped
       | \b(?:success|passed|ok)\W{{1,4}}false\b | unreachable=[1-9] | too\ many\ warnings | (?-i:\bSIG[A-Z]{{3,4}}\b)
       | (?<![\d.])(?!100)\d\d?(?:\.\d+)?%\ (?:{_CHECKS}\ )?pass"""
)
# These also appear in the logs of passing tests, so they count only after the last closing line of a success.
_TROUBLE = _pattern(
    r"""\b(?: fail(?:s|ed|ing|ures?)? | errors? | errored | fatal | panic(?:ked)? | crash(?:es|ed|ing)? | broken?
            | breaks | hangs | killed | time[ds]\ out | aborted | traceback | red | flaky | denied | refused
            | not\ (?:found|met|reached) | issues\ found | incorrectly | terminated | ERR!
            | cancell?ed(?!\ 0) )(?!\w)
      | [✗✘✖❌] | ^(?:diff\ |@@\ |\+\+\+\ )
      | \b\w{1,40}(?-i:Error|Exception)\b | :\d+:\d+:\ (?!warning|note)\w+"""
)
_NOTHING_RAN = _pattern(
    rf"""{_NONE}\ (?:{_CHECKS}|runs|passed|passing|selected|items)\b (?!\ (?:skipped|changed|with))
       | \b(?:tests(?:\ run)?|pass(?:ed)?|total){_IS}0\b(?!\.\d)
       | \bno\ (?:\w+\ ){{1,2}}(?:files?|tests?)\ (?:were\ )?(?:found|match|to\ )
       | \b(?:executed|ran)\ 0\b | notests | tests\ (?:are|were)\ skipped | :test\ no-source"""
)
_PASSED_COUNT = _pattern(
    rf"""{_SOME}\ (?:\w+\ )? (?:{_CHECKS}\ )? (?:pass(?:ed|ing|es)?|succeeded|successful|green|ok)\b (?!:\s*\d)
       | \bpass(?:ed)?{_IS}[1-9]
       | ^ok\s+\S*\s+(?:[\d.]+s|\(cached\)) (?!.*no\ tests)"""
)
_TOTAL = _pattern(
    rf"(?:\bran|\bexecuted|tests\ run:|out\ of|\bOK\ \()\ ?({_SOME}) | ({_SOME})\ (?:tests?|examples?|specs?|runs)\b"
)
_SKIPPED = _pattern(
    rf"skip(?:ped|s)?\s?[:=]\s*({_SOME}) | ({_SOME})\ (?:tests?\ )?(?:skipped|skips|pending|ignored|excluded)"
)
_PART = _pattern(
    r"""(?<![\w/\[]) (\d+)\ ?(?:/|of|out\ of)\ ?(\d+) (?:\ \w+)?\ (?:pass|green|ok|succe)
      | pass\w*\W{1,3} (\d+)\ ?(?:/|of)\ ?(\d+)"""
)
_CLOSING = _pattern(
    rf"""{_EXIT}0\b | \breturn(?:ed|s)\ 0(?!\ ?\w)
       | \bresult:\ (?:pass|ok) | (?:^|[\s\[])(?-i:OK|PASS|PASSED|SUCCESS|SUCCEEDED)(?:$|[\s\].(]) | ^\W*success\b
       | \ball\ (?:\w+\ ){{0,3}}(?:pass(?:ed)?|successful) | ^1\.\.[1-9] | ^done\ {_SOME}\ tests | congratulations
       | \bbuild\ succe | compiled\ successfully | \[100%\]\ built\ target                       # builds
       | \b(?:built|done)\ in\ \d | \bapply\ complete | \)\ (?-i:FINISHED) | build\ complete
       | ^\s*finished\ .*target\(s\)(?!.*\n\s*executable)
       | already\ formatted | left\ unchanged | all\ matched\ files\ use | rated\ at\ 10\.0      # linters
       | \.{{3}}passed$ | no\ fixes\ applied"""
)
# A word of success counts where it is said of something: `CI is green`, but not `renamed it to passed`.
_CLAIM = _pattern(
    r"""(?<!\bto\ )(?<!\bthe\ )(?<!\ba\ )(?<!\bas\ )(?<!-k\ )(?<!\bI\ )(?<!\bwe\ )
        \b(?: pass(?:ed|es|ing)? | green | succeed(?:s|ed) | successful(?:ly)? | clean(?:ly)? | happy )\b
        (?= \s*(?:$|[^\w\s]|\d)
          | \ (?:now|again|after|on|in|with|without|for|across|every|all|and|both|locally|here|too|under|at|since
                |clean(?:ly)?|fine|consistently|reliably)\b )
      | \b(?:builds|compiles|type-?checks|runs)\ (?:fine|ok|now|again)\b | \bis\ valid\b
      | \b(?:tests?|build|lint|check|types)\W*(?:ok\b|[✓✔✅]) | \b(?:gone|works)\ (?:after|with)\ the\ (?:change|fix)
      | \b(?:returns?|returned|responds?(?:\ with)?|got|gives|http|status)\W+20[014]\b
      | \b(?:verified|confirmed|checked|tested|re-?ran|ran|reproduced|retried)\b
        .*\b(?:works?|worked|gone|correct(?:ly)?|loads|fixed|as\ expected|match(?:es)?)\b"""
)
_CURED = _pattern(
    r"""\b(?: no\ longer | (?:does|did|do)\ ?n[o']t | can(?:not|'t) )
        \ (?:fail|crash|reproduce|occur|appear|hang|throw|raise)\w* (?:\ \S+)?
      | \b(?:\w{0,40}(?:error|exception)|failure|crash)\ (?:is\ gone|went\ away|no\ longer\ \w+)"""
)
_DOUBT = _pattern(
    r"""\b(?: hope\w* | think | believe | guess | assum\w+ | probably | likely | maybe | presumably | seems?
            | should | would(?!\ be\ left) | will | might | may | could | ought | expect(?:ing)? | supposed
            | expected\ (?:output|result|to) | so\ far | (?:is|are|still)\ running | in\ progress | waiting
            | (?:got|all|was|were|is|are|I|we)\ (?:skipped|disabled|mocked) | commented\ out | dry[ -]run
            | before\ (?:the|my|this) | used\ to | yesterday | earlier | last\ (?:week|time)
            | going\ to | needs?\ to | todo | (?<!files\ )to\ (?:be|confirm|verify|check|see)
            | make\ sure | ensure
            | (?:check|verify)\ that | if | once | unless | until | whether | untested | unverified
            | still\ (?!pass|green|works)\w+ | half | only\ \d+ | skipped\ the | expected\ [^,]{1,40},\ got
            | most(?:ly)? | almost | some(?:times)? | except )\b
      | 'll\b | \?\s*$
      | ^\W*(?: plan | goal | aim | next | acceptance | criteria | done\ when | definition\ of | let's | please )\b
      | \b(?:want|must|have\ to|trying|try|about\ to|pretend|suppose|imagine|according\ to|claims?|says\ (?:it|the))\b
      | \b(?:get|getting|make|keep)\ (?:\w+\ ){1,3}(?:pass(?:ing)?|green)\b
      | \b(?:when|as\ soon\ as)\ (?:the|all|it|CI)\b"""
)
_DENIAL = _pattern(r"\b(?:not|never|cannot|unable|neither)\b | n't\b | \bno\ (?:\w+\ )?pass")
# One test's line holds its name, which may say anything, and a run cut short has such lines too.
# A count of passing suites says nothing of the tests in them.
_ASIDE = _pattern(
    r"""\s*(?: [✓✔√](?!\ built|\ compiled) | ok\ \d | \#\ Subtest | Test\ (?:Suites:|Files)\s+\d+\ passed )
      | .*\ \.\.\.\ (?:ok|ignored)$ | \S+::.*\ PASSED\ +\[\ +\d+%\]"""
)
_PAST = _pattern(
    r"\b(?:before|was|were|previously|used\ to|originally|initially|without\ the|reproduced?|had)\b"
)
_PRESENT = _pattern(r"\b(?:now|after(?:wards)?|with\ the\ (?:fix|patch|change)|re-?ran|then)\b")


def missing_evidence(text: str) -> str | None:
    """Why `text` does not show a check succeeding, or None if it does."""
    rows = _rows(text)
    if not rows:
        return "none was given"
    typed = len(rows) <= 3
    text = (
        _present_part("\n".join(rows)) if typed else "\n".join(row for row in rows if not _ASIDE.match(row))
    )
    words, good_news = _without_good_news(text)
    if reason := _bad_counts(text, words) or _trouble(words, after_closing=not typed):
        return reason
    if typed and (doubt := _DOUBT.search(words)):
        return f'it is a hope, a plan or only part of a result ("{doubt[0].strip()}")'
    if typed and (denial := _DENIAL.search(words)):
        return f'it denies a success ("{denial[0].strip()}")'
    shown = (
        good_news or _PASSED_COUNT.search(text) or _CLOSING.search(words) or (typed and _CLAIM.search(words))
    )
    return None if shown else "it does not say how a check ended"


def contradiction(output: str, *, status_hidden: bool) -> str | None:
    """What the end of the output of a check that exited with 0 says against that, if anything.

    An empty run exits with 0. So does any run whose status is hidden, as by `| tail`.
    """
    rows = [row for row in _rows(output)[-40:] if not _ASIDE.match(row)]
    summaries = [n for n, row in enumerate(rows) if _PASSED_COUNT.search(row) or _TOTAL.search(row)]
    text = "\n".join(rows[-12:] if status_hidden or not summaries else rows[summaries[-1] :])
    words = _without_good_news(text)[0]
    if status_hidden:
        return _bad_counts(text, words) or _trouble(words, after_closing=True)
    ran_some = any(map(_PASSED_COUNT.search, rows))
    return (
        "it shows that no test ran"
        if _all_skipped(text) or (_NOTHING_RAN.search(words) and not ran_some)
        else None
    )


def _rows(text: str) -> list[str]:
    return [row[:500] for row in plain(text).split("\n") if row.strip()]


def _without_good_news(text: str) -> tuple[str, int]:
    """`text` less the phrases, such as `0 failed`, that name a fault only to deny it; and how many there were."""
    text, cures = _CURED.subn(" ", text)
    words, clean_counts = _NO_FAULTS.subn(" ", _HARMLESS.sub(" ", text))
    return words, cures + clean_counts


def _bad_counts(text: str, words: str) -> str | None:
    if failure := _FAILURE.search(words):
        return f'it reports a failure ("{failure[0].strip()}")'
    if any(int(m[1] or m[3]) < int(m[2] or m[4]) for m in _PART.finditer(text)):
        return "only some of the checks passed"
    passed_some = _PASSED_COUNT.search(text) or re.search(r"\.{3}Passed", text)
    if _all_skipped(text) or (_NOTHING_RAN.search(words) and not passed_some):
        return "it shows that no test ran"
    if re.findall(r"\[ *(\d+)%\]", text)[-1:] not in ([], ["100"]) and not passed_some:
        return "it stops before the run had ended"
    return None


def _trouble(words: str, *, after_closing: bool) -> str | None:
    closings = [match.end() for pattern in (_PASSED_COUNT, _CLOSING) for match in pattern.finditer(words)]
    trouble = _TROUBLE.search(words, max(closings, default=0) if after_closing else 0)
    return f'it reports a failure ("{trouble[0].strip()}")' if trouble else None


def _present_part(text: str) -> str:
    """A before-and-after story without its before."""
    if not _PRESENT.search(text):
        return text
    kept: list[str] = []
    in_past = False
    for clause in re.split(r"(?i)[,;\n]|\.\s|\s(?=but\b|now\s+\d)|->|→", text):
        if _PRESENT.search(clause):
            in_past = False
            if re.match(r"(?i)\s*(but )?(now|(after|with) the \w+)\b", clause) and (
                _PASSED_COUNT.search(clause) or _CLAIM.search(clause)
            ):
                kept = [earlier for earlier in kept if not re.search(r"(?i)\bfailed\b", earlier)]
        elif _PAST.search(clause):
            in_past = bool(re.match(r"(?i)\s*(before|was|previously|without)", clause))
            continue
        if not in_past:
            kept.append(clause)
    return ", ".join(kept)


def _all_skipped(text: str) -> bool:
    totals = [int(match[1] or match[2]) for match in _TOTAL.finditer(text)]
    skipped = [int(match[1] or match[2]) for match in _SKIPPED.finditer(text)]
    skipped.append(len(re.findall(r"\((?:Skipped|Disabled)\)", text)))
    counted_apart = re.search(r"\d (?:\w+ )?pass(?:ed|ing)", text.replace("% tests passed", ""))
    return bool(totals) and max(skipped) >= max(totals) and not counted_apart
