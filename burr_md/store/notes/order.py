"""Order keys: values between which there is always room for another.

burr writes fractional keys (`a0`, `a0V`, `a1`). Numbers that other tools wrote sort before them.
"""

import re

from fractional_indexing import FIError, generate_n_keys_between, validate_order_key

Order = float | str


def parse_order(text: str) -> Order | None:
    if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]{1,20})?", text):
        return float(text)
    try:
        validate_order_key(text or "?")
    except FIError:
        return None
    return text if re.fullmatch(r"[A-Za-z0-9]{2,900}", text) else None


def keys_between(low: Order | None, high: Order | None, number: int) -> list[str] | None:
    """`number` ascending keys above `low` and below `high`, or None if there is no room."""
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
