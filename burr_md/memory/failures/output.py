"""Tool output, cut to a size worth keeping."""

_KEPT = 6000


def shortened(text: str, key_line: int | None = None) -> str:
    """Cut in the middle, visibly. The ends stay, and so do the lines around `key_line`, counted from 0."""
    if len(text) <= _KEPT:
        return text
    rows = [
        row if len(row) <= 1500 else f"{row[:1000]} [… {len(row) - 1400:,} characters cut …] {row[-400:]}"
        for row in text.split("\n")
    ]
    kept = set() if key_line is None else set(range(max(0, key_line - 6), key_line + 6))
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
