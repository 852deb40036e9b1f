"""The three-way merge of two versions of a note: frontmatter key by key, and the body line by line."""

from collections.abc import Iterator
from typing import NamedTuple

from burr_md.errors import ConflictError
from burr_md.store.notes.document import Document
from burr_md.store.notes.parsing import why_unreadable


class _Hunk(NamedTuple):
    """The base's lines from `start` up to `end` become `lines`."""

    start: int
    end: int
    lines: list[str]


def merge_notes(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """`ours`, with what `theirs` changed of `base`. Raises ConflictError where both changed one thing.

    Whatever `theirs` did not change keeps the bytes that it has in `ours`.
    """
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    original, merged, other = documents = list(map(Document, (base, ours, theirs)))
    if any(map(why_unreadable, documents)):
        raise ConflictError("cannot be read as a note")
    if other.remarks() not in (original.remarks(), merged.remarks()):
        raise ConflictError("has been changed since")
    _merge_keys(original, merged, other)
    merged.lines = merge_lines(original.lines, merged.lines, other.lines)
    return merged.to_bytes()


def _merge_keys(original: Document, merged: Document, other: Document) -> None:
    for key in {**other.values, **original.values}:
        was, ours, theirs = (side.values.get(key) for side in (original, merged, other))
        # An id that burr wrote in stays: the note may have moved from the path that implied it.
        if theirs in (was, ours) or (key == "id" and theirs is None):
            continue
        if ours != was:
            raise ConflictError(f"has had its {key} changed since")
        merged.copy(key, other)


def merge_lines(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Unlike git's merge, this takes changes to neighbouring lines, and keeps what both sides added at one place.

    Two people who append to a note do not disagree.
    """
    merged: list[str] = []
    last = _Hunk(0, 0, [])
    for hunk in sorted([*_hunks(base, ours), *_hunks(base, theirs)], key=lambda hunk: hunk[:2]):
        if hunk == last:
            continue
        if hunk.start < last.end:
            raise ConflictError("has had the same lines changed since")
        if hunk[:2] == last[:2]:
            merged[len(merged) - len(last.lines) :] = _both(last.lines, hunk.lines)
        else:
            merged += base[last.end : hunk.start] + hunk.lines
        last = hunk
    return merged + base[last.end :]


def _both(first: list[str], second: list[str]) -> list[str]:
    """Two additions at one place. If one starts with the other, it is the same addition carried further."""
    shorter, longer = sorted((first, second), key=len)
    return longer if longer[: len(shorter)] == shorter else first + second


def _hunks(base: list[str], changed: list[str]) -> Iterator[_Hunk]:
    from difflib import SequenceMatcher

    # difflib is slow on long texts, and most of a note is untouched.
    head = _common_start(base, changed)
    tail = _common_start(base[head:][::-1], changed[head:][::-1])
    old, new = base[head : len(base) - tail], changed[head : len(changed) - tail]
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            yield _Hunk(head + start, head + end, new[new_start:new_end])


def _common_start(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((number for number, (a, b) in pairs if a != b), min(len(first), len(second)))
