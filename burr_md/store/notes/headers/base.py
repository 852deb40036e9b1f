"""What frontmatter is in any language: text that is cut into one part for each key, and edited a part at a time."""

import re
from abc import ABC, abstractmethod
from typing import Any, Literal, NamedTuple

from burr_md.store.notes.schema import OWN_KEYS
from burr_md.text.encoding import unify_line_ends, well_formed

LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+")


class Part(NamedTuple):
    """One key with its value, or (with no key) what stands between keys, such as a comment."""

    key: str  # in lower case
    text: str
    value_at: int = 0

    @property
    def source(self) -> str:
        """The value as it stands in the file."""
        return unify_line_ends(self.text[self.value_at :]).strip()

    @property
    def comment(self) -> str:
        """The comment after a one-line value, with the space before it."""
        value = self.text[self.value_at :].rstrip("\r\n")
        value = re.sub(r"""^\s*("(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)')""", "", value)
        comment = re.search(r"(?<![ \t])[ \t]++#(?:[ \t].*)?$", value)
        return comment[0] if comment and not re.search(r"[\r\n]", value) else ""


class Fault(NamedTuple):
    """Something wrong in a note's frontmatter. It costs at most the value of `key`."""

    line: int
    kind: Literal["syntax", "repeat", "flag", "date"]
    key: str
    text: str

    @property
    def sentence(self) -> str:
        return f"{self.text[0].upper()}{self.text[1:]}."


class Header(ABC):
    """`opening`, the parts and `closing` together are the frontmatter, byte for byte."""

    def __init__(self, opening: str, block: str, closing: str, newline: str) -> None:
        self.opening, self.closing, self.newline = opening, closing, newline
        self.parts = self._cut(block)
        self._content: tuple[dict[str, Any], list[Fault]] | None = None

    @abstractmethod
    def _cut(self, block: str) -> list[Part]: ...

    @abstractmethod
    def _read(self) -> tuple[dict[str, Any], list[Fault]]:
        """Each key's value, with every scalar as the text that was typed, and the faults."""

    @abstractmethod
    def _label(self, key: str) -> str:
        """What stands before a new key's value."""

    @abstractmethod
    def _spell(self, key: str, value: object) -> str: ...

    @property
    def block(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def text(self) -> str:
        return self.opening + self.block + self.closing

    @property
    def content(self) -> tuple[dict[str, Any], list[Fault]]:
        if self._content is None:
            self._content = self._read()
        return self._content

    def part(self, key: str) -> Part | None:
        return next((part for part in self.parts if part.key == key), None)

    def remarks(self) -> list[str]:
        return [unify_line_ends(part.text) for part in self.parts if not part.key]

    def line_of(self, key: str) -> int:
        return self._line_at(self._position(key))

    def set(self, key: str, value: object, *, keep_comment: bool = True) -> None:
        old = self.part(key.lower())
        label = old.text[: old.value_at].lstrip("\t") if old else self._label(key)
        comment = old.comment if old and keep_comment else ""
        self.put(Part(key.lower(), f"{label} {well_formed(self._spell(key, value))}{comment}\n", len(label)))

    def spell_item(self, item: str) -> str:
        """An item of a list."""
        return self._spell("", item)

    def duplicate(self, part: Part, key: str) -> None:
        """Give another key the same value, as it was typed."""
        self.put(Part(key, (label := self._label(key)) + part.text[part.value_at :], len(label)))

    def put(self, part: Part) -> None:
        """Put a key's text where the key stands, or else at its usual place."""
        part = part._replace(text=unify_line_ends(part.text).replace("\n", self.newline))
        if (position := self._position(part.key)) is None:
            self.parts.insert(self._usual_position(part.key), part)
        else:
            self.parts[position] = part
        self._content = None

    def unset(self, key: str) -> None:
        self.parts, self._content = [part for part in self.parts if part.key != key], None

    def _position(self, key: str) -> int | None:
        return next((n for n, part in enumerate(self.parts) if part.key == key), None)

    def _usual_position(self, key: str) -> int:
        """After those of burr's keys that come earlier. Any other key goes after the last."""
        earlier = OWN_KEYS[: OWN_KEYS.index(key)] if key in OWN_KEYS else {part.key for part in self.parts}
        return max(
            (n + 1 for n, part in enumerate(self.parts) if part.key and part.key in earlier), default=0
        )

    def _line_at(self, position: int | None) -> int:
        before = self.opening + "".join(part.text for part in self.parts[:position])
        return unify_line_ends(before).count("\n") + 1


def as_text(value: Any) -> Any:
    """A value from TOML or JSON, with its scalars as text and null as none."""
    if isinstance(value, dict):
        return {well_formed(key): as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(as_text, value))
    return str(value).lower() if isinstance(value, bool) else "" if value is None else well_formed(str(value))
