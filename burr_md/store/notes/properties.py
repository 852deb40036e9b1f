"""A note's tags, aliases and fields: reading them in their usual spellings, and changing one at a time."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import date

from burr_md.store.layout.names import comparable
from burr_md.store.notes.document import Document
from burr_md.store.notes.headers.yaml_header import is_placeholder
from burr_md.store.notes.schema import ALIAS_KEYS, OWN_KEYS, TAG_KEYS, aliases_in


def stated_tags(document: Document) -> Iterator[str]:
    for key in TAG_KEYS:
        yield from filter(None, (item.removeprefix("#") for item in _tag_items(document, key)))


def _tag_items(document: Document, key: str) -> list[str]:
    """A list, or one text with commas or spaces between the tags. YAML takes `#a #b` for a comment."""
    value = document.values.get(key)
    if key in document.values and re.match(r"(?:-\s+|\[)?#\w", source := document.sources().get(key, "")):
        value = re.findall(r"#[^\s,\]]+", source)
    if isinstance(value, str):
        value = [] if is_placeholder(value) else value.split("," if "," in value else None)
    items = value if isinstance(value, list) else []
    return [
        item.strip() for item in items if isinstance(item, str) and item.strip() and not is_placeholder(item)
    ]


def fields_of(document: Document) -> Iterator[tuple[str, str, str]]:
    """Each key that is neither burr's nor the tags: in lower case, as typed, and its value as JSON."""
    for key, value in document.values.items():
        if key not in OWN_KEYS and key not in TAG_KEYS:
            typed = document.sources().get(key, "")
            value = typed if typed.startswith("[[") and "," not in typed else value
            yield key, document.spelling(key), json.dumps(value)


def add_tag(document: Document, tag: str) -> None:
    if comparable(tag) not in map(comparable, stated_tags(document)):
        key = next((key for key in TAG_KEYS if key in document.values), TAG_KEYS[0])
        items = _tag_items(document, key)
        typed = "#" * (bool(items) and items[-1].startswith("#")) + tag
        if not document.add_item(key, typed):
            _set_tags(document, key, [*items, typed])


def remove_tag(document: Document, tag: str) -> None:
    def is_it(item: str) -> bool:
        return comparable(item.removeprefix("#")) == comparable(tag)

    for key in TAG_KEYS:
        _remove_tags(document, key, is_it)


def _remove_tags(document: Document, key: str, is_it: Callable[[str], bool]) -> None:
    while any(map(is_it, items := _tag_items(document, key))):
        if not document.remove_item(key, is_it):
            _set_tags(document, key, [item for item in items if not is_it(item)])


def _set_tags(document: Document, key: str, items: list[str]) -> None:
    """Tags that were one text stay one, with the same mark between them."""
    if not items:
        document.unset(key)
    elif text := document.get(key):
        document.set(key, (" " if " " in text.strip() and "," not in text else ", ").join(items))
    else:
        document.set(key, items)


def add_alias(document: Document, alias: str) -> None:
    key = next((key for key in ALIAS_KEYS if key in document.values), ALIAS_KEYS[0])
    aliases = aliases_in(document.values.get(key))
    if comparable(alias) not in map(comparable, aliases) and not document.add_item(key, alias):
        document.set(key, [*aliases, alias])


def merge_items(key: str, original: Document, merged: Document, other: Document) -> None:
    """Tags and aliases are sets: `merged` gains those that `other` gained, and loses those that it lost."""
    was, ours, theirs = (
        {
            comparable(item.removeprefix("#")): item
            for item in (_tag_items(side, key) if key in TAG_KEYS else aliases_in(side.values.get(key)))
        }
        for side in (original, merged, other)
    )
    gained = [item for name, item in theirs.items() if name not in was and name not in ours]
    kept = [item for name, item in ours.items() if name in theirs or name not in was]
    lost = set(ours.values()).difference(kept)
    is_edited = all(merged.add_item(key, item) for item in gained) and all(
        merged.remove_item(key, item.__eq__) for item in lost
    )
    if not is_edited and key in ALIAS_KEYS and kept + gained:
        merged.set(key, kept + gained)
    elif not is_edited:
        _set_tags(merged, key, kept + gained)


def set_field(document: Document, key: str, text: str) -> None:
    if document.values.get(key.lower()) != text:
        document.set(key, _as_meant(text))


def _as_meant(text: str) -> object:
    """Other tools should see a number, a date or a flag where one was typed. `007` and `1.10` stay text."""
    for read in (int, float, date.fromisoformat):
        try:
            if text[-1:].isdigit() and "e" not in text and str(value := read(text)) == text:
                return value
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text, text)
