"""Credentials, known by their own shape or by the name that stands before them."""

import re

from burr_md.redaction.rule import Rule, removed_text

_PREFIXED = r"""
    gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{20,} | gl(?:pat|dt|rt|ptt|cbt|oas|soat|ft)-[\w.-]{15,}
  | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,}
  | x(?:ox[a-z]|app)[-.][\w.-]{10,} | (?<=hooks\.slack\.com/services/)[\w/]{20,}
  | [sr]k_(?:live|test)_[A-Za-z0-9]{10,} | whsec_[A-Za-z0-9]{20,}
  | sk-(?:ant|proj|svcacct|admin)-[\w-]{16,} | sk-[A-Za-z0-9]{20,}
  | npm_[A-Za-z0-9]{30,} | pypi-Ag[\w-]{20,} | pypi-[A-Za-z0-9]{30}[\w-]* | hf_[A-Za-z0-9]{30,}
"""
_PREFIXES = (
    "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|gldt-|glrt-|glptt-|glcbt-|gloas-|glsoat-|glft-|akia|asia|abia|acca"
    "|aiza|ya29.|gocspx-|xox|xapp|hooks.slack|k_live_|k_test_|whsec_|sk-|npm_|pypi-|hf_"
)

_ARMOUR = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_BASE_64 = "[A-Za-z0-9+/=]"
# A key that was cut short ends where its lines do. A logger or a quotation may have put something before each.
_KEY_LINE = (
    rf"(?:\s|\\[rn])++(?:{_BASE_64}{{16,}}+|{_BASE_64}++(?=[\r\n\\\"]|\Z|\s-)|(?:Proc-Type|DEK-Info): \S+)"
    rf"|\r?\n[^\n]{{0,80}}?{_BASE_64}{{40,}}+"
)

_NAME = (
    r"(?:password|passwd|passphrase|pwd|[_.-]pass|secret|token|credentials?|_auth|key-data"
    r"|(?:api|access|secret|private|signing|encryption|account|master|auth)[_-]?key(?:[_-]base)?)"
    r"(?:[_-]?(?:\d{1,2}|prod|dev|test|staging|live|old|new|confirmation))?"
)
_NAMED = "passw|passp|_pass|.pass|-pass|pwd|secret|token|credential|_auth|key"
_SIGN = r"""\\?["']?\]?(?:: ?str)?(?P<sign>[ \t]{0,40}+(?:=>|:=|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,40}+)"""
_QUOTED = (
    r"""b?\\?"((?:[^"\\\n]|\\[^"\n]|\\"(?![,}\s]|$)){1,4000}+)|b?'([^'\n]{1,4000}+)|`([^`\s]{1,4000}+)`"""
)
# Punctuation ends a bare value only where it separates: before a space, or before the next `name=`.
_BARE = r"""(?P<bare>(?:[^\s"'`,;&()\[\]]|[,;&](?![\w ]{1,30}=)(?=\w)|[()\[\]](?=\w)){1,4000}+)"""
_VALUE = f"(?:{_QUOTED}|{_BARE})"

_WORDS_ABOUT_IT = frozenset(
    """required optional missing invalid incorrect expired empty none null nil undefined true false yes no string
    str bytes int text password secret token redacted hidden include omit same-origin write read await new yield
    is to and or for flag option instead when with""".split()
)
_STAND_IN = (
    r"\$[{(].*|\$[A-Za-z_]+[0-9]?|\$[A-Z_0-9]+|%\w+%|%s|\{\{.*|\{.*\}|<.*>|<[a-z]+|\[[A-Z]+\]?|x+|\W+"
    r"|[A-Z][a-z]*(?: [a-z]+){2,}\."  # a sentence, as in a form's error message
)


def _is_literal(match: re.Match[str]) -> bool:
    """Whether a value is itself the secret, and not a variable, a placeholder or a word about it."""
    value = removed_text(match)
    return value.lower().rstrip(".") not in _WORDS_ABOUT_IT and not re.fullmatch(_STAND_IN, value)


def _looks_random(match: re.Match[str]) -> bool:
    value = removed_text(match)
    return (
        _is_literal(match)
        and len(value) >= 8
        and any(map(str.isdigit, value))
        and any(map(str.isalpha, value))
    )


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value, name = removed_text(match), match["name"].lower()
    if not _is_literal(match) or (name == "pwd" and value[0] in "/~"):
        return False
    before = match.string[max(0, match.start() - 20) : match.start()]
    lone_token = name == "token" and not re.search(r"[\w-]$", before)
    if lone_token and re.search(r"(?i)(expected|invalid|unknown|illegal|bad|near) $", before):
        return _looks_random(match) and len(value) >= 16  # a parser's token, unless it is long
    if match["bare"] is None or (match["name"].isupper() and match["sign"] == "="):
        return True
    after = match.string[match.end() : match.end() + 3]
    if after[:1] in ("(", "[") or re.fullmatch(
        rf"(?i)[a-z_]+(\.[a-z_]+)+|[a-z_.]+[(\[].*|[a-z_]*{re.escape(name)}", value
    ):
        return False  # code that fetches the secret
    in_a_sentence = ":" in match["sign"] and (lone_token or re.match(r" [a-z]", after))
    return not (in_a_sentence and re.fullmatch(r"[A-Za-z][a-z]{0,14}|\d{1,3}|\w{1,12}:", value))


