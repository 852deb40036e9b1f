"""From what a user types to the note they mean."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.notes.names import comparable
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store
from burr_md.store.tree import Note, Tree
from burr_md.text.wording import listing, one_line, quoted


class UnknownError(BurrError):
    def __init__(
        self, reference: str, remedy: str = "Look for it with `burr find` or `burr search`."
    ) -> None:
        super().__init__(f"No card has the id or title {quoted(reference)}.", remedy)


class Found(NamedTuple):
    store: Store
    snapshot: Snapshot
    note: Note


def breadcrumb(note: Note) -> str:
    """`Parent › Card`."""
    return " › ".join(one_line(step.title) for step in (*note.ancestors(), note))


def prevailing_copies(notes: Iterable[Found]) -> dict[Note, Found]:
    """What to show for each. A shared playbook has one id in both stores, and the team corrects the project's."""
    every = list(notes)
    shared = {(f.note.id, f.note.kind): f for f in every if f.note.kind != "card" and not f.store.is_home}
    return {found.note: shared.get((found.note.id, found.note.kind), found) for found in every}


def find_card(store: Store, tree: Tree, reference: str) -> Note:
    """The card in `store`'s tree with this id, unique id prefix, title or title path."""
    if found := matches(tree, reference, cards_only=True):
        return only(reference, found)
    raise _missing(store, tree, reference)


def find_parent(store: Store, tree: Tree, reference: str | None) -> Note:
    """Like `find_card`, but nothing, or the word `root`, means the top level."""
    return tree.root if reference is None or reference in ("", "root") else find_card(store, tree, reference)


def find_note(store: Store, reference: str) -> Found:
    """A card of `store` as `find_card` would, or else any note of either store by its id."""
    snapshot = store.refresh()
    exact = snapshot.tree.notes.get(_text(reference))
    if found := [exact] if exact else matches(snapshot.tree, reference, cards_only=True):
        return Found(store, snapshot, only(reference, found))
    for holder in filter(None, (store, store.other)):
        seen = snapshot if holder is store else holder.refresh()
        if found := by_id(seen.tree, reference):
            return Found(holder, seen, only(reference, found))
    raise _missing(store, snapshot.tree, reference)


def _missing(store: Store, tree: Tree, reference: str) -> UnknownError:
    """Search shows the notes of both stores, so it is no help to send someone there who has come from it."""
    trees = [tree]
    if store.other:
        trees.append(store.other.refresh(quiet=True).tree)
        if matches(trees[1], reference, cards_only=True):
            elsewhere = "The project has one: leave out" if store.is_home else "The home store has one: add"
            return UnknownError(reference, f"{elsewhere} --global.")
    if note := next((note for each in trees for note in by_id(each, reference)), None):
        return UnknownError(
            reference, f"That id is in debugging memory ({note.kind}): see `burr memory --help`."
        )
    return UnknownError(reference)


def matches(tree: Tree, reference: str, *, cards_only: bool) -> list[Note]:
    def wanted(notes: Iterable[Note]) -> list[Note]:
        return [note for note in notes if note.kind == "card" or not cards_only]

    identified = wanted(by_id(tree, reference))
    if len(identified) == 1 and len(identified[0].id) == len(reference.strip("[] ")):
        return identified
    typed = comparable(reference)
    last = tree.titled(re.split("[/›]", typed)[-1].strip())
    titled = wanted(note for note in last if _has_title_path(note, typed))
    return list(dict.fromkeys([*identified, *titled]))


def _text(reference: object) -> str:
    if not isinstance(reference, str):
        raise TypeError(f"name a card by its id or title, not by a {type(reference).__name__}")
    return reference


def by_id(tree: Tree, reference: str) -> list[Note]:
    typed = _text(reference).strip("[] ")
    if exact := tree.notes.get(typed) or tree.notes.get(typed := typed.lower()):
        return [exact]
    return [tree.notes[each] for each in tree.ids(typed)] if len(typed) >= 4 else []


def _has_title_path(note: Note, typed: str) -> bool:
    """Whether `typed` is the note's title after those of none, some or all of its ancestors.

    A title may itself hold a slash, so this peels titles off the end instead of splitting.
    A leading slash stands for the top level.
    """
    step: Note | None = note
    while step is not None and step.id:
        title = comparable(step.title)
        if not typed.endswith(title):
            return False
        typed = typed[: -len(title)].rstrip() if title else typed
        if not typed:
            return True
        if typed[-1] not in "/›":
            return False
        typed, step = typed[:-1].rstrip(), step.parent
    return not typed


def only(reference: str, found: list[Note]) -> Note:
    if not found:
        raise UnknownError(reference)
    if len(found) > 1:
        candidates = sorted(f"[{note.id}] {one_line(breadcrumb(note), 100)}" for note in found)
        raise BurrError(
            f"{quoted(reference)} is ambiguous: it matches {listing(candidates, 10)}.", "Name one by its id."
        )
    return found[0]
