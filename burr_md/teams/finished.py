"""The latest merge, rebase or cherry-pick that git has finished, so that `doctor` can check what it left."""

import re
from itertools import pairwise

from burr_md.store.history.git import ask_checkout
from burr_md.store.layout.location import Checkout

_RECENT, _SEARCHED = "20", "200"  # commits


def last_merged(checkout: Checkout) -> tuple[str, str, str] | None:
    """The base, ours and theirs. None if there was none lately, or if a shallow clone lacks the base."""
    steps = _log(checkout, "%H %gs", "--walk-reflogs", "-n", _SEARCHED)
    rebases, picks = _rebases(steps), {row.split()[0] for row in steps if " cherry-pick: " in row[:80]}
    for commit, *parents in map(str.split, _log(checkout, "%H %P", "--first-parent", "-n", _RECENT)):
        if len(sides := rebases.get(commit, parents)) == 2:
            base = ask_checkout(checkout.top, "merge-base", *sides)
            return (base, sides[0], sides[1]) if base else None
        if commit in picks and parents and (original := _picked_from(checkout, commit)):
            return original[1], parents[0], original[0]
    return None


def was_left_to_git(checkout: Checkout) -> bool:
    """Whether the last thing to happen here was a merge, rebase or cherry-pick at which git never stopped."""
    steps = _log(checkout, "%gs", "--walk-reflogs", "-n", _SEARCHED)
    if steps and re.match(r"(merge|pull)\b.*: Merge made by|cherry-pick: ", steps[0]):
        return True
    kinds = [step[1] if (step := re.match(r"(?:rebase|pull)[^:]* \((\w+)\):", row)) else "" for row in steps]
    return re.match(r"finish (pick )+start", " ".join(kinds)) is not None


def _rebases(steps: list[str]) -> dict[str, list[str]]:
    """By the commit that each ended at: the commit that it went onto, and the one that it replaced."""
    found, end = {}, ""
    for row, earlier in pairwise(steps):
        if step := re.match(r"(\w+) (?:rebase|pull)[^:]* \((start|finish)\):", row):
            if step[2] == "start" and end:
                found[end] = [step[1], earlier.split()[0]]
            end = step[1] if step[2] == "finish" else ""
    return found


def _picked_from(checkout: Checkout, commit: str) -> list[str] | None:
    """The original and its parent. Git does not record it, but a copy keeps its author, date and subject."""
    form = "%H %P%x00%ae %at %s"
    mark = _log(checkout, form, "-1", commit)[0].partition("\0")[2]
    others = (row.partition("\0") for row in _log(checkout, form, "-n", _SEARCHED, "--all", "--not", commit))
    twins = [ids.split() for ids, _, its_mark in others if its_mark == mark]
    return twins[0] if len(twins) == 1 and len(twins[0]) == 2 else None


def _log(checkout: Checkout, form: str, *options: str) -> list[str]:
    output = ask_checkout(checkout.top, "log", "--no-show-signature", f"--format={form}", *options, "--")
    return list(filter(None, output.split("\n")))
