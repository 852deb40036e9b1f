"""Whether two sentences say the same thing. They are aligned, and read from the end, where the deepest cause is."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from burr_md.memory.failures.statements import Statement
from burr_md.memory.failures.tokens import Token, parts_of, worth
from burr_md.memory.failures.vocabulary import BUILT_IN_TYPES, LOCAL_NOUNS

_ENOUGH = 4  # so many telling words in common identify a message, and what stands before them only wraps it


class Pairing(NamedTuple):
    agree: bool
    closeness: float  # from 0 to 1
    names_another: bool = False  # they are about different things, and which thing it is matters


class _Gap(NamedTuple):
    """What each sentence has where they differ, and the worth of what they share around it."""

    ours: Sequence[Token]
    theirs: Sequence[Token]
    before: int
    after: int
    nearby: int  # in the same clause
    wraps: bool  # it lies in an earlier clause than what follows


def pair(known: Statement, seen: Statement, mentioned: set[str], lost: set[str]) -> Pairing:
    """`mentioned` are the words of the saved cause and fix, and `lost` those of them that the new log lacks."""
    a, b = known.tokens, seen.tokens
    is_named = known.absent == seen.absent != ""
    if not (known.words & seen.words or is_named):
        return Pairing(False, 0)
    matcher = SequenceMatcher(None, [t.key for t in a], [t.key for t in b], autojunk=False)
    aligned = [(i + n, j + n) for i, j, size in matcher.get_matching_blocks() for n in range(size)]
    shared = [a[i] for i, _ in aligned]
    told, gaps = worth(shared), list(_gaps(a, b, aligned))

    lack_alike = known.absent == seen.absent or (told >= _ENOUGH and not (known.absent and seen.absent))
    lack_alike = lack_alike or (told > _ENOUGH and _lacks_only_an_example(known, mentioned))
    agree = lack_alike and told + (2 if is_named else any(t.kind == "name" for t in shared)) >= 2
    additions = {
        bool(g.ours) for g in gaps if not (g.wraps or (g.ours and g.theirs)) and worth([*g.ours, *g.theirs])
    }
    agree = agree and (told >= _ENOUGH or len(additions) < 2)
    swaps: list[Sequence[Sequence[Token]]] = [([a[i]], [b[j]]) for i, j in aligned if a[i].kind == "path"]
    for gap in reversed(gaps):
        if gap.after + is_named >= _ENOUGH + (not gap.wraps) and (gap.wraps or not gap.before):
            break
        agree = agree and _may_differ(gap, is_absence=known.is_absence, is_named=is_named)
        swaps.append((gap.ours, gap.theirs))
    # However it is worded, both may lack the very thing that the fix is about.
    agree = agree or bool(is_named and told and parts_of(known.absent) & mentioned)
    is_replaced = any(_parts(new) - _parts(old) and _parts(old) & lost for old, new in swaps)
    names_another = is_replaced or bool(known.absent and seen.absent)
    return Pairing(agree and not is_replaced, 2 * len(shared) / (len(a) + len(b)), names_another)


def _lacks_only_an_example(known: Statement, mentioned: set[str]) -> bool:
    """The cause and fix speak of this kind of message, and not of the thing that it named that time."""
    is_meant = any(part in word or word in part for part in parts_of(known.absent) for word in mentioned)
    return not is_meant and len({word[:5] for word in known.words} & {word[:5] for word in mentioned}) >= 2


def _parts(tokens: Sequence[Token]) -> set[str]:
    return {part for token in tokens if token.kind != "word" for part in parts_of(token.text)}


def _gaps(a: Sequence[Token], b: Sequence[Token], aligned: list[tuple[int, int]]) -> Iterator[_Gap]:
    shared = [a[i] for i, _ in aligned]
    for n, ((i, k), (j, m)) in enumerate(pairwise([(-1, -1), *aligned, (len(a), len(b))])):
        sides = a[i + 1 : j], b[k + 1 : m]
        if len({"".join(t.text for t in side).replace(" ", "") for side in sides}) == 1:
            continue  # nothing, or a word that a terminal broke in two
        ours, theirs = ([t for t in side if t.worth or t.kind != "word" or t.is_negation] for side in sides)
        ends = zip((ours, theirs), (*a[j : j + 1], *b[m : m + 1]), strict=False)
        wraps = any(side and side[-1].clause < following.clause for side, following in ends)
        nearby = worth(t for t in shared if ours and t.clause == ours[-1].clause)
        after = worth(shared[n:]) + any(t.kind == "name" for t in shared[n:])
        yield _Gap(ours, theirs, worth(shared[:n]), after, nearby, wraps)


def _may_differ(gap: _Gap, *, is_absence: bool, is_named: bool) -> bool:
    template, sides = gap.before + gap.after + 2 * is_named, (gap.ours, gap.theirs)
    words = max(worth(t for t in side if t.follows not in LOCAL_NOUNS) for side in sides)
    negated = sum(any(t.is_negation for t in side) for side in sides) == 1
    if not all(sides):  # one was cut short, or added to
        if gap.before and gap.after:
            return words <= template // 4 and not negated
        goes_deeper = not gap.after and (negated or any(t.kind == "code" for side in sides for t in side))
        return not words or gap.wraps or template >= (7 if goes_deeper else 3)
    if all(any(t.kind == "code" for t in side) for side in sides) or not _names_may_differ(*sides, template):
        return False
    if gap.wraps and min(worth(t for t in side if t.kind == "word") for side in sides) <= template // 3:
        return True  # each has its own label
    if len(gap.ours) == len(gap.theirs) == sum(map(worth, sides)) == 1:  # a name that reads as a word
        return template >= 3 and not (is_absence and words)
    return not negated and words <= (0 if is_absence else gap.nearby // 5)


def _names_may_differ(ours: Sequence[Token], theirs: Sequence[Token], template: int) -> bool:
    """In a long message a name is an example. In a short one it is the point, as a type or an option always is."""
    types = [{t.base for t in side} & BUILT_IN_TYPES for side in (ours, theirs)]
    if types[0] != types[1] and template < 7 and (all(types) or ours[0].follows == "type"):
        return False
    a, b = ([t for t in side if t.kind == "name"] for side in (ours, theirs))
    if not (a and b):
        return True
    (owner, _, member), (other_owner, _, other_member) = (side[-1].base.rpartition(".") for side in (a, b))
    if member == other_member:
        return True
    is_literal = any(t.text.startswith("-") or not re.search(r"\w", t.text) for t in a + b)
    return not (is_literal or owner == other_owner != "") and (template >= 3 or a[-1].follows in LOCAL_NOUNS)
