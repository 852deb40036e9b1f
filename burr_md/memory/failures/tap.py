"""TAP, which Node's test runner prints into a pipe, gives a failure as YAML below the test's name."""

import re
from itertools import takewhile

_LONGEST_BLOCK = 300  # lines


def as_reported(rows: list[str]) -> list[str]:
    """With each such failure reduced to its error, as a terminal's reporter prints it. Every line keeps its number."""
    rows = list(rows)
    for start in range(1, len(rows)):
        if rows[start].strip() == "---" and re.match(r"\s*not ok\b", rows[start - 1]):
            below = rows[start + 1 : start + _LONGEST_BLOCK]
            block = list(takewhile(lambda row: row.strip() not in ("...", "---") and row[:2] != "[…", below))
            if error := _error_in(block):
                rows[start - 1 : start + 1 + len(block)] = [
                    "",
                    "",
                    *(error.get(n, "") for n in range(len(block))),
                ]
    return rows


def _error_in(block: list[str]) -> dict[int, str]:
    """The error's lines, by their place in the block."""
    keys: dict[str, tuple[int, str]] = {}
    indent = block[0].removesuffix(block[0].lstrip()) if block else ""
    for number, row in enumerate(block):
        key, _, value = row.removeprefix(indent).partition(": ")
        keys.setdefault(key, (number, _unquoted(value)))
    if not (stated := keys.get("error") or keys.get("message")):
        return {}
    at, lines = stated[0], [stated[1]]
    if stated[1] in ("|", "|-", ">", ">-"):
        at, lines = (
            at + 1,
            list(takewhile(lambda row: not row or row.startswith(f"{indent} "), block[at + 1 :])),
        )
    name = keys["name"][1] if "name" in keys else "Error"
    return dict(enumerate([f"{name}: {lines[0].strip()}", *lines[1:]], at)) if lines else {}


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if value[:1] in ("'", '"', "`") and value.endswith(value[0]) else value
