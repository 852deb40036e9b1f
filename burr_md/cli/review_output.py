"""A review as lines for a terminal, and as Markdown for a pull request."""

import re
from collections.abc import Iterator, Sequence

from burr_md.cli.terminal import paint, safe, short_path
from burr_md.teams.reviewing import CardChange, Review
from burr_md.teams.sentences import counted, sentence
from burr_md.text.differences import Passage
from burr_md.text.sections import fenced
from burr_md.text.wording import one_line

NOTHING = "No card has changed."

_MARKS = {"same": ("", "", ""), "removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}
_LINES = 12  # of one card's changed words
_COMMENT = 60_000  # GitHub allows a comment 65,536 characters


def change_lines(changes: Sequence[CardChange]) -> Iterator[str]:
    for change in changes:
        yield f"{sentence(change, lambda title: paint(_quoted(title), 'bold'))} {paint(f'[{change.id}]', 'dim')}"
        yield from (
            f"    {line}" for line in _first([row for each in change.passages for row in _marked(each)])
        )


def for_terminal(review: Review) -> str:
    files = (safe(f"{what} {short_path(path)}") for path, what in review.files)
    return "\n".join([*change_lines(review.changes), *files, *counted(review)]) or NOTHING


def as_markdown(review: Review) -> str:
    items = [f"- {sentence(change, _as_text)}{_as_diff(change.passages)}" for change in review.changes]
    items += [f"- {what} {_as_code(str(short_path(path)))}" for path, what in review.files]
    shown, size = list[str](), 0
    for item in items:
        if (size := size + len(item) + 1) > _COMMENT:
            shown.append(f"- and {len(items) - len(shown):,} more")
            break
        shown.append(item)
    return safe("\n\n".join(filter(None, ["\n".join(shown), " ".join(counted(review))]))) or NOTHING


def _quoted(title: str) -> str:
    return f'"{one_line(title, 200)}"'


def _marked(passage: Passage) -> list[str]:
    pieces = []
    for kind, text in passage:
        opening, closing, style = _MARKS[kind]
        pieces.append(
            "\n".join(paint(f"{opening}{row}{closing}", style) if row else "" for row in text.split("\n"))
        )
    return list(filter(None, "".join(pieces).split("\n")))


def _first(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _LINES + 1 else [*lines[:_LINES], f"… {len(lines) - _LINES:,} more lines"]


def _as_text(title: str) -> str:
    """A backslash does not stop GitHub from linking `@name`, `#12` or a hash. Only code does."""
    title = one_line(title, 200)
    is_plain = re.fullmatch(r"[^\W_](?:[^\W_]|[ ,'?-])*(?<=[^\W_])", title) and not re.search(
        r"-\d|[\da-f]{7}", title
    )
    return f"*{title}*" if is_plain else _as_code(title)


def _as_code(text: str) -> str:
    text = one_line(text)
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text or ' '}`"


def _as_diff(passages: Sequence[Passage]) -> str:
    lines = []
    for passage in passages:
        for sign, other in (("-", "added"), ("+", "removed")):
            text = "".join(words.text for words in passage if words.kind != other)
            lines += [
                f"{sign} {row[:500]}{'…' * (len(row) > 500)}" for row in text.splitlines() if row.strip()
            ]
    block = fenced("\n".join(_first(lines)), "diff") if lines else ""
    return "".join(f"\n  {row}" for row in block.splitlines())


def change_json(change: CardChange) -> dict[str, object]:
    return {
        "id": change.id,
        "title": change.title,
        "what": change.what,
        "kind": change.kind,
        "path": change.path,
        "parent": change.parent,
        "oldParent": change.old_parent,
        "oldTitle": change.old_title,
        "below": change.below,
        "passages": [[words._asdict() for words in passage] for passage in change.passages],
    }
