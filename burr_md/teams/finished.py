"""The latest merge or rebase that git has finished, so that `doctor` can check what it left."""

import re
from itertools import pairwise

from burr_md.store.history.git import ask_checkout
from burr_md.store.layout.location import Checkout

_RECENT = "20"  # commits


def last_merged(checkout: Checkout) -> tuple[str, str, str] | None:
    """The base, ours and theirs. None if there was none lately, or if a shallow clone lacks the base."""
    top = checkout.top
    commits = [
        row.split()
        for row in ask_checkout(
            top, "rev-list", "--first-parent", "--parents", "-n", _RECENT, "HEAD"
        ).splitlines()
    ]
    rebases = _rebases(checkout)
    for commit, *parents in commits:
        if len(sides := rebases.get(commit, parents)) == 2:
            base = ask_checkout(top, "merge-base", *sides)
            return (base, sides[0], sides[1]) if base else None
    return None


def _rebases(checkout: Checkout) -> dict[str, list[str]]:
    """By the commit that each ended at: the commit that it went onto, and the one that it replaced."""
    rows = ask_checkout(
        checkout.top, "log", "--walk-reflogs", "--no-show-signature", "-n", "200", "--format=%H %gs"
    ).splitlines()
    found, end = {}, ""
    for row, earlier in pairwise(rows):
        if step := re.match(r"(\w+) (?:rebase|pull)[^:]* \((start|finish)\):", row):
            if step[2] == "start" and end:
                found[end] = [step[1], earlier.split()[0]]
            end = step[1] if step[2] == "finish" else ""
    return found
