"""A note's text as an editor has it, with positions counted as the protocol does."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lsprotocol.types import Position, Range, TextEdit

from burr_md.store.notes.addresses import Address, address_of
from burr_md.store.notes.document import Document
from burr_md.store.notes.links import placed_links
from burr_md.text.differences import common_start, differing_runs
from burr_md.text.encoding import well_formed

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Mention(NamedTuple):
    """A link, from the offset `start` to `end`."""

    start: int
    end: int
    typed: str
    address: Address


class NoteText:
    """pygls would end a line at a form feed too, so the counting is done here."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text, self._encoding = well_formed(text), encoding
        self._codec, self._size = _UNITS[encoding]

    @cached_property
    def document(self) -> Document:
        return Document(self.text.encode())

    @property
    def body_start(self) -> int:
        return self._mark + self.document.header_length

    @cached_property
    def mentions(self) -> list[Mention]:
        addressed = ((each, address_of(each.link.kind, each.target)) for each in placed_links(self.document))
        return [
            Mention(
                (at := self._mark + each.offset) + each.link.start, at + each.link.end, each.target, address
            )
            for each, address in addressed
            if address
        ]

    def mention_at(self, position: Position) -> Mention | None:
        """The innermost, since a picture may be a link's text."""
        offset = self.offset(position)
        return next((each for each in reversed(self.mentions) if each.start <= offset <= each.end), None)

    def offset(self, position: Position) -> int:
        start, end = self.line_span(position.line)
        units = self.text[start:end].encode(self._codec)[: position.character * self._size]
        return start + len(units.decode(self._codec, "ignore"))

    def position(self, offset: int) -> Position:
        line = bisect(self._starts, offset) - 1
        return Position(line, len(self.text[self._starts[line] : offset].encode(self._codec)) // self._size)

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))

    def line_span(self, line: int) -> tuple[int, int]:
        """Without the line's end. A line that is not there is the end of the text."""
        start, end = [*self._starts[line : line + 2], len(self.text), len(self.text)][:2]
        return start, start + len(self.text[start:end].rstrip("\r\n"))

    def edits_to(self, new: str) -> Iterator[TextEdit]:
        """Small ones, so that the cursor and the editor's marks stay where they are."""
        before, after = self._lines(), NoteText(new, self._encoding)._lines()
        for first, last, new_first, new_last in differing_runs(before, after):
            old, text = "".join(before[first:last]), "".join(after[new_first:new_last])
            # No edit may start or end between a CR and its LF.
            head = len(old[: common_start(old, text)].removesuffix("\r"))
            tail = len(old[::-1][: common_start(old[head:][::-1], text[head:][::-1])].removesuffix("\n"))
            start = self._starts[first] if first < len(self._starts) else len(self.text)
            yield TextEdit(self.range(start + head, start + len(old) - tail), text[head : len(text) - tail])

    @property
    def _mark(self) -> int:
        return self.text.startswith("\ufeff")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n|\n|\r", self.text))]

    def _lines(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise([*self._starts, len(self.text)])]
