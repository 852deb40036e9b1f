"""A card's links, and the links that lead to it."""

from dataclasses import dataclass
from pathlib import Path

from burr_md.finding import find_note
from burr_md.store.in_place.ignored import resolver_for
from burr_md.store.links.graph import links_from, links_to
from burr_md.store.store import Store, retrying


@dataclass(frozen=True)
class Outlink:
    """`target` is as it was typed. `id` is None for an attachment, and `path` too for a link that leads nowhere."""

    target: str
    line: int
    id: str | None
    title: str | None
    path: Path | None


@dataclass(frozen=True)
class Backlink:
    """The note that has the link, and the line on which it stands there."""

    id: str
    title: str
    line: int
    path: Path


@dataclass(frozen=True)
class Links:
    links: tuple[Outlink, ...]
    backlinks: tuple[Backlink, ...]


@retrying
def links(store: Store, card: str) -> Links:
    """Links to the web, and those within the card itself, are left out."""
    store, snapshot, note = find_note(store, card)
    resolver, outward, inward = resolver_for(snapshot), [], []
    for row in links_from(snapshot, note.path or ""):
        target = resolver.resolve(row.source, row.address)
        linked = resolver.note_of(target) if target else None
        path = store.file(linked.key if linked else target.path) if target else None
        note_id, title = (linked.id, linked.title) if linked else (None, None)
        outward.append(Outlink(row.typed, row.line, note_id, title, path))
    for row, _ in links_to(resolver, [note]):
        if source := snapshot.tree.at(row.source):
            inward.append(Backlink(source.id, source.title, row.line, store.file(row.source)))
    return Links(tuple(outward), tuple(dict.fromkeys(inward)))
