"""The tree as the commands show it. `reading` makes the API's dataclasses, which are slow to import, from this."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from burr_md.cards.counting import active_children, active_descendants
from burr_md.errors import BurrError
from burr_md.finding import Found, find_note
from burr_md.store.layout.names import searchable
from burr_md.store.read.lookup import breadcrumb, titled
from burr_md.store.read.properties import fields_of, tags_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying

T = TypeVar("T")
Showing = Literal["active", "all", "archived"]


class Outline(NamedTuple):
    """What the catalog knows of a card. `body` is read from disk only on request."""

    id: str
    title: str
    created: str | None
    archived: bool
    pinned: bool
    conflicted: bool
    has_body: bool
    child_count: int
    active_descendants: int
    body: str
    children: tuple["Outline", ...]


class Page(NamedTuple):
    """All that `burr read` shows of one note."""

    outline: Outline
    kind: str
    breadcrumb: str
    path: Path | None
    body: str
    tags: tuple[str, ...]
    fields: dict[str, Any]


@retrying
def page(store: Store, card: str | None, depth: int, shown: Showing, *, bodies: bool) -> Page:
    found = locate(store, card)
    note = found.note
    trail = breadcrumb(note) if note.id else ""
    top, body = as_outline(found, depth, shown, bodies), found.snapshot.body(note)
    return Page(top, note.kind, trail, file_of(found), body, *properties_of(found.snapshot, note))


def outline(store: Store, depth: int = 0, *, include_archived: bool = False) -> tuple[Outline, ...]:
    return as_outline(locate(store, None), depth, showing(include_archived), bodies=False).children


def with_title(store: Store, text: str) -> list[Note]:
    """The active cards whose title contains `text`, in any case, in the order of the tree."""
    if not (wanted := searchable(text)):
        raise BurrError("There is nothing to find.", "Give part of a title: burr find flaky")
    tree = store.refresh().tree
    found = [note for note in titled(tree, wanted) if note.kind == "card"]
    return [card for card in in_tree_order(tree.root, found) if not card.archived]


def in_tree_order(root: Note, cards: Collection[Note]) -> list[Note]:
    """Only the branches on the way to the cards are looked at."""
    wanted, on_the_way = set(cards), {root, *(above for card in cards for above in card.ancestors())}
    ordered, stack = [], [root] if cards else []
    while stack:
        if (card := stack.pop()) in wanted:
            ordered.append(card)
        if card in on_the_way:
            stack += card.children[::-1]
    return ordered


def locate(store: Store, card: str | None) -> Found:
    if card is None or card == "root":
        snapshot = store.refresh()
        return Found(store, snapshot, snapshot.tree.root)
    return find_note(store, card)


def showing(include_archived: bool, archived_only: bool = False) -> Showing:
    return "archived" if archived_only else "all" if include_archived else "active"


def file_of(found: Found) -> Path | None:
    return found.store.file(found.note.path) if found.note.path else None


def as_outline(found: Found, depth: int, shown: Showing, bodies: bool) -> Outline:
    def make(note: Note, children: tuple[Outline, ...]) -> Outline:
        facts = note.facts
        return Outline(
            id=note.id,
            title=title_of(note),
            created=facts.created,
            archived=note.archived,
            pinned=facts.pinned,
            conflicted=bool(facts.conflict),
            has_body=facts.has_body,
            child_count=len(children) or _child_count(note, shown),
            active_descendants=active_descendants(note),
            body=found.snapshot.body(note) if bodies and facts.has_body else "",
            children=children,
        )

    return fold(found.note, depth, shown, make)


def fold(top: Note, depth: int, shown: Showing, make: Callable[[Note, tuple[T, ...]], T]) -> T:
    """Build a value for each visible note from its children's. No recursion, since depth has no limit."""
    if depth < 0:
        raise BurrError("The depth cannot be negative.", "Give a number of levels, or 0 for all.")
    below: dict[Note, list[Note]] = {}
    queue = [(top, 0)]
    for note, level in queue:
        below[note] = visible_children(note, shown) if not depth or level < depth else []
        queue += [(child, level + 1) for child in below[note]]
    made: dict[Note, T] = {}
    for note, _ in reversed(queue):
        made[note] = make(note, tuple(made.pop(child) for child in below[note]))
    return made[top]


def visible_children(note: Note, shown: Showing) -> list[Note]:
    """Whoever asks for an archived card wants to see inside it. Archived-only looks through active cards."""
    if shown == "all" or not note.children or note.archived:
        return note.children
    if shown == "active":
        return [child for child in note.children if not child.facts.archived]
    return [
        card
        for card in note.descendants()
        if card.facts.archived and card.parent and not card.parent.archived
    ]


def _child_count(note: Note, shown: Showing) -> int:
    """Loading and sorting a large folder only to count it would be most of a `read`."""
    if shown == "active" and not note.archived:
        return active_children(note)
    return len(visible_children(note, shown))


def properties_of(snapshot: Snapshot, note: Note) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The other keys of a playbook or a lesson are burr's bookkeeping, and no fields."""
    fields = fields_of(snapshot.catalog, note.blob) if note.kind == "card" else {}
    return tags_of(snapshot.catalog, note.blob), fields


def title_of(note: Note) -> str:
    return note.title if note.id else "burr"
