"""A note's text, edited in place: whatever an edit is not about keeps its bytes."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from burr_md.store.notes.headers import lists, split_note
from burr_md.store.notes.headers.base import Fault
from burr_md.store.notes.headers.yaml_header import scalar
from burr_md.text.encoding import detect, encode, readable, unify_line_ends, well_formed
from burr_md.text.markdown import Markdown, as_heading


def new_note(values: Mapping[str, object], body: str) -> bytes:
    """A note with those of `values` that are neither None nor empty."""
    lines = (f"{key}: {scalar(key, value)}\n" for key, value in values.items() if value not in (None, "", []))
    return well_formed(f"---\n{''.join(lines)}---\n{body}" + "\n" * bool(body)).encode()


class Document:
    def __init__(self, data: bytes) -> None:
        self._original = data
        self._header, self._rest = split_note(detect(data)[0])
        self._newline = self._header.newline

    def to_bytes(self) -> bytes:
        return encode(self._header.text + self._rest, self._original)

    @property
    def text(self) -> str:
        """The whole file, for reading and for counting lines."""
        return readable(self._header.text + self._rest, self._newline)

    @property
    def header_text(self) -> str:
        return self._header.text

    @property
    def header_length(self) -> int:
        return len(self._header.text)

    @property
    def values(self) -> dict[str, Any]:
        """Every key, in lower case, with its value. Scalars are the text that was typed."""
        return self._header.content[0]

    @property
    def faults(self) -> list[Fault]:
        return self._header.content[1]

    def get(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def texts(self, key: str) -> list[str]:
        """A list's items. One text is a list of one."""
        value = self.values.get(key)
        return [
            item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str) and item
        ]

    def line_of(self, key: str) -> int:
        return self._header.line_of(key)

    def sources(self) -> dict[str, str]:
        """Each key's value as it stands in the file."""
        return {part.key: part.source for part in reversed(self._header.parts) if part.key}

    def value_sources(self) -> Iterator[tuple[int, str]]:
        """Each value exactly as it stands in the file, with its offset there."""
        at = len(self._header.opening)
        for part in self._header.parts:
            if part.key:
                yield (
                    at + part.value_at,
                    well_formed(part.text[part.value_at :].rstrip().removesuffix(part.comment)),
                )
            at += len(part.text)

    def spelling(self, key: str) -> str:
        """A key in the case in which it was typed."""
        label = part.text[: part.value_at] if (part := self._header.part(key)) else ""
        typed = label.strip().rstrip(":=").strip().strip("'\"")
        return typed if typed.lower() == key else key

    def remarks(self) -> list[str]:
        """What the frontmatter has besides its keys: comments, blank lines, stray lines and TOML's tables."""
        return self._header.remarks()

    def set(self, key: str, value: object) -> None:
        """A new key is written in the case that it is given in."""
        if self.values.get(key.lower()) != value:
            self._header.set(key, value)

    def add_item(self, key: str, item: str) -> bool:
        """Put an item at the end of a list. False if the value is no list that has items."""
        return self._edit_list(key, lambda source: lists.with_item(source, self._header.spell_item(item)))

    def remove_item(self, key: str, is_unwanted: Callable[[str], bool]) -> bool:
        """Take an item out of a list. False if the value is no list with that item and another."""
        return self._edit_list(key, lambda source: lists.without_item(source, is_unwanted))

    def _edit_list(self, key: str, edit: Callable[[str], str | None]) -> bool:
        if not (part := self._header.part(key)) or not isinstance(self.values.get(key), list):
            return False
        source = unify_line_ends(part.text[part.value_at :])
        ending = "" if source.endswith("\n") else "\n"  # a member of JSON has none
        if edited := edit(source + ending):
            self._header.put(part._replace(text=part.text[: part.value_at] + edited.removesuffix(ending)))
        return bool(edited)

    def quote(self, key: str) -> None:
        """Turn a value that is not valid in its language into the text that burr reads it as."""
        self._header.set(key, self.get(key), keep_comment=False)

    def copy(self, key: str, other: "Document") -> None:
        """Make a key what it is in another version of the note, as it was typed there."""
        part = other._header.part(key)
        if key not in other.values:
            self.unset(key)
        elif part and type(other._header) is type(self._header):
            self._header.put(part)
        else:
            self.set(key, other.values[key])

    def set_aside(self, key: str) -> None:
        """Keep another tool's value under `previous-<key>`, so that burr can use the key itself."""
        if (part := self._header.part(key)) and part.source:
            name = f"previous-{key}"
            while name in self.values:
                name = f"previous-{name}"
            self._header.duplicate(part, name)

    def unset(self, key: str) -> None:
        """Frontmatter goes with its last key, unless the body would then be taken for some."""
        if self._header.part(key) or key in self.values:
            self._header.unset(key)
            if not self._header.parts and not (none := split_note(self._rest)[0]).text:
                self._header, none.newline = none, self._newline

    @property
    def exact_body(self) -> Markdown:
        """The body with the file's own line ends, so that its offsets are good for `splice`."""
        return Markdown(well_formed(self._rest.replace("\r", "\n") if self._newline == "\r" else self._rest))

    def splice(self, edits: Mapping[tuple[int, int], str]) -> None:
        """Replace spans of the whole file."""
        text, pieces, at = self._header.text + self._rest, [], 0
        for (start, end), new in sorted(edits.items()):
            pieces += [text[at:start], well_formed(new).replace("\n", self._newline)]
            at = end
        self._header, self._rest = split_note("".join(pieces) + text[at:])

    def replace(self, old: str, new: str) -> None:
        """Replace the first `old` in the body."""
        start = self.header_length + well_formed(self._rest).index(typed := old.replace("\n", self._newline))
        self.splice({(start, start + len(typed)): new})

    def set_heading(self, title: str) -> None:
        """Change the words of the heading that opens the note, which keeps its marks."""
        heading, offset = (body := self.exact_body).title, self.header_length
        assert heading is not None
        source = body.text[heading.start : heading.end].rstrip()
        words = re.fullmatch(r"#[ \t]+(.*?)(?:[ \t]+#+)?|((?s:.*?))\s+=+", source)
        start, end = words.span(words.lastindex or 0) if words else (0, len(source))
        self.splice({(offset + heading.start + start, offset + heading.start + end): as_heading(title)})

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
        if text:
            self._extend(well_formed(text))

    @property
    def lines(self) -> list[str]:
        """The body exactly as it is: a byte that its encoding lacks stays that byte when these are set again."""
        return self._rest.removesuffix(self._newline).split(self._newline) if self.body else []

    @lines.setter
    def lines(self, lines: list[str]) -> None:
        if lines != self.lines:
            self._rest = ""
            if lines:
                self._extend("\n".join(lines))

    def _extend(self, text: str) -> None:
        if self._header.text[-1:] not in "\r\n":
            self._header.closing += self._newline
        if self._rest[-1:] not in "\r\n":
            self._rest += self._newline
        text += "\n"
        self._rest += text if self._newline == "\n" else re.sub(r"\r?\n", self._newline, text)
