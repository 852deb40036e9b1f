"""The three-way merge of lines.

Unlike git's, it takes changes to neighbouring lines, and keeps what both sides added at one place: two people who
append to a note do not disagree.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from burr_md.text.differences import differing_runs


class Stretch(NamedTuple):
    """Some lines of the outcome, as each side would have them. The two differ only where the sides disagree."""

    ours: list[str]
    theirs: list[str]

    @property
    def is_disputed(self) -> bool:
        return self.ours != self.theirs


class _Hunk(NamedTuple):
    """On one side, the base's lines from `start` up to `end` become `lines`."""

    start: int
    end: int
    is_theirs: bool
    lines: list[str]


def merge_lines(base: list[str] | None, ours: list[str], theirs: list[str]) -> list[Stretch]:
    """With no `base`, lines that only one side has are taken, and different lines at one place are disputed."""
    stretches = _without_base(ours, theirs) if base is None else _with_base(base, ours, theirs)
    runs = (list(run) for _, run in groupby(stretches, lambda each: each.is_disputed))
    return [Stretch(ours_of(run), theirs_of(run)) for run in runs]


def ours_of(stretches: list[Stretch]) -> list[str]:
    return [line for each in stretches for line in each.ours]


def theirs_of(stretches: list[Stretch]) -> list[str]:
    return [line for each in stretches for line in each.theirs]


def side_by_side(ours: list[str], theirs: list[str]) -> Iterator[Stretch]:
    """What two texts share and where they differ, in turn."""
    at = 0
    for start, end, other_start, other_end in differing_runs(ours, theirs):
        yield _agreed(ours[at:start])
        yield Stretch(ours[start:end], theirs[other_start:other_end])
        at = end
    yield _agreed(ours[at:])


def _agreed(lines: list[str]) -> Stretch:
    return Stretch(lines, lines)


def _without_base(ours: list[str], theirs: list[str]) -> Iterator[Stretch]:
    return (each if all(each) else _agreed(each.ours or each.theirs) for each in side_by_side(ours, theirs))


def _with_base(base: list[str], ours: list[str], theirs: list[str]) -> Iterator[Stretch]:
    hunks = [
        _Hunk(start, end, is_theirs, side[new_start:new_end])
        for is_theirs, side in ((False, ours), (True, theirs))
        for start, end, new_start, new_end in differing_runs(base, side)
    ]
    at = 0
    for start, end, group in _overlapping(_without_repeats(hunks)):
        if start > at:
            yield _agreed(base[at:start])
        mine, other = (
            _applied(base, start, end, [h for h in group if h.is_theirs == side]) for side in (0, 1)
        )
        yield from _settled(base[start:end], mine, other)
        at = end
    yield _agreed(base[at:])


def _without_repeats(hunks: list[_Hunk]) -> list[_Hunk]:
    """Both sides added the same lines, and one of them also changed the line before or after."""
    replacing = [each for each in hunks if each.start < each.end]
    starting = {(each.start, each.is_theirs): each.lines for each in replacing}
    ending = {(each.end, each.is_theirs): each.lines for each in replacing}

    def is_repeat(hunk: _Hunk) -> bool:
        place, size = (hunk.start, not hunk.is_theirs), len(hunk.lines)
        return hunk.lines in (starting.get(place, [])[:-1][:size], ending.get(place, [])[1:][-size:])

    return [each for each in hunks if each.start < each.end or not is_repeat(each)]


def _overlapping(hunks: list[_Hunk]) -> list[tuple[int, int, list[_Hunk]]]:
    groups: list[tuple[int, int, list[_Hunk]]] = []
    for hunk in sorted(hunks):
        if groups and (hunk.start < groups[-1][1] or hunk[:2] == groups[-1][:2]):
            start, end, group = groups.pop()
            groups.append((start, max(end, hunk.end), [*group, hunk]))
        else:
            groups.append((hunk.start, hunk.end, [hunk]))
    return groups


def _applied(base: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    lines: list[str] = []
    for hunk in hunks:
        lines, start = lines + base[start : hunk.start] + hunk.lines, hunk.end
    return lines + base[start:end]


def _settled(base: list[str], ours: list[str], theirs: list[str]) -> Iterator[Stretch]:
    if base in (ours, theirs) or ours == theirs:
        yield _agreed(theirs if ours == base else ours)
    elif not base:
        # If one addition starts with the other, it is the same addition carried further.
        shorter, longer = sorted((ours, theirs), key=len)
        yield _agreed(longer if longer[: len(shorter)] == shorter else ours + theirs)
    elif len(base) == len(ours) == len(theirs) > 1:
        for lines in zip(base, ours, theirs, strict=True):
            yield from _settled(*([line] for line in lines))
    else:
        yield Stretch(ours, theirs)
