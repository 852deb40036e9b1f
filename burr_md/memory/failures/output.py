"""Tool output as a terminal would have shown it, and cut to a size worth keeping."""

import re

from burr_md.text.colour import ESCAPE, may_have_escapes
from burr_md.text.encoding import well_formed

_KEPT = 6000


def plain(text: str) -> str:
    """Without colour codes, or the progress that a carriage return has overwritten."""
    text = re.sub(ESCAPE, "", text) if may_have_escapes(text) else text
    rows = well_formed(text).replace("\0", "").split("\n")
    return "\n".join(row.rstrip().rpartition("\r")[2] for row in rows).strip("\n")


def shortened(text: str, key_line: int | None = None) -> str:
    """Cut in the middle, visibly. The ends stay, and so do the lines around `key_line`, counted from 0."""
    if len(text) <= _KEPT:
        return text
    rows = [
        row if len(row) <= 1500 else f"{row[:1000]} [… {len(row) - 1400:,} characters cut …] {row[-400:]}"
        for row in text.split("\n")
    ]
    kept = set() if key_line is None else set(range(max(0, key_line - 3), key_line + 6))
    for numbers, room in ((range(len(rows)), _KEPT // 3), (range(len(rows) - 1, -1, -1), _KEPT // 2)):
        for number in numbers:
            if (room := room - len(rows[number]) - 1) < 0:
                break
            kept.add(number)
    result, following = [], 0
    for number in sorted(kept.intersection(range(len(rows)))):
        if number > following:
            result.append(f"[… {number - following:,} lines cut …]")
        result.append(rows[number])
        following = number + 1
    return "\n".join(result)
