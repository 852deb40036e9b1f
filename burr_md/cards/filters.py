"""Choosing notes by tag, field, age, place and links. All but the age comes from the catalog."""

import json
import os
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple, Self

from burr_md.errors import InputError
from burr_md.finding import Found, find_note
from burr_md.store.layout.names import comparable
from burr_md.store.notes.schema import OWN_KEYS, TAG_KEYS
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store
from burr_md.text import dates
from burr_md.text.wording import quoted

Texts = str | Iterable[str]
Pairs = Mapping[str, str] | Iterable[tuple[str, str]]

_SECONDS = {"h": 3600, "d": 86_400, "w": 7 * 86_400, "mo": 30 * 86_400, "y": 365 * 86_400}
# `0` follows `/`, so the range holds the tags below the given one.
_TAGGED = "IN (SELECT blob FROM tags WHERE tag = ? OR (tag > ? || '/' AND tag < ? || '0'))"


def texts(given: Texts) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def pairs(given: Pairs) -> list[tuple[str, str]]:
    items = list(given.items() if isinstance(given, Mapping) else given)
    if odd := [key for key, value in items if not isinstance(value, str | int | float | date)]:
        raise InputError(
            f"The value for {quoted(odd[0])} is not a single one.", "Give text, a number or a date."
        )
    return [(key.strip(), str(value).lower() if type(value) is bool else str(value)) for key, value in items]


class Filters(NamedTuple):
    """A note must pass all of them."""

    tags: tuple[str, ...]
    no_tags: tuple[str, ...]
    where: tuple[tuple[str, str], ...]
    since: float | None
    under: Found | None
    links_to: Found | None
    orphans: bool

    @classmethod
    def of(
        cls,
        store: Store,
        tags: Texts = (),
        no_tags: Texts = (),
        where: Pairs = (),
        since: str | None = None,
        under: str | None = None,
        links_to: str | None = None,
        orphans: bool = False,
    ) -> Self:
        return cls(
            tuple(map(_tag, texts(tags))),
            tuple(map(_tag, texts(no_tags))),
            tuple((_field(key), _plain(value)) for key, value in pairs(where)),
            None if since is None else _moment(str(since)),
            None if under is None or under == "root" else find_note(store, under),
            None if links_to is None else find_note(store, links_to),
            orphans,
        )

    @property
    def is_only_about_place(self) -> bool:
        return (
            not (self.tags or self.no_tags or self.where or self.links_to or self.orphans)
            and self.since is None
        )

    def has_place(self, note: Note) -> bool:
        return not self.under or self.under.note.id in (step.id for step in (note, *note.ancestors()))

    def select(self, store: Store, snapshot: Snapshot, condition: str = "1") -> list[Note]:
        """The notes that pass, of those whose row in the catalog meets `condition`."""
        conditions = [
            condition,
            *[f"blob {_TAGGED}"] * len(self.tags),
            *[f"blob NOT {_TAGGED}"] * len(self.no_tags),
        ]
        values = [tag for tag in (*self.tags, *self.no_tags) for _ in range(3)]
        for key, wanted in self.where:
            conditions.append("blob IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(_blobs_with(snapshot, key, wanted)))
        notes = list(filter(self.has_place, snapshot.tree.where(" AND ".join(conditions), *values)))
        if self.links_to or self.orphans:
            notes = self._by_links(store, snapshot, notes)
        return [note for note in notes if self.since is None or modified(store, note) >= self.since]

    def _by_links(self, store: Store, snapshot: Snapshot, notes: list[Note]) -> list[Note]:
        from burr_md.store.links import graph
        from burr_md.store.links.resolve import Resolver

        resolver = Resolver(snapshot)
        if self.links_to:
            is_here = self.links_to.store.root == store.root
            target = snapshot.tree.with_id(self.links_to.note.id) if is_here else None
            sources = {row.source for row, _ in graph.links_to(resolver, [target] if target else [])}
            notes = [note for note in notes if note.path in sources]
        linked = graph.linked_notes(resolver) if self.orphans else set()
        return [note for note in notes if note not in linked]


def modified(store: Store, note: Note) -> float:
    try:
        return os.lstat(store.roots.locate(note.key)).st_mtime
    except OSError:
        return 0.0


def _tag(typed: str) -> str:
    if not (tag := comparable(typed).removeprefix("#").rstrip("/")):
        raise InputError("A tag cannot be empty.", "`burr tags` lists those in use.")
    return tag


def _field(key: str) -> str:
    if not key:
        raise InputError("A field's name cannot be empty.", "Give one, as in: --where status=open")
    if key.lower() in TAG_KEYS:
        raise InputError("Tags are not a field.", "Use --tag.")
    if key.lower() in OWN_KEYS:
        raise InputError(
            f"{quoted(key)} is one of burr's own keys, and not a field.", "`burr read` shows a card's fields."
        )
    return key.lower()


def _blobs_with(snapshot: Snapshot, key: str, wanted: str) -> list[str]:
    """A list has each of its items."""
    found = []
    for blob, stored in snapshot.catalog.rows("SELECT blob, value FROM fields WHERE key = ?", key):
        items = value if isinstance(value := json.loads(stored), list) else [value]
        if any(isinstance(item, str) and wanted in _readings(item) for item in items):
            found.append(blob)
    return found


def _plain(value: str) -> str:
    return comparable(value).removeprefix("[[").removesuffix("]]")


def _readings(value: str) -> set[str]:
    """In a vault a value is often a wiki link, which stands for its target, that note's name and its label."""
    if not value.startswith("[["):
        return {_plain(value)}
    target, _, label = _plain(value).partition("|")
    return {_plain(value), target, target.rpartition("/")[2], label or target}


def _moment(typed: str) -> float:
    if span := re.fullmatch(rf"(\d{{1,6}}) ?({'|'.join(_SECONDS)})", typed.strip().lower()):
        return time.time() - int(span[1]) * _SECONDS[span[2]]
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(typed).timestamp()  # in the user's own zone, if it names none
    try:
        return dates.parse(typed).timestamp()
    except ValueError as error:
        raise InputError(
            f"The date {quoted(typed)} {error}.",
            "Give one such as 2026-03-07, or a span: 12h, 7d, 2w, 3mo or 1y.",
        ) from None
