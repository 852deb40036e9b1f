"""Reorganising one collection at random, checking its links, and undoing it all."""

import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import burr_md
from benchmarks.links.checker import destinations, files_below, mark_notes
from burr_md.cards.tidy import tidy
from burr_md.changes.log import log

_WORDS = ("Notes", "C# (v2)", "Café", "50% [draft]", "a/b: why?", "Plan", "Überblick", "it's")


class Outcome(NamedTuple):
    notes: int
    working: int  # the links that led somewhere at the start
    broken: list[str]  # those of them that no longer lead there
    changes: int
    is_restored: bool
    found_by_name: int


def trial(source: Path, project: Path, *, in_place: bool, steps: int, seed: int) -> Outcome:
    notes = project / "notes"
    shutil.copytree(source, notes, ignore=shutil.ignore_patterns(".git", ".gitignore"))
    mark_notes(notes)
    subprocess.run(["git", "init", "--quiet", project], check=True)
    before = {place: link for place, link in destinations(notes).items() if link[1]}
    store = burr_md.init_store(project, cards="notes" if in_place else None)
    top = notes if in_place else store.root / "cards"
    original = _contents(notes) | _contents(top)
    if not in_place:
        burr_md.import_cards(store, notes)
    listed = burr_md.list_cards(store)
    found = sum(
        card.path in [hit.path for hit in burr_md.search(store, card.path.stem, limit=1)] for card in listed
    )
    dice = random.Random(seed)
    for step in range(steps):
        tidy(store) if step == steps // 2 else _change_something(store, dice)
    after = destinations(top)
    broken = [
        f"{place[0]}: {typed} is now {after.get(place, ('gone',))[0]}"
        for place, (typed, target) in before.items()
        if after.get(place, ("", None))[1] != target
    ]
    changes = sum(change.kind == "command" for change in log(store, limit=steps + 10))
    for _ in range(changes):
        burr_md.undo(store)
    return Outcome(
        len(listed), len(before), broken, changes, _contents(notes) | _contents(top) == original, found
    )


def _change_something(store: burr_md.Store, dice: random.Random) -> None:
    cards = list(_below(burr_md.read(store, depth=0)))
    parents = [card for card in cards if card.children]
    card = dice.choice(parents if parents and dice.random() < 0.3 else cards)
    if dice.random() < 0.3:
        twin = dice.choice(cards).title
        burr_md.edit(store, card.id, title=dice.choice([twin, f"{card.title} {dice.choice(_WORDS)}"]))
        return
    inside = {card.id, *(each.id for each in _below(card))}
    choices = [each.id for each in dice.choice([parents, cards]) if each.id not in inside]
    burr_md.move(store, card.id, to=dice.choice([*choices, *["root"] * (1 + len(choices) // 10)]))


def _below(card: burr_md.Card) -> Iterator[burr_md.Card]:
    for child in card.children:
        yield child
        yield from _below(child)


def _contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in files_below(folder)}
