"""Bringing in a Burrow `cards.json` or a folder of Markdown. Repeating an import duplicates nothing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from burr_md import settings
from burr_md.cards.burrow import BurrowCard, read_cards
from burr_md.cards.markdown_import import add_markdown, parse_markdown, read_markdown
from burr_md.cards.ordering import keys_at_end
from burr_md.errors import BurrError
from burr_md.finding import find_parent
from burr_md.notices import notify, track
from burr_md.store.history.edits import Place
from burr_md.store.layout import disk, names
from burr_md.store.layout.config import read_config
from burr_md.store.notes.document import new_note
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.store.write.settings import write_settings
from burr_md.text.wording import count, quoted

_AT_OR_BELOW = (
    "SELECT 1 FROM files WHERE path = ?1 OR substr(path, 1, length(?1) + 1) = CAST(?1 || '/' AS BLOB) LIMIT 1"
)
_BURROW_SETTINGS = ("loadMode", "autoThreshold", "indexDepth", "triggerPreset", "triggerWords")


@dataclass(frozen=True)
class Imported:
    """How many cards were added, and how many were left alone because the store has them already."""

    added: int
    skipped: int


@retrying
def import_cards(store: Store, path: str | os.PathLike[str], *, parent: str | None = None) -> Imported:
    """Import a Burrow `cards.json` (or the folder that holds one), a folder of Markdown, or one Markdown file."""
    source = Path(os.path.realpath(os.path.expanduser(path)))
    if not os.fspath(path) or not source.exists():
        raise BurrError(
            f"There is no file or folder {path}.", "Give a Burrow cards.json or a folder of Markdown."
        )
    if source.is_relative_to(store.root):
        raise BurrError(f"{source} is in the store already.", "Any Markdown file under cards/ is a card.")
    if source.name.lstrip(".") == "burrow" and (source / "cards.json").is_file():
        source /= "cards.json"
    try:
        if source.is_dir() or names.is_note_name(source.name):
            return _import_markdown(store, source, parent)
        return _import_burrow(store, source, parent)
    except OSError as error:
        raise disk.failure(error) from error


def _import_burrow(store: Store, source: Path, parent: str | None) -> Imported:
    cards = read_cards(source)
    values = _settings_beside(source)
    with store.change() as change:
        imported = _add_burrow_cards(change, cards, find_parent(store, change.tree, parent))
        if values:
            write_settings(store, change, values)
        change.summary = f"import {count(imported.added, 'card')} from {source.name}"
    return imported


def _settings_beside(source: Path) -> Mapping[str, settings.Value]:
    path = source.with_name(names.CONFIG)
    try:
        config = settings.flatten(read_config(path))
    except BurrError as error:
        notify(f"{error.cause} Its settings were not imported.")
        return {}
    values = settings.valid_values({key: config[key] for key in _BURROW_SETTINGS if key in config}, str(path))
    if values.get("triggerPreset") != "custom":
        values.pop("triggerWords", None)  # Burrow writes out its preset's words, which name Burrow
    return values


def _add_burrow_cards(change: Change, roots: list[BurrowCard], top: Note) -> Imported:
    added = skipped = 0
    # Each item: cards to add, the nearest card above them that exists, the path below it, the inherited flag.
    pending = [(roots, top, "", False)]
    files = []
    for cards, anchor, prefix, inherited in pending:
        keys = iter(keys_at_end(None if prefix else anchor, len(cards)))
        folder = f"{change.placement.folder(anchor)}/{prefix}".rstrip("/")
        for card in cards:
            existing = change.tree.with_id(card.id)
            if existing and existing.kind != "card":
                raise BurrError(
                    f"The id {card.id} belongs to a {existing.kind} here.", "Change it in the file."
                )
            if existing and existing.path:
                skipped += 1
                pending.append((card.children, existing, "", card.archived))
                continue
            added += 1
            stem = names.new_stem(card.title, card.id, folder)
            values = {"title": card.title, "id": card.id, "order": next(keys), "created": card.created}
            flags = {
                "archived": None if card.archived == inherited else card.archived,
                "pinned": card.pinned or None,
            }
            files.append((Place(anchor, f"{prefix}{stem}.md"), {**values, **flags}, card.body))
            if card.children:
                pending.append((card.children, anchor, f"{prefix}{stem}/", card.archived))
    for place, header, body in track("Converting", files):
        change.add(place, new_note(header, body))
    return Imported(added, skipped)


def _import_markdown(store: Store, source: Path, parent: str | None) -> Imported:
    files = read_markdown(source)
    parsed = parse_markdown(files)
    with store.change() as change, change.snapshot.catalog.knowing(parsed):
        if change.snapshot.catalog.rows(_AT_OR_BELOW, os.fsencode(store.roots.path_of(source))):
            raise BurrError(f"{source} is in the store already.", "Any Markdown file there is a card.")
        added = add_markdown(change, source, files, parsed, find_parent(store, change.tree, parent))
        change.commit(f"import {count(added, 'card')} from {quoted(source.name)}")
    return Imported(added, sum(map(names.is_note_name, files)) - added)
