"""A note's text, edited in place: whatever an edit is not about keeps its bytes."""

import re
from collections.abc import Mapping
from typing import Any

from burr_md.store.notes.header import HANDLER, Entry, scalar, trailing_comment
from burr_md.store.notes.layout import OWN_KEYS
from burr_md.text.encoding import detect, encode, line_end_of, readable, unify_line_ends, well_formed


class Document:
    def __init__(self, data: bytes) -> None:
        self._original = data
        text = detect(data)[0]
        self._newline = line_end_of(text)
        self._opening, self._entries, self._closing, self._rest = HANDLER.partition(text)
        self._parsed: tuple[dict[str, Any], list[tuple[int, str]]] | None = None

    @classmethod
    def new(cls, values: Mapping[str, object], body: str) -> "Document":
        """A note with those of `values` that are neither None nor empty."""
        header = HANDLER.export({key: value for key, value in values.items() if value not in (None, "", [])})
        document = cls(well_formed(f"---\n{header}---\n").encode())
        document.body = body
        return document

    def to_bytes(self) -> bytes:
        return encode(self._header_text() + self._rest, self._original)

    @property
    def text(self) -> str:
        """The whole file, for reading and for counting lines."""
        return readable(self._header_text() + self._rest, self._newline)

    @property
    def header_length(self) -> int:
        return len(self._header_text())

    @property
    def has_header(self) -> bool:
        return bool(self._opening)

    @property
    def values(self) -> dict[str, Any]:
        """Every key, in lower case, with its value. Scalars are the text that was typed."""
        return self._parse()[0]

    @property
    def faults(self) -> list[tuple[int, str]]:
        """What is wrong with the frontmatter, by line of the file."""
        first = unify_line_ends(self._opening).count("\n") + 1
        return [(first + line, fault) for line, fault in self._parse()[1]]

    def get(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def line_of(self, key: str) -> int:
        before = self._opening + "".join(entry.text for entry in self._entries[: self._position(key)])
        return unify_line_ends(before).count("\n") + 1

    def entries(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in reversed(self._entries) if entry.key}

    def remarks(self) -> list[str]:
        """The header's comments, blank lines and stray lines."""
        return [readable(entry.text, self._newline) for entry in self._entries if not entry.key]

    def set(self, key: str, value: object) -> None:
        if self.values.get(key) != value:
            old = self.entries().get(key)
            self._write(key, value, trailing_comment(old) if old else "")

    def quote(self, key: str) -> None:
        """Turn a value that is not valid YAML into the text that burr reads it as."""
        self._write(key, self.get(key), "")

    def _write(self, key: str, value: object, comment: str) -> None:
        old = self.entries().get(key)
        label = f"{self._indent()}{old.text[: old.value_at].lstrip() if old else key + ':'}"
        self.set_entry(Entry(key, f"{label} {well_formed(scalar(key, value))}{comment}\n", len(label)))

    def set_entry(self, entry: Entry) -> None:
        """Put a key's lines where the key stands, or else at its usual place."""
        if not self._opening:
            self._opening = self._closing = f"---{self._newline}"
        entry = Entry(entry.key, unify_line_ends(entry.text).replace("\n", self._newline), entry.value_at)
        position = self._position(entry.key)
        if position is None:
            self._entries.insert(self._usual_position(entry.key), entry)
        else:
            self._entries[position] = entry
        self._parsed = None

    def set_aside(self, key: str) -> None:
        """Keep another tool's value under `previous-<key>`, so that burr can use the key itself."""
        if (entry := self.entries().get(key)) and entry.source:
            name = f"previous-{key}"
            while name in self.values:
                name = f"previous-{name}"
            label = f"{self._indent()}{name}:"
            self.set_entry(Entry(name, label + entry.text[entry.value_at :], len(label)))

    def unset(self, key: str) -> None:
        self._entries = [entry for entry in self._entries if entry.key != key]
        self._parsed = None

    @property
    def body(self) -> str:
        """What follows the frontmatter, less the newline that ends the file."""
        return readable(self._rest, self._newline).removesuffix("\n")

    @body.setter
    def body(self, text: str) -> None:
        if text != self.body:
            self._rest = ""
            self.append(text)

    def append(self, text: str) -> None:
        """Add `text` to the body, starting on a line of its own."""
        if not text:
            return
        if self._closing and self._closing[-1] not in "\r\n":
            self._closing += self._newline
        if self._rest and self._rest[-1] not in "\r\n":
            self._rest += self._newline
        text = well_formed(text) + "\n"
        self._rest += text if self._newline == "\n" else re.sub(r"\r?\n", self._newline, text)

    def _header_text(self) -> str:
        return self._opening + "".join(entry.text for entry in self._entries) + self._closing

    def _parse(self) -> tuple[dict[str, Any], list[tuple[int, str]]]:
        if self._parsed is None:
            self._parsed = HANDLER.values(self._entries)
        return self._parsed

    def _position(self, key: str) -> int | None:
        return next((n for n, entry in enumerate(self._entries) if entry.key == key), None)

    def _usual_position(self, key: str) -> int:
        if key not in OWN_KEYS:
            return len(self._entries)
        earlier = OWN_KEYS[: OWN_KEYS.index(key)]
        return max((n + 1 for n, entry in enumerate(self._entries) if entry.key in earlier), default=0)

    def _indent(self) -> str:
        first = next((entry.text for entry in self._entries if entry.key), "")
        return first[: len(first) - len(first.lstrip(" "))]
