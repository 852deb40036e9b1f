"""Renaming files to match their titles, and giving hand-made files their ids."""

from dataclasses import dataclass

from burr_md.cards.ordering import keys_at_end, write_orders
from burr_md.notices import notify
from burr_md.store.layout import names
from burr_md.store.notes.order import by_name
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.text.wording import count, quoted


@dataclass(frozen=True)
class Tidied:
    """A card whose file was renamed, made, or given its id. Paths are relative to the store."""

    id: str
    old_path: str
    new_path: str


@retrying
def tidy(store: Store, *, dry_run: bool = False) -> list[Tidied]:
    if store.refresh(quiet=True).roots.in_place:
        notify("These notes are used in place, where burr leaves names alone and writes no ids.")
        return []
    if dry_run:
        change = Change(store.refresh(), None, "", lambda _: None)
        tidied = _plan(change)
        if change.plan() and change.links_rewritten:
            notify(f"That would rewrite {count(change.links_rewritten, 'link')}.")
        return tidied
    with store.change() as change:
        tidied = _plan(change)
        change.commit(f"tidy {count(len(tidied), 'card')}")
        return tidied


def _plan(change: Change) -> list[Tidied]:
    cards = list(change.tree.root.descendants())
    held_back = {step for card in cards if card.facts.conflict for step in (*card.ancestors(), card)}
    tidied, renamed = [], {}
    for card in cards:
        if card.facts.conflict:
            notify(
                f"{quoted(card.title)} holds conflict markers, so it and the folders above it keep their names."
            )
        if card in held_back or card.is_removed or card.parent is None:
            continue
        folder = change.placement.folder(card.parent)
        stem = names.new_stem(card.title, card.id, folder)
        old = card.path or card.folders[0]
        if names.base_name(old) != f"{stem}.md" or any(names.base_name(own) != stem for own in card.folders):
            stem = renamed[card] = change.move(card, card.parent, stem)
        elif card.facts.id == card.id:
            continue
        change.edit(card)
        tidied.append(Tidied(card.id, old, f"{folder}/{stem}.md"))
    for parent in {card.parent for card in renamed if card.parent and card.facts.order is None}:
        _keep_order(change, parent, renamed)
    return tidied


def _keep_order(change: Change, parent: Note, renamed: dict[Note, str]) -> None:
    """Cards with no order key sort by name, so new names would shuffle them."""
    unordered = [child for child in parent.children if child.facts.order is None]
    if unordered != by_name(unordered, lambda card: renamed.get(card, card.stem)):
        writable = [card for card in unordered if not card.facts.conflict and not card.is_removed]
        write_orders(change, dict(zip(writable, keys_at_end(parent, len(writable)), strict=True)))
