"""One way of recognising something that should not be stored."""

import re
from collections.abc import Callable
from typing import NamedTuple

SECRET = "[SECRET]"

Check = Callable[[re.Match[str]], bool]


class Rule(NamedTuple):
    """What is removed is the last group that matched, or else the whole match.

    A pattern must start at a word's edge or a fixed string and never backtrack far, so that time stays linear.
    """

    kind: str
    pattern: str
    applies: Check = lambda _: True
    replacement: str = SECRET


def removed_text(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]
