"""How tools and people say that a check succeeded, failed, or is yet to be run."""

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
# A word of success counts where it is said of something: `CI is green`, but not `renamed it to passed`.
CLAIM = _pattern(
    r"""(?<!\bto\ )(?<!\bthe\ )(?<!\ba\ )(?<!\bas\ )(?<!-k\ )(?<!\bI\ )(?<!\bwe\ )
        \b(?: pass(?:ed|es|ing)? | green | succeed(?:s|ed) | successful(?:ly)? | clean(?:ly)? | happy )\b
        (?= \s*(?:$|[^\w\s]|\d)
          | \ (?:now|again|after|on|in|with|without|for|across|every|all|and|both|locally|here|too|under|at|since
                |clean(?:ly)?|fine|consistently|reliably)\b )
      | \b(?:builds|compiles|type-?checks|runs)\ (?:fine|ok|now|again)\b | \bis\ valid\b
      | \b(?:tests?|build|lint|check|types)\W*(?:ok\b|[✓✔✅]) | \b(?:gone|works)\ (?:after|with)\ the\ (?:change|fix)
      | \b(?:returns?|returned|responds?(?:\ with)?|got|gives|http|status)\W+20[014]\b
      | \b(?:verified|confirmed|checked|tested|re-?ran|ran|reproduced|retried)\b
        .*\b(?:works?|worked|gone|correct(?:ly)?|loads|fixed|as\ expected|match(?:es)?)\b
      | \b(?:diff\w*|compared)\b.*\b(?:identical|match(?:es|ed)?|empty|no\ differences?)\b"""
)
CURED = _pattern(
    r"""\b(?: no\ longer | (?:does|did|do)\ ?n[o']t | can(?:not|'t) )
        \ (?:fail|crash|reproduce|occur|appear|hang|throw|raise)\w* (?:\ \S+)?
      | \b(?:\w{0,40}(?:error|exception)|failure|crash)\ (?:is\ gone|went\ away|no\ longer\ \w+)
      | \bfrom\ \d+\ (?:\w+\ ){1,2}(?:down\ )?to\ (?:0|zero|none)\b"""
)
DOUBT = _pattern(
    r"""\b(?: hope\w* | think | believe | guess | assum\w+ | probably | likely | maybe | presumably | seems?
            | (?:pretty|fairly|quite)\ (?:sure|confident|certain) | in\ theory | reckon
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
DENIAL = _pattern(r"\b(?:not|never|cannot|unable|neither)\b | n't\b | \bno\ (?:\w+\ )?pass")
# One test's line holds its name, which may say anything, and a run cut short has such lines too.
# A count of passing suites says nothing of the tests in them.
ASIDE = _pattern(
    r"""\s*(?: [✓✔√](?!\ built|\ compiled) | ok\ \d | \#\ Subtest | Test\ (?:Suites:|Files)\s+\d+\ passed )
      | .*\ \.\.\.\ (?:ok|ignored)$ | \S+::.*\ PASSED\ +\[\ +\d+%\]"""
)
# For statements.
CLAUSE_END = _pattern(
    r"[;\n] | [.,!]\s | \s[—–-]\s | ->|→ "
    r"| \s(?=(?:but|though|although|however|yet|then)\b|now\s\d|and\ (?:now\ )?passes)"
)
CONTRAST = _pattern(r"^\W*(?:but|though|although|however|yet|only|other\ than|apart\ from|then)\b | \bthen\b")
PAST = _pattern(
    r"""\b(?: before | was | were | had | previously | used\ to | originally | initially | at\ first | earlier
            | first\ (?:run|attempt|try) | without\ the | reproduced? | on\ (?:main|master) )\b"""
)
SINCE_THEN = _pattern(
    r"\b(?:now|after(?:wards)?|with\ (?:the|my|this|it)|re-?r[au]n|again|second|then|fixed|patched)\b"
)
ABOUT_CHECKS = _pattern(
    r"\b(?:test\w*|specs?|suite|checks?|build|lint\w*|CI|e2e|run|ran|verif\w+|pass\w*|fix\w*|works?|rest|others?|bug)\b"
)
# `I reckon the suite passes`: some word governs the claim, and it is not one that reports a result.
GOVERNED = _pattern(
    r"""^\W* (?: (?! (?:re-?)?r[au]n\b | verified | confirmed | checked | saw
                   | (?:and|now|so|then|but|of|on|in|for|with|after|all|both|the|against|since)\b ) [a-z']+\  ){1,3}
        (?:the|it|they|everything|all)\ (?:(?!and\b|it\b)[\w-]+\ ){0,3} (?:pass(?:es)?|succeeds?|green)\b"""
)