RULES = (
    Rule(
        "private key",
        "private key",
        rf"-----BEGIN {_ARMOUR}(?:(?!-----(?:BEGIN|END) )[\s\S]){{0,20000}}+-----END {_ARMOUR}",
    ),
    Rule("private key", "private key", rf"-----BEGIN {_ARMOUR}{_BASE_64}*+(?:{_KEY_LINE})*+"),
    Rule("private key", "private key", rf"(?m)^(?:{_BASE_64}{{4,80}}+\r?\n){{1,100}}+-----END {_ARMOUR}"),
    Rule("token", "eyj", r"(?<![\w-])eyJ[\w-]{5,}+\.[\w-]{5,}+(?:\.[\w-]*+){0,3}"),
    Rule("token", _PREFIXES, rf"(?x)(?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%3D))(?:{_PREFIXED})"),
    # Headers.
    Rule(
        "token",
        "authorization",
        r"""(?i)authorization\W{1,12}(?:bearer|basic|token) ++([^\s"'\\,\]]++)""",
        _is_literal,
    ),
    Rule(
        "token", "bearer |authorization: ", r"(?i)(?:\bbearer|authorization:) ([\w.~+/=-]++)", _looks_random
    ),
    Rule(
        "cookie",
        "cookie",
        r"""(?i)(?:\bcookie["']?(?::|=>)|--cookie)[ \t\["']{0,9}([\w.-]{1,100}=(?!\$)[^\r\n"']++)""",
    ),
    # URLs, and the connection strings that resemble them.
    Rule(
        "password",
        "://&@",
        r"""://[^\s:/@"']{0,200}+:(?!\d{1,5}/|\$?\{)([^\s"']{1,200}?)@(?=[\w\[][^\s/@"']{0,200}+(?!@))""",
        _is_literal,
    ),
    Rule("password", "@tcp(|@unix(", r"\b\w{1,64}+:([^\s:@]{1,200}+)@(?:tcp|unix)\(", _is_literal),
    Rule("token", "://&@", r"://([A-Za-z0-9_-]{20,200}+)@"),
    Rule(
        "secret",
        f"{_NAMED}|sig|auth&=",
        rf"""(?i)[?&;][\w.-]{{0,40}}?(?:{_NAME}|signature|\bsig|\bkey|\bauth)=([^\s&;#"'<>)]++)""",
        _is_literal,
    ),
    # Settings and code.
    Rule("secret", f"{_NAMED}&:|=", rf"(?i)(?P<name>{_NAME}){_SIGN}{_VALUE}", _is_assigned_secret),
    Rule(
        "secret",
        "_key=",
        rf"_KEY=(?:base64:)?{_VALUE}",
        lambda match: _looks_random(match) and "/" not in match[0][:7],
    ),
    Rule("secret", f"{_NAMED}&value: ", rf"(?i){_NAME}[\"']?\r?\n[ \t]{{0,40}}value: {_VALUE}", _is_literal),
    Rule("secret", f"{_NAMED}&</", rf"(?i)<\w{{0,30}}?{_NAME}>([^<\n]{{1,4000}}+)</", _is_literal),
    Rule(
        "password",
        "password '|identified by '",
        r"(?:\bPASSWORD|IDENTIFIED BY) '([^'\n]{1,200}+)'",
        _is_literal,
    ),
    Rule("secret", f'{_NAMED}&"value":', rf"""(?i){_NAME}", ?"value": ?{_VALUE}""", _is_literal),
    # Command lines.
    Rule("secret", "secret set ", rf"\bsecret set [^\n]{{0,200}}?(?:--body|-b) {_VALUE}", _is_literal),
    Rule(
        "password",
        "echo &sudo -s|--password-stdin|--with-token",
        rf"\becho {_VALUE}(?=['\"]? ?\|[^\n|]{{0,100}}?(?:sudo -S|--password-stdin|--with-token))",
        _is_literal,
    ),
    Rule(
        "secret",
        f"{_NAMED}&--",
        rf"(?i)(?<![\w-])--[\w-]{{0,30}}?{_NAME} {{1,9}}(?!-|id=){_VALUE}",
        _is_literal,
    ),
    Rule("secret", f"{_NAMED}&env |set ", rf"\b(?:ENV|set) (?i:\S{{0,80}}?{_NAME}) {_VALUE}", _looks_random),
    Rule(
        "password",
        "curl ",
        r"""\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']++)""",
        _is_literal,
    ),
    Rule(
        "password",
        "mysql|login|sshpass& -p",
        rf"\b(?:mysql\w*(?: [^\n]{{0,200}}?)? -p|(?:login|sshpass)(?: [^\n]{{0,200}}?)? -p ){_VALUE}",
        _is_literal,
    ),
)
