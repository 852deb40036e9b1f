"""Finding the note that a user names, in one store or in both."""

import os
import re
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from burr_md.errors import UnknownError
from burr_md.store.layout.names import is_note_name
from burr_md.store.read.lookup import by_id, matches, only, unknown
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note, Tree
from burr_md.store.store import Store, no_project


class Found(NamedTuple):
    store: Store
    snapshot: Snapshot
    note: Note


def prevailing_copies(notes: Iterable[Found]) -> dict[Note, Found]:
    """What to show for each. A shared playbook has one id in both stores, and the team corrects the project's."""
    every = list(notes)
    shared = {(f.note.id, f.note.kind): f for f in every if f.note.kind != "card" and not f.store.is_home}
    return {found.note: shared.get((found.note.id, found.note.kind), found) for found in every}


def each_once(notes: Iterable[Found]) -> list[Found]:
    """Of a shared playbook's two copies, only the one that prevails."""
    return list({found.note: found for found in prevailing_copies(notes).values()}.values())


def find_card(store: Store, tree: Tree, reference: str) -> Note:
    """The card in `store`'s tree with this id, unique id prefix, title, title path, file, name or alias."""
    if found := matches(tree, reference, cards_only=True, by_path=partial(by_path, store, tree)):
        return only(reference, found)
    raise _missing(store, tree, reference)


def find_parent(store: Store, tree: Tree, reference: str | None) -> Note:
    """Like `find_card`, but nothing, or the word `root`, means the top level."""
    return tree.root if reference is None or reference in ("", "root") else find_card(store, tree, reference)


def find_note(store: Store, reference: str) -> Found:
    """A card of `store` as `find_card` would, or else any note of either store by its id or its file."""
    snapshot = store.refresh()
    exact = [note for note in by_id(snapshot.tree, reference) if note.id == reference]
    if found := exact or matches(
        snapshot.tree, reference, cards_only=True, by_path=partial(by_path, store, snapshot.tree)
    ):
        return Found(store, snapshot, only(reference, found))
    for holder in filter(None, (store, store.other)):
        seen = snapshot if holder is store else holder.refresh()
        if found := by_id(seen.tree, reference) or by_path(holder, seen.tree, reference):
            return Found(holder, seen, only(reference, found))
    raise _missing(store, snapshot.tree, reference)


def store_for_hit(nearest: Store, reference: str | None, home: bool) -> Store:
    """For commands that need a project, unless they are given the id of a search hit."""
    if nearest.is_home and not home:
        tree = nearest.refresh().tree
        if reference is None or not (by_id(tree, reference) or by_path(nearest, tree, reference)):
            raise no_project(nearest.opened_from, or_global=True)
    return nearest


def by_path(store: Store, tree: Tree, reference: str) -> list[Note]:
    """The note at a path as burr prints them, with or without `:line`. A folder's path stands for its card."""
    typed = re.sub(r":\d+:?$", "", reference)
    if "\0" in typed or not (is_note_name(typed) or "/" in typed or os.sep in typed):
        return []
    for start in (store.opened_from, store.root.parent, store.root, store.roots.cards):
        file = os.path.join(start, os.path.expanduser(typed))
        for path in map(store.roots.path_of, (file, os.path.realpath(file))):
            if (note := tree.at(path) or tree.with_key(tree.nesting.owners.get(path))) and note.id:
                return [note]
    return []


def _missing(store: Store, tree: Tree, reference: str) -> UnknownError:
    """Search shows the notes of both stores, so it is no help to send someone there who has come from it."""
    trees = [tree]
    if store.other:
        trees.append(store.other.refresh(quiet=True).tree)
        if matches(trees[1], reference, cards_only=True):
            elsewhere = "The project has one: leave out" if store.is_home else "The home store has one: add"
            return unknown(reference, f"{elsewhere} --global.")
    if note := next((note for each in trees for note in by_id(each, reference)), None):
        return unknown(reference, f"That id is in debugging memory ({note.kind}): see `burr memory --help`.")
    return unknown(reference)
