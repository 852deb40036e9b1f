"""Secrets that are known by the name beside them: in settings, code, headers and sentences."""

import re

from burr_md.redaction.names import MENTION, needed_strength
from burr_md.redaction.rule import Rule, removed_text
from burr_md.redaction.values import GRAMMAR, Strength, is_code, is_passphrase, strength

_NAME = rf"(?<![\w.-])(?=[\w.-]{{0,80}}?(?i:{MENTION}))(?P<name>[\w.-]{{2,100}}+)"
_CLOSING = r"""(?>(?:\\?["'`]|\*\*?|__|\]){0,3})"""
_TYPE = r"(?:: ?&?(?i:str|string|bytes)(?= ?=))?"
_SIGN = (
    r"(?P<sign>[ \t]{0,40}+(?:=>|:[=-]|\?=|(?:[=!]==?|\|\||\?\?)(?= ?[\"'])|=(?!=)|:(?!:)|：)"
    r"(?:\*\*?(?= ))?[ \t]{0,40}+)(?:base64:|pass:)?"
)
_QUOTED = (
    r"""[bfru@]?\\?"((?>(?:[^"\\\n]|\\[^"\n]|\\"(?![,}\s]|$)){1,4000}))|[bfru]?'([^'\n]{1,4000}+)"""
    r"|`([^`\s]{1,4000}+)`|\*\*([^*\s]{1,200}+)\*\*"
)
# Punctuation ends a bare value only where it separates: before a space, or before the next `name=`.
_BARE = (
    r"""(?P<bare>(?>(?:[^\s"'`,;&.()\[\]}\\]|[,;&](?![\w ]{1,30}=)(?=\w)"""
    r"""|[()\[\]}.](?=[\w./])|(?<=\.)\.|\\(?![rn"])){1,4000}))"""
)
VALUE = f"(?:{_QUOTED}|{_BARE})"


def is_secret(match: re.Match[str], needed: Strength | None = Strength.SLUG) -> bool:
    """Whether the value that a pattern has found is itself a secret."""
    if needed is None:
        return False
    value = removed_text(match)
    if match.lastgroup == "bare":
        opening = _following(match)[:1]
        return strength(value) >= needed and not is_code(value + opening * (opening in "(["))
    if " " in value:
        is_message = not GRAMMAR.isdisjoint(value.lower().split())
        return (
            needed == Strength.SLUG and not is_message and (is_passphrase(value) or strength(value) >= needed)
        )
    return strength(value) >= needed or (needed == Strength.SLUG and is_passphrase(value))


def _following(match: re.Match[str]) -> str:
    end = match.end(match.lastindex or 0)
    return match.string[end : end + 30]


def _needed_for(match: re.Match[str]) -> Strength | None:
    """A label may be two words, as in `API key`."""
    before = match.string[max(0, match.start("name") - 20) : match.start("name")]
    word = re.search(r"\w+ $", before)
    is_label = word and match["name"].lower() in ("key", "token")
    if is_label and re.search(r"(?i)(expected|invalid|unknown|illegal|bad|near) $", before):
        return Strength.RANDOM  # a parser's token
    return needed_strength(f"{word[0]}{match['name']}" if word and is_label else match["name"])


def _is_named(match: re.Match[str]) -> bool:
    return is_secret(match, _needed_for(match))


def _is_assigned(match: re.Match[str]) -> bool:
    if match["name"] in ("PWD", "PASS") and match["sign"] != "=":  # a test runner's verdict
        return False
    if (
        match["sign"] == ":"
        and match.string[match.start() - 1 : match.start()] == ":"
        and match["name"].isalpha()
    ):
        return False  # one field of a longer name, such as an ARN
    is_label = ":" in match["sign"] and match.lastgroup == "bare"
    if is_label and _continues_a_sentence(match):
        return _needed_for(match) is not None and is_secret(match, Strength.RANDOM)
    return _is_named(match)


def _continues_a_sentence(match: re.Match[str]) -> bool:
    """As `base64` does in "the password is base64 encoded"."""
    following = re.match(r" ([a-z]+)\b(?![=:])", _following(match))
    return following is not None and following[1] not in GRAMMAR


def _is_told(match: re.Match[str]) -> bool:
    """A sentence says much about a password besides the password, so it takes a value that is nothing else."""
    needed = _needed_for(match)
    if needed is None or needed == Strength.RANDOM:
        return False
    value = removed_text(match)
    is_plain = needed == Strength.SLUG and not _continues_a_sentence(match)
    has_digits = re.fullmatch(r"[^\W\d]{5,}\d\S*", value) and not value[-1].isalpha()
    return is_secret(match, Strength.CHOSEN if is_plain and has_digits else Strength.RANDOM)


