"""Whether what an agent did is the fix that it was shown. burr can only compare words, so in doubt it is not."""

import re
from collections.abc import Iterable

from burr_md.index.terms import STOP_WORDS
from burr_md.text.folding import fold

_CODE = r"(?s)```(\w*)\n(.*?)```|`([^`]+)`"
_ONLY_LEAD_IN = STOP_WORDS | {"run", "ran", "use", "try", "sudo"}


def share_applied(fix: str, deeds: Iterable[str]) -> float:
    """How much of what `fix` names occurs in `deeds`, which are commands and edits. Only all of it gives 1."""
    done = _words(" ".join(deeds))
    ways = [fix] if "```" in fix else re.split(r"\b[Oo]r\b(?=(?:[^`]*`[^`]*`)*[^`]*$)", fix)
    # One plain word, as in "Install it", may be in many a command that is not the fix.
    shares = (
        len(named & done) / max(len(named), 1 if is_code else 2) for named, is_code in map(_named, ways)
    )
    return max(shares)


def _named(way: str) -> tuple[set[str], bool]:
    """The words of its code, or else those of its first sentence, and whether they are code."""
    quoted = [
        " ".join(re.findall(r"(?m)^\+(?!\+\+)(.*)", block)) if language == "diff" else block + span
        for language, block, span in re.findall(_CODE, way)
    ]
    if code := _words(" ".join(quoted)):
        return code, True
    words = _words(re.split(r"[.;,](?:\s|$)", way.strip(" ,\n"))[0])
    unquoted = {word for word in words if re.search(r"^--|\w[_./=]\w", word)}
    return (unquoted, False) if len(unquoted) > 1 else (words, False)


def _words(text: str) -> set[str]:
    return {word.rstrip(".") for word in re.findall(r"[\w./@-]*\w", fold(text))} - _ONLY_LEAD_IN
