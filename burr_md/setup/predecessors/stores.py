"""Finding what the two tools stored, and bringing it in."""

import os
from pathlib import Path

from burr_md.cards.burrow import read_cards
from burr_md.errors import BurrError
from burr_md.memory.legacy import unconverted
from burr_md.runtime.upkeep import Converted, import_burr_memory
from burr_md.store.history.git import ask_checkout
from burr_md.store.layout import disk, names
from burr_md.store.store import Store

_BURROW = (".burrow/cards.json", ".planning/burrow/cards.json")
_PRIVATE = ("usage.jsonl", "instructions.md", "skills")


def burrow_files(top: Path) -> list[Path]:
    """A clone's link could lead to anyone's cards."""
    return [top / name for name in _BURROW if (top / name).is_file() and (top / name).resolve() == top / name]


def is_imported(store: Store, path: Path) -> bool:
    """A second import would bring back the cards that have been removed since the first."""
    try:
        cards = read_cards(path)
    except (BurrError, OSError):
        return False
    for card in cards:
        cards += card.children
    if not cards or not store.root.is_dir():
        return not cards
    tree = store.refresh(quiet=True).tree
    if any(tree.with_id(card.id) for card in cards):
        return True
    with store.history() as history:
        return any(cards[0].id in entry.ids for entry in history.entries())


def private_leftovers(store: Store) -> list[str]:
    """What burr-memory left in a project's store, and nobody has committed. Its notes state no id."""
    if not store.root.is_dir():
        return []
    snapshot = store.refresh(quiet=True)
    found = [name for name in _PRIVATE if os.path.lexists(store.root / name)]
    notes = [
        file.path
        for file in snapshot.catalog.files("1")
        if not file.facts.id and names.kind_of(file.path) not in (None, "card")
    ]
    if not found and not any(
        b"\nsignature:" in snapshot.read(path) or path.endswith(".json") for path in notes
    ):
        return []
    tracked = ask_checkout(store.root, "ls-files", "-z").split("\0")
    committed = {*tracked, *(path.partition("/")[0] for path in tracked)}
    return [path for path in (*found, *notes) if path not in committed]


def has_burr_memory(store: Store) -> bool:
    return bool(private_leftovers(store) or unconverted(store))


def take_over_memory(store: Store) -> Converted:
    """Convert it all into the home store. The project's private originals then move to where git does not look."""
    leftovers = private_leftovers(store)
    converted = import_burr_memory(store)
    snapshot = store.refresh(quiet=True)
    done = store.home.refresh(quiet=True).catalog.replaced()
    # Agents wrote some of its notes by hand. Those go home as they are.
    handmade = [p for p in leftovers if (note := snapshot.tree.at(p)) and note.stem not in done]
    if handmade:
        with store.home.change("bring in burr-memory's hand-written notes") as change:
            for path in handmade:
                free = (
                    path
                    if path not in change.snapshot.files
                    else f"{names.without_extension(path)}-{names.new_id()}.md"
                )
                change.write(free, snapshot.read(path))
    for path in leftovers:
        target = store.local / "burr-memory" / path
        while os.path.lexists(target):
            target = target.with_name(f"{target.name}.again")
        if target.parent.resolve() != target.parent:
            raise BurrError(
                f"{target.parent} is reached by a link.", "Remove the link, and run `burr init` again."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        if path in snapshot.files:
            disk.replace_file(target, snapshot.read(path))
        else:
            os.rename(store.root / path, target)
    with store.change("move burr-memory's notes out of the project") as change:
        change.kind = "start"  # so that `undo` does not put them where git would see them
        for path in change.snapshot.files.keys() & leftovers:
            change.delete(path)
    return converted