def _is_in_query(match: re.Match[str]) -> bool:
    is_signature = re.search(r"(?i)(?:^key|^sig|signature)$", match["name"])
    return is_secret(match, Strength.CHOSEN if is_signature and match["name"] != "key" else _in_url(match))


def _in_url(match: re.Match[str]) -> Strength | None:
    return Strength.RANDOM if match["name"] == "key" else needed_strength(match["name"])


def _is_cookie(match: re.Match[str]) -> bool:
    values = (pair.partition("=")[2].strip() for pair in removed_text(match).split(";"))
    names_session = re.search(r"(?i)(?:sid|sess\w*|token|auth\w*)=(?![$<{.*])(?=\w)", removed_text(match))
    return bool(names_session) or any(strength(value) == Strength.RANDOM for value in values)


def _is_prose(match: re.Match[str]) -> bool:
    return not re.match(r"\w+\W{0,3}[ \t]*[:=,]", match[0]) or _continues_a_sentence(match)


RULES = (
    Rule(
        "token",
        "authorization",
        rf"(?i:authorization){_CLOSING}(?:[ \t]{{0,9}}+(?:=>|[:=]|(?<=[\"']),)[ \t\[]{{0,9}}+| )f?{_CLOSING}"
        rf"(?>[A-Za-z][A-Za-z-]{{2,20}} ++(?:[a-z]+=)?|){VALUE}",
        lambda match: is_secret(match, Strength.RANDOM if _is_prose(match) else Strength.CHOSEN),
    ),
    Rule("token", "bearer ", rf"(?i:\bbearer) {_BARE}", lambda match: is_secret(match, Strength.RANDOM)),
    Rule(
        "cookie",
        "cookie",
        rf"""(?i)(?:cookies?{_CLOSING} ?(?:=>|[:=,])|--cookie)[ \t\["']{{0,9}}([\w.-]{{1,100}}=[^\r\n"'`]++)""",
        _is_cookie,
    ),
    Rule("secret", "=", rf"""[?&;]{_NAME}=([^\s&;#"'`<>)]++)""", _is_in_query),
    Rule(
        "secret",
        ":|=|：",
        rf"{_NAME}(?: \d| \([\w ]{{1,30}}\))?{_CLOSING}{_TYPE}{_SIGN}(?={VALUE})",
        _is_assigned,
    ),
    # A name and a value as two fields: in Kubernetes' YAML, JSON and XML, or as the arguments of a call.
    Rule("secret", "value", rf"""{_NAME}["']?[\s,]{{1,60}}+"?[Vv]alue"? ?[:=] ?{VALUE}""", _is_named),
    Rule("secret", "</", rf">{_NAME}</\w+>\s{{0,60}}+<(?:value|string)>([^<\n]{{1,4000}}+)</", _is_named),
    Rule("secret", "</", rf"<(?:\w+:)?{_NAME}(?: [^<>]{{1,200}}+)?>([^<\n]{{1,4000}}+)</", _is_named),
    Rule(
        "secret",
        "(|[|{",
        rf"""(?:[(\[{{] ?["']#?|(?=[\w.]{{0,60}}?\b(?:set|with)[A-Z_])){_NAME}(?:["'], ?|\()(?:{_QUOTED})""",
        lambda match: _is_named(match) and strength(removed_text(match)) >= Strength.CHOSEN,
    ),
    # Options, and the directives of Dockerfiles and other settings that have no sign.
    Rule("secret", " -", rf"(?<!\S)(?=-){_NAME} {{1,9}}(?!-|id=)(?:pass:)?{VALUE}", _is_named),
    Rule(
        "secret",
        "",
        rf"(?m)(?:^[ \t]{{0,40}}+|(?<= :)|\b(?:ENV|setx?|\w{{0,20}}header) )"
        rf"{_NAME}[ \t]{{1,40}}+{VALUE}(?=[\"';}}]*[ \t\r]*$)",
        lambda match: _is_named(match) and is_secret(match, Strength.CHOSEN),
    ),
    # "The password for staging is X", "reset the password to X", "log in with password X".
    Rule(
        "secret",
        "",
        rf"{_NAME}{_CLOSING}(?=(?P<verb>(?:[,;]? [\w'’@./-]{{1,40}}+){{0,6}}?"
        r"(?:,? (?:is|was|to|it['’]s)(?: now)?:?|:| [-–—=]))? "
        rf"(?!-)(?=\S{{0,60}}?[\d!@#$%^&+]|\S{{16}}){VALUE})",
        _is_told,
    ),
)
