"""Whole files and marked sections. Each ends in a checksum, so that any version of burr can tell an edited copy."""

import hashlib
import re
from typing import Literal

from burr_md.errors import BurrError
from burr_md.hosts.items import OwnFile, Section

# What is `edited` was ours once, and what is `foreign` never was. Both are left alone.
State = Literal["absent", "current", "outdated", "edited", "foreign"]

_STAMP = re.compile(r"(?m)^(?:<!--|//|#) burr:(?:generated|end) ([0-9a-f]{8})\b.*$")


def _comment(item: OwnFile | Section, words: str) -> str:
    if item.path.suffix == ".js":
        return f"// {words}"
    return f"# {words}" if item.path.name == "exclude" or item.path.suffix == ".toml" else f"<!-- {words} -->"


def _checksum(text: str) -> str:
    """White space does not count, since git and formatters change it."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:8]


def written(item: OwnFile | Section) -> str:
    if isinstance(item, OwnFile):
        return f"{item.text}{_comment(item, f'burr:generated {_checksum(item.text)}')}\n"
    text = f"{_comment(item, 'burr:start')}\n{item.text.strip()}\n"
    return text + _comment(item, f"burr:end {_checksum(text)}")


def is_ours(text: str) -> bool:
    return _STAMP.search(text) is not None


def state_of(item: OwnFile | Section, text: str | None) -> State:
    if text is not None and isinstance(item, Section):
        span = section_span(text, "burr")
        text = text[slice(*span)] if span else None
    if text is None:
        return "absent"
    if not (stamp := _STAMP.search(text)):
        return "foreign" if isinstance(item, OwnFile) else "edited"
    if _checksum(_STAMP.sub("", text)) != stamp[1]:
        return "edited"
    return "current" if _checksum(text) == _checksum(written(item)) else "outdated"


def section_span(text: str, owner: str) -> tuple[int, int] | None:
    marks = list(re.finditer(rf"(?m)^(?:<!--|#) {owner}:(start|end)\b[^\r\n]*", text))
    if marks and [mark[1] for mark in marks] != ["start", "end"]:
        raise BurrError(f"its {owner}:start and {owner}:end marks do not make one pair")
    return (marks[0].start(), marks[1].end()) if marks else None


def put(item: OwnFile | Section, text: str | None) -> str:
    if isinstance(item, OwnFile):
        return written(item)
    if text and (span := section_span(text, "burr")):
        return text[: span[0]] + written(item).replace("\n", _newline(text)) + text[span[1] :]
    return appended(text or "", written(item))


def take(item: OwnFile | Section, text: str) -> str | None:
    span = section_span(text, "burr") if isinstance(item, Section) else None
    return cut(text, *span) if span else None


def appended(text: str, block: str) -> str:
    """The block goes before the file's last line end, if it has one, so that `cut` can give back the same bytes."""
    newline = _newline(text)
    block, body = block.replace("\n", newline), text.removesuffix(newline)
    return f"{body}{newline * 2}{block}{text[len(body) :]}" if text else block + newline


def cut(text: str, start: int, end: int) -> str:
    newline, before, after = _newline(text), text[:start], text[end:]
    if not before:
        return after.removeprefix(newline).removeprefix(newline)
    return before.removesuffix(newline).removesuffix(newline) + after


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
