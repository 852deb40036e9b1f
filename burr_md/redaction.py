"""Removing secrets from text before it is stored.

Every pattern starts at a word's edge or a fixed string and never backtracks far, so time is linear in the input.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from burr_md.notices import notify
from burr_md.text.wording import count

_SECRET = "[SECRET]"
_PREFIXED_TOKENS = r"""
    gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{20,} | gl(?:pat|dt|rt|ptt|cbt|oas|soat|ft)-[\w.-]{15,}
  | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,}
  | x(?:ox[a-z]|app)[-.][\w.-]{10,} | (?<=hooks\.slack\.com/services/)[\w/]{20,}
  | [sr]k_(?:live|test)_[A-Za-z0-9]{10,} | whsec_[A-Za-z0-9]{20,}
  | sk-(?:ant|proj|svcacct|admin)-[\w-]{16,} | sk-[A-Za-z0-9]{20,}
  | npm_[A-Za-z0-9]{30,} | pypi-Ag[\w-]{20,} | pypi-[A-Za-z0-9]{30}[\w-]* | hf_[A-Za-z0-9]{30,}
"""
_KEY_ENDINGS = (
    r"password|passwd|passphrase|pwd|[_.-]pass|secret|token|credentials?|_auth"
    r"|(?:api|access|secret|private|signing|encryption|account|master|auth)[_-]?key(?:[_-]base)?"
)
_DOUBLE_QUOTED = r"""\\?"((?:[^"\\\n]|\\[^"\n]|\\"(?![,}\s]|$)){1,4000}+)"""
_VALUE = rf"(?:{_DOUBLE_QUOTED}|'([^'\n]{{1,4000}}+)|(?P<unquoted>%s))"
_NOT_VALUES = frozenset(
    """required optional missing invalid incorrect expired empty none null nil undefined true false yes no
    string str bytes int text password secret token redacted hidden include omit same-origin write read""".split()
)


class Finding(NamedTuple):
    kind: str
    start: int
    end: int
    replacement: str


class _Rule(NamedTuple):
    kind: str
    pattern: re.Pattern[str]  # what is removed is the last group that matched, or else the whole match
    applies: Callable[[re.Match[str]], bool] = lambda _: True
    replacement: str = _SECRET


def _value(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]


def _is_literal(match: re.Match[str]) -> bool:
    """Whether a value is itself the secret, and not a variable, a placeholder or a word about it."""
    value = _value(match)
    stand_in = r"\$\{.*|\$\(.*|\$[A-Za-z_]+[0-9]?|\$[A-Z_0-9]+|%\w+%|%s|\{.*|<.*|\[[A-Z]+\]?|[*x.…•]+|[|>]-?"
    return value.lower().rstrip(".") not in _NOT_VALUES and not re.fullmatch(stand_in, value)


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value, key = _value(match), match["key"].lower()
    if not _is_literal(match) or (key == "pwd" and value[0] in "/~"):
        return False
    before = match.string[max(0, match.start() - 20) : match.start()]
    bare_token = key == "token" and not re.search(r"[\w-]$", before)
    if bare_token and re.search(r"(?i)(expected|invalid|unknown|illegal|bad|near) $", before):
        return len(value) >= 16 and any(c.isdigit() for c in value)  # a parser's token, unless it is long
    if match["unquoted"] is None:
        return True
    after = match.string[match.end() : match.end() + 3]
    is_code = after[:1] in ("(", "[") or re.fullmatch(
        r"[A-Za-z_]+(\.[A-Za-z_]+)+|[a-z_]*" + re.escape(key), value
    )
    is_prose = ":" in match["sign"] and value.isalpha() and (bare_token or re.match(r" [a-z]", after))
    return not is_code and not (is_prose and len(value) < 16 and value[1:].islower())


def _looks_random(match: re.Match[str]) -> bool:
    value = _value(match)
    return _is_literal(match) and (len(value) >= 16 or any(c.isdigit() for c in value)) and len(value) >= 8


@cache
def _credential_rules() -> list[_Rule]:
    def rule(kind: str, pattern: str, applies: Callable[[re.Match[str]], bool] = lambda _: True) -> _Rule:
        return _Rule(kind, re.compile(pattern), applies)

    armour = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    # A key that was cut short ends where the lines of base 64 do.
    key_line = (
        r"""[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=[\r\n\\"]|\Z|\s-)|(?:Proc-Type|DEK-Info|Version): \S+"""
    )
    key_lines = rf"(?:(?:\s|\\[rn])++(?:{key_line}))*+"
    unquoted = r"""[^\s"'`,;&()\[\]]{1,4000}+"""
    return [
        rule(
            "private key",
            rf"-----BEGIN {armour}[A-Za-z0-9+/=]*+{key_lines}(?:(?:\s|\\[rn])*+-----END {armour})?",
        ),
        rule("private key", rf"(?m)^(?:[A-Za-z0-9+/=]{{4,80}}+\r?\n){{1,100}}+-----END {armour}"),
        rule("token", r"(?<![\w-])eyJ[\w-]{5,}+\.[\w-]{5,}+(?:\.[\w-]*+){0,3}"),
        rule("token", rf"(?x)(?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%3D))(?:{_PREFIXED_TOKENS})"),
        rule(
            "token",
            r"""(?i)authorization\\?["']?[ \t]{0,9}[:=][ \t]{0,9}\\?["']?(?:bearer|basic|token) ++([^\s"'\\,]++)""",
            _is_literal,
        ),
        rule("token", r"""(?i)(?:\bbearer|authorization:) ([\w.~+/=-]++)""", _looks_random),
        rule("cookie", r"""(?i)\bcookie["']?:[ \t]{0,9}["']?([\w.-]{1,100}=(?!\$|\[SECRET)[^\r\n"']++)"""),
        rule("password", r"""://[^\s:/@"']{0,200}+:([^\s/"']{1,400})@(?=[\w\[])""", _is_literal),
        rule("token", r"://([A-Za-z0-9_-]{20,200}+)@"),
        rule(
            "secret",
            rf"""(?i)[?&;][\w.-]{{0,40}}?(?:{_KEY_ENDINGS}|signature|\bsig|\bkey|\bauth)=([^\s&#"'<>)]++)""",
            _is_literal,
        ),
        rule(
            "secret",
            rf"""(?i)(?P<key>{_KEY_ENDINGS})\\?["']?\]?(?P<sign>[ \t]{{0,9}}(?:=>|:=|=(?!=)|:(?!:))[ \t]{{0,9}})"""
            + _VALUE % unquoted,
            _is_assigned_secret,
        ),
        rule(
            "secret",
            rf"(?i)(?<![\w-])--[\w-]{{0,30}}?(?:{_KEY_ENDINGS}) {{1,9}}(?!-|(?:is|to|and|or|for|flag|option)\b)"
            + _VALUE % r"""[^\s"'`]{1,4000}+""",
            _is_literal,
        ),
        rule(
            "password", r"""\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']++)""", _is_literal
        ),
    ]


@cache
def _personal_rules() -> list[_Rule]:
    def is_address(match: re.Match[str]) -> bool:
        ending = match[0].rpartition(".")[2].lower()
        is_file = ending in (
            "png",
            "jpg",
            "jpeg",
            "gif",
            "svg",
            "webp",
            "avif",
            "js",
            "css",
            "json",
            "service",
        )
        return not is_file and not match[0].startswith("git@")

    octet = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
    private = rf"(?:10\.{octet}|192\.168|172\.(?:1[6-9]|2\d|3[01])|169\.254)\.{octet}\.{octet}"
    address = r"(?<![\w.+-])[\w.+-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+(?![\w-])"
    home = r"(?:(?<![\w.~@*\]}-])(?:/mnt/\w|/var|/usr)?/(?:home|Users)/|\b[A-Za-z]:[\\/]{1,4}Users[\\/]{1,4})"
    user = r"(?!Shared\b|Public\b|linuxbrew\b)(\w[\w.@-]{0,63}+(?: \w{1,30}+(?=\\))?)"
    return [
        _Rule("e-mail address", re.compile(address), is_address, "[EMAIL]"),
        _Rule(
            "private address",
            re.compile(rf"(?<![\w.@=-]){private}(?!\.?\d)|(?<=[@=]){private}(?=[:/\s]|$)"),
            replacement="[IP]",
        ),
        _Rule(
            "private address",
            re.compile(r"(?i)(?<![\w:])(?:f[cd][0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){2,7}"),
            replacement="[IP]",
        ),
        _Rule("user name", re.compile(home + user), replacement="[USER]"),
    ]


def find_secrets(text: str, *, personal: bool = False) -> Iterator[Finding]:
    """Credentials and, if asked, what identifies a person or a network; in order, never overlapping."""
    found = [
        Finding(
            rule.kind, match.start(match.lastindex or 0), match.end(match.lastindex or 0), rule.replacement
        )
        for rule in (*_credential_rules(), *(_personal_rules() if personal else ()))
        for match in rule.pattern.finditer(text)
        if rule.applies(match)
    ]
    previous = None
    for finding in sorted(found, key=lambda finding: (finding.start, finding.replacement != _SECRET)):
        if previous is None or finding.start >= previous.end:
            if previous:
                yield previous
            previous = finding
        elif finding.replacement == _SECRET and finding.end > previous.end:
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
