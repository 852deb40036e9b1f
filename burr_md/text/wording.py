"""Phrases that messages share."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    plural = "es" if noun.endswith(("s", "ch", "x")) else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def one_line(text: str, limit: int = 0) -> str:
    """`text` with its white space folded, cut at `limit` characters if one is given."""
    line = " ".join(text.split())
    return line[: limit - 1] + "…" if 0 < limit < len(line) else line


def quoted(title: str) -> str:
    return f'"{one_line(title, 60)}"'


def naming(titles: Sequence[str], noun: str) -> str:
    """One or two things by title, more by number."""
    return " and ".join(map(quoted, titles)) if 0 < len(titles) <= 2 else count(len(titles), noun)


def listing(items: Sequence[str], limit: int = 5) -> str:
    rest = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + rest
