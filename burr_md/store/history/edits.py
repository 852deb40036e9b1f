"""What undoing and restoring need of a change in the making. `write/change.py` has the one class that offers it."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from burr_md.store.layout.names import folder_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note, Tree


class Place(NamedTuple):
    """A path below a card's folder, wherever that folder ends up. With no owner, below the store's root."""

    owner: Note | None
    name: str


class Edits(Protocol):
    snapshot: Snapshot

    def add(self, place: Place, data: bytes) -> None: ...
    def write(self, path: str, data: bytes) -> None: ...
    def become(self, target: Snapshot, moves: Mapping[str, str] | None = None) -> None: ...
    def path(self, place: Place) -> str: ...


def owner_of(tree: Tree, path: str) -> tuple[Note | None, str]:
    """The card in whose folder a file lies, at whatever depth, and that folder."""
    folder = folder_of(path)
    while folder and folder not in tree.nesting.owners:
        folder = folder_of(folder)
    return tree.with_key(tree.nesting.owners.get(folder)), folder


def place_today(path: str, then: Snapshot, now: Snapshot) -> Place:
    """A past path, in terms of the nearest card above it that still exists."""
    owner, folder = owner_of(then.tree, path)
    while owner is not None and owner.id:
        if not owner.is_inside and (survivor := now.tree.with_id(owner.id)):
            return Place(survivor, path[len(folder) + 1 :])
        owner, folder = owner_of(then.tree, folder)
    return Place(None, path)
