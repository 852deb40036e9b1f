"""Where two texts differ, by lines and by words."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

_MOST_PAIRS = 1_000_000  # difflib may compare every word with every other
_CONTEXT = 40  # characters on each side of a change


class Words(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


Passage = tuple[Words, ...]


def differing_runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """Each run of `old` that was replaced, and the run of `new` that replaced it, by start and end."""
    from difflib import SequenceMatcher

    # difflib is slow on long texts, and most of a note is untouched.
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        if action != "equal":
            yield head + start, head + end, head + new_start, head + new_end


def common_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((number for number, (a, b) in pairs if a != b), min(len(first), len(second)))


def changed_words(old: str, new: str) -> Passage:
    """All of both texts, in runs that are the same, removed or added."""
    before, after = (re.findall(r"\w+|[^\S\n]+|[\s\S]", text) for text in (old, new))
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    is_long = (len(before) - head - tail) * (len(after) - head - tail) > _MOST_PAIRS
    whole = [(head, len(before) - tail, head, len(after) - tail)]
    runs: list[tuple[int, int, int, int]] = []
    for run in whole if is_long else differing_runs(before, after):
        # Two changes with only a space between them read better as one.
        if runs and not "".join(before[runs[-1][1] : run[0]]).strip():
            earlier = runs.pop()
            run = (earlier[0], run[1], earlier[2], run[3])
        runs.append(run)
    words, at = [], 0
    for start, end, new_start, new_end in runs:
        words += [
            Words("same", "".join(before[at:start])),
            Words("removed", "".join(before[start:end])),
            Words("added", "".join(after[new_start:new_end])),
        ]
        at = end
    return tuple(each for each in (*words, Words("same", "".join(before[at:]))) if each.text)


def changed_passages(old: str, new: str) -> Iterator[Passage]:
    """For each run of changed lines, its changed words with a few of the others around them."""
    before, after = old.splitlines(), new.splitlines()
    for start, end, new_start, new_end in differing_runs(before, after):
        was, became = (
            "\n".join(before[start:end]).strip("\n"),
            "\n".join(after[new_start:new_end]).strip("\n"),
        )
        if was != became:
            yield abridged(changed_words(was, became), _CONTEXT)


def abridged(passage: Passage, context: int) -> Passage:
    """With about `context` characters of what stayed the same on each side of a change."""

    def cut(text: str, is_first: bool, is_last: bool) -> str:
        if len(text) <= context * (3 - is_first - is_last):
            return text
        start = "" if is_first else text[:context].rsplit(" ", 1)[0] + " "
        end = "" if is_last else " " + text[-context:].split(" ", 1)[-1]
        return f"{start}…{end}"

    return tuple(
        Words("same", cut(each.text, n == 0, n == len(passage) - 1)) if each.kind == "same" else each
        for n, each in enumerate(passage)
    )
