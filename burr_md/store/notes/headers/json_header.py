"""JSON frontmatter: an object between `---` lines, or by itself at the top of the file."""

import json
from typing import Any

from burr_md.store.notes.headers.base import Fault, Header, Part, as_text
from burr_md.text import json_edit
from burr_md.text.encoding import well_formed


class JsonHeader(Header):
    def _cut(self, block: str) -> list[Part]:
        parts, at = [], 0
        for key, start, value_at, end in json_edit.members(block):
            parts += [
                Part("", block[at:start]),
                Part(well_formed(key).lower(), block[start:end], value_at - start),
            ]
            at = end
        return [*parts, Part("", block[at:])]

    def _read(self) -> tuple[dict[str, Any], list[Fault]]:
        return {part.key: load(part.source) for part in reversed(self.parts) if part.key}, []

    def _label(self, key: str) -> str:
        return f"{json.dumps(key)}: "

    def _spell(self, key: str, value: object) -> str:
        return well_formed(json.dumps(value, ensure_ascii=False, default=str))

    def remarks(self) -> list[str]:
        return []

    def set(self, key: str, value: object, *, keep_comment: bool = True) -> None:
        label = old.text[: old.value_at] if (old := self.part(key.lower())) else self._label(key)
        self.put(Part(key.lower(), label + self._spell(key, value), len(label)))

    def put(self, part: Part) -> None:
        if self.part(part.key) is None:  # a new member needs its comma and indentation
            self.parts = self._cut(json_edit.with_last(self.block, (), part.key, None))
        super().put(part)

    def unset(self, key: str) -> None:
        for name, *_ in json_edit.members(self.block):
            if name.lower() == key:
                self.parts, self._content = self._cut(json_edit.without(self.block, [name])), None


def load(text: str) -> Any:
    """The value, with numbers as they were typed. None if it is not JSON."""
    try:
        return as_text(json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False))
    except (ValueError, RecursionError):
        return None
