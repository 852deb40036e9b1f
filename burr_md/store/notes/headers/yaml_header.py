"""YAML frontmatter, read as the text that was typed and cut into the lines that belong to each key.

A plain YAML load would read `id: 00123456` as 42798, and a dump would rewrite every line to change one. The keys are
found by their lines rather than by the parser, so that one broken value costs no other key.
"""

import re
from typing import Any

import yaml

from burr_md.store.notes.headers.base import LINE, Fault, Header, Part
from burr_md.store.notes.schema import OWN_KEYS
from burr_md.text.encoding import unify_line_ends, well_formed

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_ALIASES = 16
_MAX_DEPTH = 32
_OWN_KEY = re.compile(rf"\t*({'|'.join(OWN_KEYS)})[ \t]*:", re.I)
_ANY_KEY = re.compile(
    r"""(?:"([^"]++)"|'([^']++)'|([^\s#:\[{'"-](?>(?:[^:\r\n]|:(?=\S))*)))[ \t]*:(?=\s|$)"""
)
# A key with one line of text that has nothing to unescape, no comment, no second key and no placeholder.
_PLAIN_LINE = re.compile(
    r'([a-z][a-z_-]{0,99}): (?:(\w(?>(?:[^:#{<\r\n]|:(?=\S))*)(?<! ))|"([^"\\{<\r\n]*)")\r?\n'
)
# Text that some YAML reader, version 1.1 or 1.2, would take for a number, a date, a boolean or null.
_TYPED = re.compile(
    r"(?i)y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(inf|nan)|[-+]?0[xob][0-9a-f_]+"
    r"|[-+]?[0-9_.:,]+(e[-+]?[0-9]+)?|[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?([t ]+[0-9].*)?"
)


class UnsafeYamlError(ValueError):
    """A header built to exhaust whatever reads it."""


class YamlHeader(Header):
    def _cut(self, block: str) -> list[Part]:
        return _parts(block)

    def is_mapping(self) -> bool:
        """Tell frontmatter from prose between two horizontal rules."""
        stray = sum(not part.key and part.text.strip()[:1] not in "#<=>|" for part in self.parts)
        keys = [part.key for part in self.parts if part.key]
        if not self.block.strip() or sum(key in OWN_KEYS for key in keys) > stray or "id" in keys:
            return True
        try:
            return bool(keys) and isinstance(_load(self._without_placeholders()), dict)
        except UnsafeYamlError:
            return True
        except yaml.YAMLError:
            return False

    def _read(self) -> tuple[dict[str, Any], list[Fault]]:
        """Most frontmatter has only plain values, which need no parser. It would take a third of a note's time."""
        lines = [_PLAIN_LINE.fullmatch(part.text) for part in self.parts]
        plain = {
            line[1]: line[2] or line[3] for line in lines if line and line[0].rstrip("\r\n").isprintable()
        }
        return (plain, []) if len(plain) == len(lines) else self._parse()

    def _parse(self) -> tuple[dict[str, Any], list[Fault]]:
        """A value that is not valid YAML is read as the plain text after the colon."""
        try:
            whole, broken_line = _load(self._without_placeholders()) or {}, None
        except yaml.YAMLError as error:
            whole, broken_line = None, getattr(getattr(error, "problem_mark", None), "line", 0)
        loaded = {str(k).lower(): v for k, v in whole.items()} if isinstance(whole, dict) else {}
        is_complete = len(loaded) == sum(bool(part.key) for part in self.parts)
        values: dict[str, Any] = {}
        faults = []
        for position, part in enumerate(self.parts):
            if part.key in values:
                faults.append(
                    Fault(self._line_at(position), "repeat", part.key, f"the key {part.key} is repeated")
                )
            elif part.key:
                is_template = is_placeholder(part.source)
                value = loaded.get(part.key) if is_complete and not is_template else _load_alone(part)
                if value is None and not is_template:
                    problem = f"the value of {part.key} is not valid YAML"
                    faults.append(Fault(self._line_at(position), "syntax", part.key, problem))
                is_literal = value is None or (part.key == "title" and _is_literal_title(part, value))
                values[part.key] = _as_typed(part.source) if is_literal else value
        if broken_line is not None and not faults:
            line = min(self._line_at(0) + broken_line, self._line_at(None) - 1)
            faults.append(Fault(line, "syntax", "", "the frontmatter is not valid YAML"))
        return values, faults

    def _without_placeholders(self) -> str:
        """A template's `{{date}}` is seldom valid YAML, and is no mistake."""
        return "".join(
            f"{part.text[: part.value_at]}{self.newline * len(LINE.findall(part.text))}"
            if part.key and is_placeholder(part.source)
            else part.text
            for part in self.parts
        )

    def _label(self, key: str) -> str:
        first = next((part.text for part in self.parts if part.key), "")
        return f"{first[: len(first) - len(first.lstrip(' '))]}{key}:"

    def _spell(self, key: str, value: object) -> str:
        return (
            f"[{', '.join(map(self.spell_item, value))}]" if isinstance(value, list) else scalar(key, value)
        )

    def spell_item(self, item: str) -> str:
        return scalar("", item) if set(item).isdisjoint(",[]{}") else _double_quoted(item)

    def put(self, part: Part) -> None:
        if not self.opening:
            self.opening = self.closing = f"---{self.newline}"
        super().put(part)


