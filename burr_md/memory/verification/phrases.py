"""How test runners, compilers and linters say that a check succeeded or failed."""

import re
from typing import cast


class _OnFirstUse:
    """Compiling all of these would add half to the time of a hook, which mostly needs two."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __getattr__(self, name: str) -> object:
        return self.__dict__.setdefault(name, getattr(re.compile(self._text, re.I | re.M | re.X), name))


def _pattern(text: str) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _OnFirstUse(text))


_SOME = r"(?<![\w.\#/-])[1-9]\d*+"
_NONE = r"(?:(?<![\w.])0|\bno|\bzero)"
_IS = r"[ \t]{0,9}[:=]?[ \t]{0,9}"
_CHECKS = r"(?:tests?|specs?|examples?|checks?|cases?|suites?|scenarios?|assertions?|files?)"
_FAULTS = r"""(?: fail(?:ed|ing|ures?|s)? | errors? | errored | problems? | issues? | offen[cs]es? | violations?
                | regressions? | crash(?:es|ed)? )"""
_EXIT = r"""(?: exit(?:ed|s)?(?:[ _](?:with|code|status))* | return(?:ed)?[ _]?code | \brc | \$\? )
            (?:\ (?:is|was|of|printed|prints|gave|gives))? \s?[:=]?\s?"""

# A count of none is good news, and must not be mistaken for the word after it.
NO_FAULTS = _pattern(
    rf"""(?: {_NONE} | \bwithout(?:\ any)? | \bnone(?:\ of\ the(?:\ \d+)?)? | \bnothing )
         \ (?:(?:more|new|type|lint|\w+\(s\)|{_CHECKS})\ )?
         (?:{_FAULTS}|warnings?|unexpected|vulnerabilities|findings|complaints)\b
         (?!\s?[:=]\s*\d)   # in `WARN=0 ERROR=1` the 0 is not the errors'
         (?:\ (?:or|and)\ \w+)?
       | \b(?:(?<!\d\ )|(?=\w+[:=])){_FAULTS}{_IS}0\b(?![.%]\d)   # nor is it in `2 failed 0 skipped`"""
)
HARMLESS = _pattern(
    rf"""\b\d+\ (?:xfailed|todo|expected\ fail\w*) | expected\ failures=\d+
       | \b(?:used\ to\ fail | (?:previously|formerly)[ -]failing | the\ (?:failing|flaky)(?=\ {_CHECKS}))
       | (?-i:\b[Tt]est[A-Z]\w++) | \berror[ -](?:handling|paths?|cases?|messages?) | ✖\ \d+\ problems?\ (?=\(0\ errors)
       | \bmatching\ "[^"\n]*" | \becho\ (?!\$\?)\S+
       | \bto\ (?:confirm|verify|check)(?=:\ \d)
       | (?<!\S) (?=\S*+(?<!:)) (?: --?[a-z] | [\w.:/\[\]-]*?\w(?:_|::|/)[a-z] ) \S*+   # a flag, a name, a path"""
)
FAILURE = _pattern(
    rf"""{_SOME}\ (?:\w+\ )? (?:{_CHECKS}\ )? (?:{_FAULTS}|cancell?ed)\b (?!:\s*\d)
       | \b(?:fail(?:ed|ures?)?|errors?) (?:\ {_CHECKS})? \s{{0,9}}[:=]\s{{0,9}}[1-9]
       | ^\W*(?:fail|cancelled)\ [1-9] | ^\s*not\ ok\b | \+\d+\ -[1-9]\d*:
       | {_EXIT}-?[1-9] | non-?zero\ exit | \bmake(?:\[\d+\])?:\ \*\*\*
       | (?-i:\bFAIL(?:ED|URES?)?\b) | \bbuild\ fail | would\ (?:be\ )?reformat
       | \b(?:keyboard)?interrupt(?:ed)?\b | ^!{{5,}}\ \S | segmentation\ fault | core\ dumped
       | \b(?:success|passed|ok)\W{{1,4}}false\b | unreachable=[1-9] | too\ many\ warnings | (?-i:\bSIG[A-Z]{{3,4}}\b)
       | (?<![\d.])(?!100)\d\d?(?:\.\d+)?%\ (?:{_CHECKS}\ )?pass"""
)
# These also appear in the logs of passing tests, so they count only after the last closing line of a success.
TROUBLE = _pattern(
    r"""\b(?: fail(?:s|ed|ing|ures?)? | errors? | errored | fatal | panic(?:ked)? | crash(?:es|ed|ing)? | broken?
            | breaks | hangs | killed | time[ds]\ out | aborted | traceback | red | flaky | denied | refused
            | die[ds] | (?:blew|blows)\ up | chok(?:es|ed) | stuck | hung | segfault\w* | regress(?:es|ed)
            | rejected | wrong | throws | threw | complain(?:s|ed) | (?:returns?|got|gives)\ [45]\d\d
            | not\ (?:found|met|reached) | issues\ found | incorrectly | terminated | ERR!
            | cancell?ed(?!\ 0) )(?!\w)
      | [✗✘✖❌] | ^(?:diff\ |@@\ |\+\+\+\ )
      | \b\w{1,40}(?-i:Error|Exception)\b | :\d+:\d+:\ (?!warning|note)\w+"""
)
NOTHING_RAN = _pattern(
    rf"""{_NONE}\ (?:{_CHECKS}|runs|passed|passing|selected|items)\b (?!\ (?:skipped|changed|with))
       | \b(?:tests(?:\ run)?|pass(?:ed)?|total){_IS}0\b(?!\.\d)
       | \bno\ (?:\w+\ ){{1,2}}(?:files?|tests?)\ (?:were\ )?(?:found|match|to\ )
       | \b(?:executed|ran)\ 0\b | notests | tests\ (?:are|were)\ skipped
       | :test\ no-source | ^\s*executable\ unittests"""
)
PASSED_COUNT = _pattern(
    rf"""{_SOME}\ (?:\w+\ )? (?:{_CHECKS}\ )? (?:pass(?:ed|ing|es)?|succeeded|successful|green|ok)\b (?!:\s*\d)
       | \bpass(?:ed)?{_IS}[1-9] | (?<![\w/\[])([1-9]\d*+)/\1(?![\w/\]])(?!\ Test\ )
       | ^ok\s+\S*\s+(?:[\d.]+s|\(cached\)) (?!.*no\ tests)"""
)
TOTAL = _pattern(
    rf"(?:\bran|\bexecuted|tests\ run:|out\ of|\bOK\ \()\ ?({_SOME}) | ({_SOME})\ (?:tests?|examples?|specs?|runs)\b"
)
SKIPPED = _pattern(
    rf"skip(?:ped|s)?\s?[:=]\s*({_SOME}) | ({_SOME})\ (?:tests?\ )?(?:skipped|skips|pending|ignored|excluded)"
)
PART = _pattern(
    r"""(?<![\w/\[]) (\d+)\ ?(?:/|of|out\ of)\ ?(\d+) (?:\ \w+)?\ (?:pass|green|ok|succe)
      | pass\w*\W{1,3} (\d+)\ ?(?:/|of)\ ?(\d+)"""
)
CLOSING = _pattern(
    rf"""{_EXIT}0\b | \breturn(?:ed|s)\ 0(?!\ ?\w)
       | \bresult:\ (?:pass|ok) | (?:^|[\s\[])(?-i:OK|PASS|PASSED|SUCCESS|SUCCEEDED)(?:$|[\s\].(]) | ^\W*success\b
       | \ball\ (?:\w+\ ){{0,3}}(?:pass(?:ed)?|successful) | ^done\ {_SOME}\ tests | congratulations
       | \bbuild\ succe | compiled\ successfully | \[100%\]\ built\ target                       # builds
       | \b(?:built|done)\ in\ \d | \bapply\ complete | \)\ (?-i:FINISHED) | build\ complete
       | ^\s*finished\ .*target\(s\)
       | already\ formatted | left\ unchanged | all\ matched\ files\ use | rated\ at\ 10\.0      # linters
       | \.{{3}}passed$ | no\ fixes\ applied"""
)
CURED = _pattern(
    r"""\b(?: no\ longer | (?:does|did|do)\ ?n[o']t | can(?:not|'t) )
        \ (?:fail|crash|reproduce|occur|appear|hang|throw|raise)\w* (?:\ \S+)?
      | \b(?:\w{0,40}(?:error|exception)|failure|crash)\ (?:is\ gone|went\ away|no\ longer\ \w+)
      | \bfrom\ \d+\ (?:\w+\ ){1,2}(?:down\ )?to\ (?:0|zero|none)\b"""
)
# One test's line holds its name, which may say anything, and a run cut short has such lines too.
# A count of passing suites says nothing of the tests in them.
ASIDE = _pattern(
    r"""\s*(?: [✓✔√](?!\ built|\ compiled) | ok\ \d | \#\ Subtest | Test\ (?:Suites:|Files)\s+\d+\ passed )
      | .*\ \.\.\.\ (?:ok|ignored)$ | \S+::.*\ PASSED\ +\[\ +\d+%\]"""
)
