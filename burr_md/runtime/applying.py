"""Whether what an agent did is the fix that it was shown. burr can only compare words, so in doubt it is not."""

import re
from collections.abc import Sequence

from burr_md.index.terms import STOP_WORDS
from burr_md.text.folding import fold

_CODE = r"(?s)```(\w*)\n(.*?)```|`([^`]+)`"
_ONLY_LEAD_IN = STOP_WORDS | {"run", "ran", "use", "try", "sudo"}


def is_applied(fix: str, deeds: Sequence[str]) -> bool:
    """Whether all that `fix` names, or one of its alternatives, occurs in `deeds`, which are commands and edits."""
    done = _words(" ".join(deeds))
    ways = [fix] if "```" in fix else re.split(r"\b[Oo]r\b(?=(?:[^`]*`[^`]*`)*[^`]*$)", fix)
    # One plain word, as in "Install it", may be in many a command that is not the fix.
    named = (set().union(*_code(way)) or (len(words := _prose(way)) > 1 and words) for way in ways)
    return any(words and words <= done for words in named)


def is_begun(fix: str, deeds: Sequence[str]) -> bool:
    """Whether one piece of its code occurs in `deeds` or, if it has no code, most of its words do."""
    done, code, prose = _words(" ".join(deeds)), _code(fix), _prose(fix)
    in_part = any(piece <= done for piece in code) if code else 2 * len(prose & done) > len(prose)
    return in_part or is_applied(fix, deeds)


def _code(fix: str) -> list[set[str]]:
    """The words of each span or line of code. Of a diff, only the added lines count."""
    pieces = [
        piece
        for language, block, span in re.findall(_CODE, fix)
        for piece in (
            re.findall(r"(?m)^\+(?!\+\+)(.*)", block) if language == "diff" else (block + span).split("\n")
        )
    ]
    return list(filter(None, map(_words, pieces)))


def _prose(fix: str) -> set[str]:
    """The words of its first clause, or only those that look like code if there are several."""
    words = _words(re.split(r"[.;,](?:\s|$)", fix.strip(" ,\n"))[0])
    unquoted = {word for word in words if re.search(r"^--|\w[_./=]\w", word)}
    return unquoted if len(unquoted) > 1 else words


def _words(text: str) -> set[str]:
    return {word.rstrip(".") for word in re.findall(r"[\w./@-]*\w", fold(text))} - _ONLY_LEAD_IN
