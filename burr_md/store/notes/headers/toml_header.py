"""TOML frontmatter, as Hugo and Zola have it."""

import json
import re
from datetime import date
from typing import Any

from burr_md.errors import BurrError
from burr_md.store.notes.headers.base import LINE, Fault, Header, Part, as_text
from burr_md.text.encoding import unify_line_ends, well_formed

_KEY = r"""\s*(?:"([^"]+)"|'([^']+)'|([\w-]+))\s*="""
_LONGEST_VALUE = 200  # lines


class TomlHeader(Header):
    def _cut(self, block: str) -> list[Part]:
        """A key's part is the fewest lines that the TOML parser accepts. The tables at the end stay in one piece."""
        lines, parts, start = LINE.findall(block), [], 0
        while start < len(lines) and not lines[start].lstrip().startswith("["):
            most = _LONGEST_VALUE if re.search(r"""[\[{]|\"\"\"|'''""", lines[start]) else 1
            ends = range(start + 1, min(start + most, len(lines)) + 1)
            end = next((n for n in ends if _load("".join(lines[start:n])) is not None), start + 1)
            key = re.match(_KEY, lines[start])
            name = key[key.lastindex or 0].lower() if key else ""
            parts.append(Part(name, "".join(lines[start:end]), key.end() if key else 0))
            start = end
        return [*parts, Part("", "".join(lines[start:]))] if start < len(lines) else parts

    def _read(self) -> tuple[dict[str, Any], list[Fault]]:
        whole, faults = _load(self.block), []
        values: dict[str, Any] = {}
        for position, part in enumerate(self.parts):
            if (loaded := _load(part.text)) is None:
                faults.append(Fault(self._line_at(position), "syntax", part.key, "this is not valid TOML"))
            if part.key:
                value = next(iter((loaded or {}).values()), None)
                is_typed = not isinstance(value, str | list | dict)
                values.setdefault(part.key, part.source.removesuffix(part.comment) if is_typed else value)
        if whole is None and not faults:
            faults.append(Fault(self._line_at(0), "syntax", "", "the frontmatter is not valid TOML"))
        return as_text({key.lower(): value for key, value in (whole or {}).items()} | values), faults

    def unset(self, key: str) -> None:
        self._refuse_table(key)
        super().unset(key)

    def _refuse_table(self, key: str) -> None:
        if key.lower() in self.content[0] and not self.part(key.lower()):
            raise BurrError(f"burr cannot safely change the TOML table [{key}].", "Edit it by hand.")

    def _label(self, key: str) -> str:
        self._refuse_table(key)
        return f"{key} =" if re.fullmatch(r"[A-Za-z0-9_-]+", key) else f"{self._spell('', key)} ="

    def _spell(self, key: str, value: object) -> str:
        """JSON's strings, numbers, booleans and lists are TOML's too, except that TOML has no bare DEL."""
        if isinstance(value, date):
            return str(value)
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _load(text: str) -> dict[str, Any] | None:
    import tomllib

    try:
        return tomllib.loads(well_formed(unify_line_ends(text)))
    except (ValueError, RecursionError):
        return None
