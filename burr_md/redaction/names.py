"""What a name says about the value beside it."""

import re
from collections.abc import Iterator

from burr_md.redaction.values import Strength

# Every secret's name holds one of these, and few other words do.
MENTION = (
    r"pass(?!e[ds]|ing)|pw|psk|secret|token|cred[es]|auth(?!ors?\b)|key|cookie|bearer"
    r"|sess\w{0,4}id|sid\b|sig\b|signature"
)

_PASSWORD = r"\w*pass(?:words?|wort|wd|phrase|code)|\w*(?:store|require|key)pass|pass|(?:root|bind)?pwd?|psk"
_KEYS = (
    "api access secret private signing encryption account master auth license subscription client app unseal"
)
_TOKEN = rf"\w*(?:secret|token)|credentials?|creds|(?:{_KEYS.replace(' ', '|')}) ?key(?: base| data)?"
# Words after the name that tell several secrets apart, and those that make it the name of something else.
_WHICH = r"(?: (?:\d+|prod|production|dev|test|staging|live|old|new|confirmation|value))*"
_OTHER = r"ids?|names?|hash|arn|ref|url|uri|file|path|type|sha\w*|fingerprint|address"
_NOT_SECRET = (
    r"\b(?:public|publishable|user signingkey|(?:page|next|continuation|cancellation|design) token)\b"
)


def passages_with_names(text: str) -> Iterator[tuple[int, int]]:
    """The lines that may name a secret, each with the two after it. Most of a text has none."""
    start = end = 0
    for line in re.finditer(rf"(?i)(?:{MENTION}).*(?=((?:\n.*){{0,2}}))", text):
        if (line_start := text.rfind("\n", 0, line.start()) + 1) > end:
            if end:
                yield start, end
            start = line_start
        end = line.end(1)
    if end:
        yield start, end


def needed_strength(name: str) -> Strength | None:
    """How much like a secret a value must look to be taken for one. None if the name is not a secret's."""
    name = name[-80:].replace("İ", "I").replace("ı", "i")
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\WA-Z\d_]*|\d+", name)).casefold()
    if re.search(_NOT_SECRET, words):
        return None
    if re.search(rf"\b(?:{_PASSWORD}){_WHICH}$", words):
        return Strength.SLUG
    if re.search(rf"\b(?:{_TOKEN}){_WHICH}$", words):
        return Strength.CHOSEN
    if re.search(r"\b(?:auth|\w*sess(?:ion)? ?id|connect sid)$", words) and name not in (
        "session_id",
        "sessionId",
    ):
        return Strength.RANDOM
    is_variable = (name.isupper() or words.startswith("x ")) and words.endswith(" key")  # or a header
    is_part = re.search(rf"\b(?:{_PASSWORD}|{_TOKEN}) ", words) and not re.search(rf"\b(?:{_OTHER})$", words)
    return Strength.RANDOM if is_variable or is_part else None