def is_placeholder(value: str) -> bool:
    """Whether a value is yet to be filled in, as in the templates of Obsidian, Foam and site generators."""
    return any(mark in value for mark in ("{{", "<%", "${"))


def flow_mapping(block: str) -> dict[str, Any] | None:
    """The keys of YAML that is written in braces."""
    try:
        loaded = _load(block)
    except (yaml.YAMLError, UnsafeYamlError):
        return None
    return {key.lower(): value for key, value in loaded.items()} if isinstance(loaded, dict) else None


def _load(text: str) -> Any:
    text = well_formed(unify_line_ends(text))
    if "*" in text or len(text) > 400:
        _check_size(text)
    return yaml.load(text, Loader=_LOADER)


def _load_alone(part: Part) -> Any:
    try:
        return _load("key: " + part.text[part.value_at :].lstrip(" \t"))["key"]
    except yaml.YAMLError:
        return None


def scalar(key: str, value: object) -> str:
    """`value` as YAML that every reader takes for the same thing."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{', '.join(_double_quoted(item) for item in value)}]"
    text = str(value)
    if not isinstance(value, str) or key in ("created", "order"):
        return text
    plain = (
        text.isprintable()
        and text[:1] not in " -?:,[]{}#&*!|>'\"%@`"
        and text[-1] not in " :"
        and ": " not in text
        and " #" not in text
        and not _TYPED.fullmatch(text)
    )
    return text if plain else _double_quoted(text)


def _double_quoted(text: str) -> str:
    def escaped(c: str) -> str:
        if short := {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}.get(c):
            return short
        return c if c.isprintable() or c == "\u200d" or c > "\uffff" else f"\\u{ord(c):04x}"

    return '"' + "".join(map(escaped, text)) + '"'


def _parts(block: str) -> list[Part]:
    lines = LINE.findall(block)
    first = next((line for line in lines if line.strip()[:1] not in ("", "#")), "")
    indent = len(first) - len(first.lstrip(" "))
    groups: list[tuple[str, int, list[str]]] = []
    waiting: list[str] = []  # blank and comment lines, which join a value only if more of it follows
    for line in lines:
        key = None if line[:indent].strip() else _OWN_KEY.match(line, indent) or _ANY_KEY.match(line, indent)
        opener = groups[-1][2][0][groups[-1][1] :].lstrip()[:1] if groups and groups[-1][0] else None
        indented = line[indent : indent + 1] in (" ", "\t")
        if not line.strip() or (line.lstrip()[0] == "#" and not (indented and opener in ("|", ">"))):
            waiting.append(line)
            continue
        if not key and opener is not None and (indented or opener in ("", '"', "'", "[", "{")):
            groups[-1][2].extend([*waiting, line])
        else:
            groups += [("", 0, [skipped]) for skipped in waiting]
            name = next(filter(None, key.groups())).strip().lower() if key else ""
            groups.append((name, key.end() if key else 0, [line]))
        waiting = []
    groups += [("", 0, [skipped]) for skipped in waiting]
    return [Part(name, "".join(text), at) for name, at, text in groups]


def _is_literal_title(part: Part, value: object) -> bool:
    """Whether YAML would eat part of a title such as `[WIP]`, `!important` or `Fix #12`."""
    source = part.source
    if source[:1] in ("'", '"', "|", ">", "*") or source.startswith("!!"):
        return not isinstance(value, str)
    return not isinstance(value, str) or re.search(r"^[!&]|(^|\s)#\S", source) is not None


def _as_typed(source: str) -> str:
    quote = source[:1]
    if quote in ("'", '"') and source.count(quote) % 2:
        source = source[1:]
    elif quote in ("'", '"') and source.endswith(quote) and source.count(quote) == 2:
        source = source[1:-1]
    return well_formed(" ".join(line.strip() for line in source.split("\n")).strip())


def _check_size(fm: str) -> None:
    """Events are cheap and flat, whereas building the values recurses in C and can overflow its stack."""
    depth = aliases = 0
    for event in yaml.parse(fm, Loader=_LOADER):
        aliases += isinstance(event, yaml.AliasEvent)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if aliases > _MAX_ALIASES or depth > _MAX_DEPTH:
            raise UnsafeYamlError("its frontmatter has too many aliases or levels")
