"""Order keys: values between which there is always room for another.

burr writes fractional keys (`a0`, `a0V`, `a1`). Numbers that other tools wrote sort before them.
"""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Protocol, TypeVar

from burr_md.store.layout.names import folded
from burr_md.store.notes.facts import Facts

Order = float | str
T = TypeVar("T")


class Sibling(Protocol):
    id: str
    facts: Facts

    @property
    def stem(self) -> str: ...


S = TypeVar("S", bound=Sibling)


def in_order(siblings: Sequence[S]) -> list[S]:
    """Those that have an order key by that, and then the others by name."""
    keyed = [each for each in siblings if each.facts.order is not None]
    keyed.sort(key=lambda each: rank(each.facts.order or 0.0, each))
    others = sorted((each for each in siblings if each.facts.order is None), key=lambda each: each.id)
    return keyed + by_name(others, lambda each: each.stem)


def rank(order: Order, sibling: Sibling) -> tuple[bool, Order, float, str]:
    """Siblings can share a key after a merge. The older one then comes first."""
    created = sibling.facts.created
    return (
        isinstance(order, str),
        order,
        datetime.fromisoformat(created).timestamp() if created else 1e99,
        sibling.id,
    )


def by_name(items: Sequence[T], name: Callable[[T], str]) -> list[T]:
    """As a file manager would, with `2-x` before `10-x`."""
    if len(items) > 1 and any(re.search(r"\d", name(item)) for item in items):
        from natsort import natsorted  # slow to import, and without digits it would change nothing

        return natsorted(items, key=lambda item: folded(name(item)))
    return sorted(items, key=lambda item: folded(name(item)))


def parse_order(text: str) -> Order | None:
    from fractional_indexing import FIError, validate_order_key

    if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]{1,20})?", text):
        return float(text)
    try:
        validate_order_key(text or "?")
    except FIError:
        return None
    return text if re.fullmatch(r"[A-Za-z0-9]{2,900}", text) else None


def keys_between(low: Order | None, high: Order | None, number: int) -> list[str] | None:
    """`number` ascending keys above `low` and below `high`, or None if there is no room."""
    from fractional_indexing import FIError, generate_n_keys_between

    if isinstance(high, float):
        floor = low if isinstance(low, float) else high - number - 1
        keys = [format_order(floor + (high - floor) * (n + 1) / (number + 1)) for n in range(number)]
        values = [floor, *map(float, keys), high]
        return keys if values == sorted(set(values)) else None
    try:
        keys = generate_n_keys_between(low if isinstance(low, str) else None, high, number)
    except FIError:
        return None
    return keys if all(map(parse_order, keys)) else None


def format_order(order: Order) -> str:
    return order if isinstance(order, str) else f"{order:.9f}".rstrip("0").rstrip(".")
