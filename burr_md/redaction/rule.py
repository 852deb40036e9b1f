"""One way of recognising something that should not be stored."""

import re
from collections.abc import Callable
from typing import NamedTuple

SECRET = "[SECRET]"

Check = Callable[[re.Match[str]], bool]


class Rule(NamedTuple):
    """What is removed is the last group that matched, or else the whole match.

    A pattern must start at a word's edge or a fixed string and never backtrack far, so that time stays linear.
    Compiling them all takes longer than a whole hook may, so a rule is tried only on a text that has its `signs`:
    in lower case, one of each group that `&` divides, whose members `|` divides.
    """

    kind: str
    signs: str
    pattern: str
    applies: Check = lambda _: True
    replacement: str = SECRET

    def may_match(self, folded: str) -> bool:
        return all(any(sign in folded for sign in group.split("|")) for group in self.signs.split("&"))


def removed_text(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]
