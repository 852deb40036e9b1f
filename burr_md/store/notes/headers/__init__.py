"""Finding a note's frontmatter. python-frontmatter detects and splits it; one class for each language edits it.

The library's own boundaries swallow blank lines and know only LF, so each handler is given an exact one.
"""

import re
from typing import Any, NoReturn

from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from burr_md.errors import BurrError
from burr_md.store.notes.headers import json_header
from burr_md.store.notes.headers.base import Fault, Header, Part
from burr_md.store.notes.headers.json_header import JsonHeader
from burr_md.store.notes.headers.toml_header import TomlHeader
from burr_md.store.notes.headers.yaml_header import YamlHeader, flow_mapping
from burr_md.text.encoding import line_end_of

_TOP, _END = r"\A(?>(?:[ \t]*+[\r\n])*)", r"[ \t]*(?:\r\n|\n|\r|\Z)"
_SCRIPTS = "js|javascript|coffee|coffeescript|cson"

_DASHES = YAMLHandler(
    re.compile(rf"{_TOP}-{{3,}} ?(?:ya?ml|json|toml|{_SCRIPTS})?{_END}|(?<=[\r\n])(?:-{{3,}}|\.\.\.){_END}")
)
# The library has a handler for TOML only if the abandoned `toml` package is installed.
_PLUSES = BaseHandler(re.compile(rf"{_TOP}\+{{3,}}{_END}|(?<=[\r\n])\+{{3,}}{_END}"))
_BRACES = JSONHandler(re.compile(rf"{_TOP}\{{(?={_END})|(?<=[\r\n])\}}{_END}"))


class FixedHeader(Header):
    """Frontmatter that burr cannot edit a key at a time: a script, or YAML that is all in braces."""

    def _cut(self, block: str) -> list[Part]:
        return [Part("", block)]

    def _read(self) -> tuple[dict[str, Any], list[Fault]]:
        return ({} if re.search(_SCRIPTS, self.opening) else flow_mapping(self.block) or {}), []

    def _label(self, key: str) -> NoReturn:
        raise BurrError(
            "burr cannot edit frontmatter that is a script, or YAML in braces.",
            "Write it as YAML with one key to a line, as TOML or as JSON.",
        )

    def _spell(self, key: str, value: object) -> NoReturn:
        self._label(key)


def split_note(text: str) -> tuple[Header, str]:
    """The frontmatter, which is empty YAML if there is none, and the rest. Together they are `text`."""
    newline, handler = line_end_of(text), detect_format(text, (_DASHES, _PLUSES, _BRACES))
    if handler and handler.FM_BOUNDARY and (boundary := handler.FM_BOUNDARY.match(text)):
        try:
            block, rest = handler.split(text)
        except ValueError:  # it is never closed
            return YamlHeader("", "", "", newline), text
        opening = boundary[0].removesuffix("{")
        closing = text[len(opening) + len(block) : len(text) - len(rest)]
        header = _language(opening.strip(), block)(opening, block, closing, newline)
        if _is_frontmatter(header):
            return header, rest
    return YamlHeader("", "", "", newline), text


def _language(opening: str, block: str) -> type[Header]:
    if opening.startswith("+") or opening.endswith("toml"):
        return TomlHeader
    if re.search(_SCRIPTS, opening.removesuffix("json")):
        return FixedHeader
    if block.lstrip().startswith("{"):
        if isinstance(json_header.load(block), dict):
            return JsonHeader
        if opening and flow_mapping(block):
            return FixedHeader
    return YamlHeader


def _is_frontmatter(header: Header) -> bool:
    """As opposed to prose between two rules, or a code sample."""
    if isinstance(header, YamlHeader):
        return bool(header.opening.strip()) and header.is_mapping()
    return (
        not isinstance(header, TomlHeader) or any(part.key for part in header.parts) or not header.content[1]
    )
