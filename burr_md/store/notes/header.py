"""Frontmatter, read as the text that was typed and cut into the lines that belong to each key.

python-frontmatter's defaults would read `id: 00123456` as 42798, and rewrite a whole header to change
one key. This handler keeps every scalar a string and every byte in place.
"""

import re
from dataclasses import dataclass
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from burr_md.store.notes.layout import OWN_KEYS
from burr_md.text.encoding import unify_line_ends, well_formed

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_ALIASES = 16
_MAX_DEPTH = 32
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+")
_OWN_KEY = re.compile(rf"\t*({'|'.join(OWN_KEYS)})[ \t]*:", re.I)
_ANY_KEY = re.compile(r"""(?:"([^"]++)"|'([^']++)'|([^\s#:\[{'"-](?:[^:\r\n]|:(?=\S))*+))[ \t]*:(?=\s|$)""")
# Text that some YAML reader, version 1.1 or 1.2, would take for a number, a date, a boolean or null.
_TYPED = re.compile(
    r"(?i)y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(inf|nan)|[-+]?0[xob][0-9a-f_]+"
    r"|[-+]?[0-9_.:,]+(e[-+]?[0-9]+)?|[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?([t ]+[0-9].*)?"
)


class UnsafeYamlError(ValueError):
    """A header built to exhaust whatever reads it."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One key's lines, or (with no key) a comment, blank or stray line."""

    key: str
    text: str
    value_at: int = 0

    @property
    def source(self) -> str:
        """The value as it stands in the file."""
        return unify_line_ends(self.text[self.value_at :]).strip()


class TypedText(YAMLHandler):
    FM_BOUNDARY = re.compile(r"(?:[ \t]*+[\r\n])*+-{3,}[ \t]*(?:\r\n|\n|\r)")
    _CLOSING = re.compile(r"(?<=[\r\n])(?:-{3,}|\.\.\.)[ \t]*(?:\r\n|\n|\r|\Z)")

    def partition(self, text: str) -> tuple[str, list[Entry], str, str]:
        """The opening line, entries, closing line and the rest. Joined, they are `text`."""
        opening = self.FM_BOUNDARY.match(text)
        closing = opening and self._CLOSING.search(text, opening.end())
        if opening and closing:
            block = text[opening.end() : closing.start()]
            entries = _entries(block)
            if self._is_header(block, entries):
                return opening[0], entries, closing[0], text[closing.end() :]
        return "", [], "", text

    def _is_header(self, block: str, entries: list[Entry]) -> bool:
        """Tell frontmatter from prose between two horizontal rules."""
        stray = sum(not entry.key and entry.text.strip()[:1] not in "#<=>|" for entry in entries)
        own = sum(entry.key in OWN_KEYS for entry in entries)
        if not block.strip() or own > stray or any(entry.key == "id" for entry in entries):
            return True
        try:
            return any(entry.key for entry in entries) and isinstance(self.load(block), dict)
        except UnsafeYamlError:
            return True
        except yaml.YAMLError:
            return False

    def load(self, fm: str, **kwargs: object) -> Any:
        fm = well_formed(unify_line_ends(fm))
        if "*" in fm or len(fm) > 400:
            _check_size(fm)
        return super().load(fm, Loader=_LOADER)

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return "".join(f"{key}: {scalar(key, value)}\n" for key, value in metadata.items())

    def values(self, entries: list[Entry]) -> tuple[dict[str, Any], list[tuple[int, str]]]:
        """Each key's value, and the faults found by line of the header, counted from 0.

        A fault costs only its own key, which is then read as the plain text after the colon.
        """
        keyed = [entry for entry in entries if entry.key]
        try:
            whole, fault = self.load("".join(entry.text for entry in entries)) or {}, None
        except yaml.YAMLError as error:
            whole, fault = None, getattr(getattr(error, "problem_mark", None), "line", 0)
        loaded = {str(k).lower(): v for k, v in whole.items()} if isinstance(whole, dict) else {}
        trusted = len(loaded) == len(keyed)
        values: dict[str, Any] = {}
        faults, line = [], 0
        for entry in entries:
            if entry.key in values:
                faults.append((line, f"the key {entry.key} is repeated"))
            elif entry.key:
                value = loaded.get(entry.key) if trusted else self._load_alone(entry)
                if value is None:
                    faults.append((line, f"the value of {entry.key} is not valid YAML"))
                if value is None or (entry.key == "title" and _is_literal_title(entry, value)):
                    value = _as_typed(entry.source)
                values[entry.key] = value
            line += len(_LINE.findall(entry.text))
        if fault is not None and not faults:
            faults.append((min(fault, line - 1), "the frontmatter is not valid YAML"))
        return values, faults

    def _load_alone(self, entry: Entry) -> Any:
        try:
            return self.load("key: " + entry.text[entry.value_at :].lstrip(" \t"))["key"]
        except yaml.YAMLError:
            return None


HANDLER = TypedText()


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


def trailing_comment(entry: Entry) -> str:
    """The comment after a one-line value, with the space before it."""
    value = entry.text[entry.value_at :].rstrip("\r\n")
    value = re.sub(r"""^\s*("(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')""", "", value)
    comment = re.search(r"(?<![ \t])[ \t]++#(?:[ \t].*)?$", value)
    return comment[0] if comment and not re.search(r"[\r\n]", value) else ""


def _entries(block: str) -> list[Entry]:
    lines = _LINE.findall(block)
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
    return [Entry(name, "".join(text), at) for name, at, text in groups]


def _is_literal_title(entry: Entry, value: object) -> bool:
    """Whether YAML would eat part of a title such as `[WIP]`, `!important` or `Fix #12`."""
    source = entry.source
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
