"""Reading the tree as whole cards, and finding cards by title."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from burr_md.cards.outlines import (
    Showing,
    file_of,
    fold,
    locate,
    properties_of,
    showing,
    title_of,
    with_title,
)
from burr_md.finding import Found
from burr_md.store.read.lookup import breadcrumb
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying


@dataclass(frozen=True)
class Card:
    """`archived` includes inheritance. A card that is only a folder has no `path` and no `created`.

    `fields` are the frontmatter's other keys, with each scalar as it was typed. `version` changes with the file.
    """

    id: str
    title: str
    created: str | None
    archived: bool
    pinned: bool
    body: str
    path: Path | None
    children: tuple["Card", ...] = ()
    tags: tuple[str, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict, hash=False)
    version: str = ""


@dataclass(frozen=True)
class Match:
    id: str
    title: str
    breadcrumb: str


@retrying
def read(
    store: Store,
    card: str | None = None,
    *,
    depth: int = 1,
    include_archived: bool = False,
    archived_only: bool = False,
) -> Card:
    """A card with `depth` levels of children, 0 for all. With no card, the root: its id is empty."""
    return as_card(locate(store, card), depth, showing(include_archived, archived_only))


def find(store: Store, text: str) -> list[Match]:
    """The active cards whose title contains `text`, in any case, in the order of the tree."""
    return [Match(n.id, n.title, breadcrumb(n)) for n in with_title(store, text)]


def as_card(found: Found, depth: int = 1, shown: Showing = "active") -> Card:
    def make(note: Note, children: tuple[Card, ...]) -> Card:
        path, facts = file_of(found._replace(note=note)), note.facts
        about = (
            note.id,
            title_of(note),
            facts.created,
            note.archived,
            facts.pinned,
            found.snapshot.body(note),
        )
        return Card(*about, path, children, *properties_of(found.snapshot, note), version_of(note))

    return fold(found.note, depth, shown, make)


def version_of(note: Note) -> str:
    return note.blob[:12] or "0" * 12
