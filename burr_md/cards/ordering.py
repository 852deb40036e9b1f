"""Giving cards their place among siblings while changing as few files as can be."""

from collections.abc import Sequence

from burr_md.errors import BurrError
from burr_md.store.notes.order import format_order, keys_between, parse_order, rank
from burr_md.store.read.tree import Note
from burr_md.store.write.change import Change


def check_position(at: int | None) -> None:
    if at is not None and at < 0:
        raise BurrError("A position cannot be negative.", "--at counts active siblings from 0.")


def arrange(cards: Sequence[Note], parent: Note, at: int | None) -> dict[Note, str]:
    """The new order keys that put `cards` at position `at` below `parent`: theirs, and rarely a sibling's."""
    if at is None and parent.tree and parent.tree.in_place:  # where no key is written unasked
        return {}
    moving = set(cards)
    siblings = [child for child in parent.children if child not in moving]
    ordered = sum(child.facts.order is not None for child in siblings)
    active = [n for n, child in enumerate(siblings) if not child.facts.archived]
    # Siblings with no key sort last. Only an explicit position among them is worth writing keys into them.
    start = ordered if at is None else active[at] if at < len(active) else len(siblings)
    while start > ordered and siblings[start - 1].facts.archived:
        start -= 1
    wanted = [*siblings[:start], *cards, *siblings[start:]]
    if wanted == parent.children:
        return {}
    end = start + len(cards)
    return _fresh_keys(wanted, min(start, ordered), end) or _keys_among_ties(wanted, start, end)


def keys_at_end(parent: Note | None, number: int) -> list[str]:
    """Keys that follow those of all `parent`'s children. None stands for a parent that has none."""
    orders = (
        [child.facts.order for child in parent.children if child.facts.order is not None] if parent else []
    )
    return keys_between(orders[-1] if orders else None, None, number) or []


def write_orders(change: Change, keys: dict[Note, str]) -> None:
    for note, key in keys.items():
        document = change.edit(note)
        if note.facts.order is None:
            document.set_aside("order")
        document.set("order", key)


def _fresh_keys(wanted: Sequence[Note], start: int, end: int) -> dict[Note, str]:
    """New keys for `wanted[start:end]` between those of its neighbours; none if there is no room."""
    low = wanted[start - 1].facts.order if start else None
    high = wanted[end].facts.order if end < len(wanted) else None
    return dict(zip(wanted[start:end], keys_between(low, high, end - start) or [], strict=False))


def _keys_among_ties(wanted: Sequence[Note], start: int, end: int) -> dict[Note, str]:
    """The neighbours share a key, as after a merge. Joining the tie may do; else part of it must give way."""
    tied = wanted[start - 1].facts.order if start else None
    first, last = start, end
    while first and wanted[first - 1].facts.order == tied:
        first -= 1
    while last < len(wanted) and wanted[last].facts.order == tied:
        last += 1
    joining = {card: format_order(tied) for card in wanted[start:end]} if tied is not None else {}
    options = [
        joining,
        {**joining, **_fresh_keys([wanted[start - 1], *wanted[end:]], 1, last - end + 1)},
        {**joining, **_fresh_keys([*wanted[:start], *wanted[end:]], first, start)},
        _fresh_keys(wanted, start, last),
        _fresh_keys(wanted, first, end),
        _fresh_keys(wanted, 0, len(wanted)),
    ]
    changes = [{n: key for n, key in keys.items() if parse_order(key) != n.facts.order} for keys in options]
    return min((keys for keys in changes if _sorts_as(wanted, keys, end)), key=len)


def _sorts_as(wanted: Sequence[Note], keys: dict[Note, str], end: int) -> bool:
    ranks = []
    for position, note in enumerate(wanted):
        order = parse_order(keys[note]) if note in keys else note.facts.order
        if order is not None:
            ranks.append(rank(order, note))
        elif position < end:
            return False
    return ranks == sorted(ranks)
