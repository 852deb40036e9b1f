"""Flat lists of what the cards hold: the cards themselves, their tags and their open tasks."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from pathlib import Path

from burr_md.cards.filters import Filters, Pairs, Texts, modified
from burr_md.errors import InputError
from burr_md.store.layout.names import comparable
from burr_md.store.notes.order import by_name
from burr_md.store.read.lookup import breadcrumb
from burr_md.store.read.properties import tags_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.text.wording import quoted

SORTS = ("modified", "created", "title")


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    breadcrumb: str
    path: Path
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Task:
    """`id` is that of the card that has it."""

    id: str
    text: str
    path: Path
    line: int


@retrying
def list_cards(
    store: Store,
    *,
    tags: Texts = (),
    no_tags: Texts = (),
    where: Pairs = (),
    since: str | None = None,
    under: str | None = None,
    links_to: str | None = None,
    orphans: bool = False,
    sort: str = "modified",
    limit: int | None = None,
    include_archived: bool = False,
) -> list[Listed]:
    """The cards that have a file and pass every filter: the newest first, or by title."""
    if sort not in SORTS:
        raise InputError(f"Cards cannot be sorted by {quoted(sort)}.", f"Give one of {', '.join(SORTS)}.")
    if limit is not None and limit < 1:
        raise InputError("The limit must be at least 1.", "Leave it out for all.")
    filters = Filters.of(store, tags, no_tags, where, since, under, links_to, orphans)
    snapshot, cards = _cards(store, filters, include_archived)
    return [
        Listed(
            card.id, card.title, breadcrumb(card), store.file(card.path), tags_of(snapshot.catalog, card.blob)
        )
        for card in _sorted(store, cards, sort)[:limit]
    ]


@retrying
def tasks(
    store: Store,
    *,
    tags: Texts = (),
    no_tags: Texts = (),
    where: Pairs = (),
    since: str | None = None,
    under: str | None = None,
    links_to: str | None = None,
    orphans: bool = False,
    include_archived: bool = False,
) -> list[Task]:
    """The unticked `- [ ]` items of the cards that pass every filter, by path and line."""
    filters = Filters.of(store, tags, no_tags, where, since, under, links_to, orphans)
    snapshot, cards = _cards(store, filters, include_archived, "blob IN (SELECT blob FROM tasks)")
    return [
        Task(card.id, text, store.file(card.path), line)
        for card in cards
        for line, text in snapshot.catalog.rows("SELECT line, text FROM tasks WHERE blob = ?", card.blob)
    ]


@retrying
def tags(store: Store, *, include_archived: bool = False) -> dict[str, int]:
    """How many cards have each tag, the commonest first. `a/b` counts for `a` too."""
    snapshot, cards = _cards(store, Filters.of(store), include_archived, "blob IN (SELECT blob FROM tags)")
    counts, spellings = Counter[str](), dict[str, str]()
    for card in cards:
        own = tags_of(snapshot.catalog, card.blob)
        every = {
            comparable(each): each
            for tag in own
            for each in accumulate(tag.split("/"), "{}/{}".format)
            if each
        }
        counts.update(every.keys())
        for tag, typed in every.items():
            spellings.setdefault(tag, typed)
    return {spellings[tag]: counts[tag] for tag in sorted(counts, key=lambda tag: (-counts[tag], tag))}


def _cards(
    store: Store, filters: Filters, archived: bool, condition: str = "1"
) -> tuple[Snapshot, list[Note]]:
    snapshot = store.refresh()
    cards = filters.select(store, snapshot, f"kind = 'card' AND {condition}")
    return snapshot, sorted(
        (card for card in cards if archived or not card.archived), key=lambda card: card.key
    )


def _sorted(store: Store, cards: list[Note], sort: str) -> list[Note]:
    """A card that does not say when it was created goes by its file's time."""

    def moment(card: Note) -> float:
        created = card.facts.created if sort == "created" else None
        return datetime.fromisoformat(created).timestamp() if created else modified(store, card)

    return (
        by_name(cards, lambda card: card.title)
        if sort == "title"
        else sorted(cards, key=moment, reverse=True)
    )
