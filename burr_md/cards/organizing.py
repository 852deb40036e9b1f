"""Moving, archiving and removing cards. Each command is one change: all or nothing, and one undo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from burr_md.cards.checks import mention_if_archived
from burr_md.cards.editing import card_after, set_flag
from burr_md.cards.ordering import arrange, check_position, write_orders
from burr_md.cards.reading import Card, as_card
from burr_md.errors import BurrError
from burr_md.finding import Found, find_card, find_parent
from burr_md.notices import notify
from burr_md.store.links.graph import links_to
from burr_md.store.links.resolve import Resolver
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.store.write.removal import other_files
from burr_md.text.wording import count, listing, naming, quoted


@dataclass(frozen=True)
class Outcome:
    """What a command on several cards did. `cards` are the ones named, and `total` counts descendants too."""

    cards: tuple[Card, ...]
    total: int
    changed: bool


@retrying
def move(store: Store, *cards: str, to: str | None = None, at: int | None = None) -> Outcome:
    """Move cards below `to` (a card, or "root"). With only `at`, reorder them where they are."""
    check_position(at)
    with store.change() as change:
        moving = _outermost(_named(store, change, cards))
        parent = (
            _shared_parent(moving) if to is None and at is not None else find_parent(store, change.tree, to)
        )
        for card in moving:
            if card in (parent, *parent.ancestors()):
                raise BurrError(
                    f"{quoted(card.title)} cannot be moved into itself or its own subtree.",
                    "Choose a parent outside it, or move that parent out first.",
                )
        arriving = [card for card in moving if card.parent is not parent]
        for card in arriving:
            change.move(card, parent)
            if card.archived and not card.facts.archived and not parent.archived:
                set_flag(change, card, "archived", True)
        write_orders(change, arrange(moving, parent, at))
        where = quoted(parent.title) if parent.id else "the top level"
        change.commit(f"move {_naming(moving)} to {where}" if arriving else f"reorder {_naming(moving)}")
        if arriving:
            mention_if_archived(parent)
        _mention_what_stayed(store, arriving)
        return _outcome(store, change, moving)


@retrying
def archive(store: Store, *cards: str) -> Outcome:
    """Hide cards, with their subtrees, from reading and search."""
    with store.change() as change:
        named = _outermost(_named(store, change, cards))
        for card in named:
            if not card.archived:
                set_flag(change, card, "archived", True)
        change.commit(f"archive {_naming(named)}")
        return _outcome(store, change, named)


@retrying
def unarchive(store: Store, *cards: str) -> Outcome:
    """Make cards active again, with their whole subtrees."""
    with store.change() as change:
        named = _outermost(_named(store, change, cards))
        for card in named:
            if hiding := [above for above in card.ancestors() if above.facts.archived]:
                raise BurrError(
                    f"{quoted(card.title)} lies below {quoted(hiding[0].title)} [{hiding[0].id}], which is archived.",
                    f"Run `burr unarchive {hiding[0].id}`, or move the card out from under it first.",
                )
            for note in (card, *card.descendants()):
                if note.facts.archived:
                    set_flag(change, note, "archived", False)
        change.commit(f"unarchive {_naming(named)}")
        return _outcome(store, change, named)


@retrying
def remove(store: Store, *cards: str) -> Outcome:
    """Delete cards with their descendants and attachments. `undo` brings them back."""
    with store.change() as change:
        named = _outermost(_named(store, change, cards))
        gone = tuple(as_card(Found(store, change.snapshot, card), 0, "all") for card in named)
        change.remove(named)
        change.commit(f"remove {_naming(named)}")
        _mention_links_to_removed(change, named)
        _mention_removed_attachments(store, change)
        _mention_what_stayed(store, named)
    return Outcome(gone, _total(named), changed=True)


def _named(store: Store, change: Change, references: Sequence[str]) -> list[Note]:
    if not references:
        raise BurrError("No card was named.", "Give an id or a title.")
    return list(dict.fromkeys(find_card(store, change.tree, reference) for reference in references))


def _outermost(cards: list[Note]) -> list[Note]:
    """A card named together with its ancestor simply goes along with it."""
    named = set(cards)
    return [card for card in cards if named.isdisjoint(card.ancestors())]


def _shared_parent(cards: list[Note]) -> Note:
    parent = cards[0].parent
    if parent is None or any(card.parent is not parent for card in cards):
        raise BurrError("Those cards have different parents, so a position is not enough.", "Add --to.")
    return parent


def _naming(cards: Iterable[Note]) -> str:
    return naming([card.title for card in cards], "card")


def _total(cards: Iterable[Note]) -> int:
    return sum(1 + len(list(card.descendants())) for card in cards)


def _mention_what_stayed(store: Store, cards: Iterable[Note]) -> None:
    for folder in (store.file(folder) for card in cards for folder in card.folders):
        if store.roots.in_place and folder.is_dir():
            notify(f"{folder} stays, with the files in it that are not the notes' own.")


def _mention_removed_attachments(store: Store, change: Change) -> None:
    """In place, a file that burr does not read may use them too."""
    gone = (
        set(other_files(change.tree)) - set(other_files(change.result.tree)) if store.roots.in_place else ()
    )
    if gone:
        notify(f"Removed with them: {listing(sorted(store.roots.shown(path) for path in gone), 20)}")


def _mention_links_to_removed(change: Change, cards: list[Note]) -> None:
    removed = {note for card in cards for note in (card, *card.descendants())}
    rows = [row for row, _ in links_to(Resolver(change.snapshot), removed)]
    if sources := [
        note for path in dict.fromkeys(row.source for row in rows) if (note := change.tree.at(path))
    ]:
        named = listing([f"{quoted(note.title)} [{note.id}]" for note in sources], 20)
        notify(f"That broke {count(len(rows), 'link')}, in {named}. `burr doctor` gives the lines.")


def _outcome(store: Store, change: Change, cards: list[Note]) -> Outcome:
    return Outcome(
        tuple(card_after(store, change, card) for card in cards), _total(cards), change.entry is not None
    )
