"""The changes to tags and fields that `add` and `edit` are asked for."""

import re
from collections.abc import Callable
from typing import NamedTuple, Self

from burr_md.cards.filters import Pairs, Texts, pairs, texts
from burr_md.errors import InputError
from burr_md.notices import notify
from burr_md.store.layout.names import comparable
from burr_md.store.notes.document import Document
from burr_md.store.notes.properties import add_tag, remove_tag, set_field
from burr_md.store.notes.schema import OWN_KEYS, TAG_KEYS
from burr_md.text.markdown import Markdown
from burr_md.text.wording import quoted

_INSTEAD = {
    "title": "Use --title.",
    "order": "Use `burr move --at`.",
    "archived": "Use `burr archive` or `burr unarchive`.",
    "pinned": "Use --pin or --no-pin.",
    **dict.fromkeys(TAG_KEYS, "Use --tag or --untag."),
}


class Properties(NamedTuple):
    tags: tuple[str, ...]
    untag: tuple[str, ...]
    fields: tuple[tuple[str, str], ...]
    unset: tuple[str, ...]

    @classmethod
    def of(cls, tags: Texts, untag: Texts, fields: Pairs, unset: Texts) -> Self:
        return cls(
            tuple(map(_checked_tag, texts(tags))),
            tuple(tag.strip().removeprefix("#") for tag in texts(untag)),
            tuple((_checked_key(key), value) for key, value in pairs(fields)),
            tuple(_checked_key(key.strip()) for key in texts(unset)),
        )

    def apply(self, document: Document, clean: Callable[[str, str], str]) -> None:
        for tag in self.untag:
            remove_tag(document, tag)
        for tag in self.tags:
            add_tag(document, tag)
        for key in self.unset:
            document.unset(key.lower())
        for key, value in self.fields:
            # Whether a value is a secret depends on the name beside it.
            line = clean(f"{key}: {value}", f"{key}: {document.get(key.lower())}")
            set_field(document, key, line.partition(": ")[2])

    def mention_tags_in_prose(self, body: str) -> None:
        in_prose = set(map(comparable, Markdown(body).tags if self.untag else ()))
        for tag in self.untag:
            if comparable(tag) in in_prose:
                notify(
                    f"The text itself says #{tag}, so the card still has that tag. Edit it to take that out."
                )


def _checked_tag(typed: str) -> str:
    tag = typed.strip().removeprefix("#")
    if not re.fullmatch(r"[^\s,#]{1,200}", tag) or not tag.isprintable():
        raise InputError(
            f"{quoted(typed)} cannot be a tag: a tag is one word, with no comma.",
            "Give each tag by itself, and join words with - or _.",
        )
    return tag


def _checked_key(key: str) -> str:
    if key.lower() in (*OWN_KEYS, *TAG_KEYS):
        remedy = _INSTEAD.get(key.lower(), "Choose another name.")
        raise InputError(f"{quoted(key)} is one of burr's own keys, and not a field.", remedy)
    if not re.fullmatch(r"\w[\w .-]{0,99}", key):
        raise InputError(
            f"{quoted(key)} cannot be a field's name.",
            "Use letters, digits, spaces, dots, hyphens and underscores.",
        )
    return key
