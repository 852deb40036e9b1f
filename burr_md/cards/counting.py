"""How many active cards lie below each card. The catalog counts by folder, so no note is loaded for it."""

import os
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from burr_md.store.layout.names import CARDS, folder_of
from burr_md.store.read.tree import Note, Tree


class _Counts(NamedTuple):
    """By a card's key."""

    children: Counter[str]
    descendants: Counter[str]


_counted = WeakKeyDictionary[Tree, _Counts]()


def active_children(card: Note) -> int:
    return _counts_for(card).children[card.key] if card.folders and not card.archived else 0


def active_descendants(card: Note) -> int:
    return _counts_for(card).descendants[card.key] if card.folders and not card.archived else 0


def _counts_for(card: Note) -> _Counts:
    assert card.tree is not None
    if card.tree not in _counted:
        _counted[card.tree] = _count(card.tree)
    return _counted[card.tree]


def _count(tree: Tree) -> _Counts:
    owners, children, parents = tree.nesting.owners, Counter[str](), _active_with_folders(tree)
    query = "SELECT path, (SELECT count(claimed_id) - total(archived) FROM files WHERE folder = id) FROM folder_ids"
    for folder, active in tree.catalog.rows(query):
        children[owners.get(os.fsdecode(folder), "")] += int(active)
    # A card with a folder counts for its parent, which need not own the folder that its file was counted in.
    with_files = parents.keys() - owners.keys()
    children.subtract(owners[folder_of(key)] for key in with_files)
    children.update(parents.values())
    descendants = children.copy()
    for key, parent in reversed(parents.items()):
        descendants[parent] += descendants[key]
    return _Counts(children, descendants)


def _active_with_folders(tree: Tree) -> dict[str, str]:
    """The cards that have folders and are not marked as archived, parents first, each with its parent."""
    archived, top_down = {file.path for file in tree.catalog.files("archived")}, [CARDS]
    for key in top_down:
        top_down += tree.nesting.children_with_folders.get(key, ())
    return {key: tree.nesting.parent_of(key) or CARDS for key in top_down[1:] if key not in archived}
