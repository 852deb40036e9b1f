"""Bringing in a Burrow `cards.json` or a folder of Markdown. Repeating an import duplicates nothing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from burr_md import settings
from burr_md.cards.burrow import BurrowCard, parse_cards
from burr_md.cards.ordering import keys_at_end
from burr_md.errors import BurrError
from burr_md.notices import notify, track
from burr_md.store import disk
from burr_md.store.change import Change, Place
from burr_md.store.config import read_config, write_settings
from burr_md.store.lookup import find_parent
from burr_md.store.notes import names
from burr_md.store.notes.document import Document
from burr_md.store.notes.facts import read_facts
from burr_md.store.snapshot import blob_id
from burr_md.store.store import Store, retrying
from burr_md.store.tree import Note, claimed_id
from burr_md.text.wording import count, listing, quoted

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
    cards = parse_cards(disk.read_file(source), str(source))
    values = _settings_beside(source)
    with store.change() as change:
        imported = _add_burrow_cards(change, cards, find_parent(change.tree, parent))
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
        folder = f"{change.folder(anchor)}/{prefix}".rstrip("/")
        for card in cards:
            existing = change.tree.notes.get(card.id)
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
        change.add(place, Document.new(header, body).to_bytes())
    return Imported(added, skipped)


def _import_markdown(store: Store, source: Path, parent: str | None) -> Imported:
    stamps, loose = disk.list_folder(source) if source.is_dir() else ({source.name: 0}, {})
    if not any(map(names.is_note_name, stamps)):
        raise BurrError(
            f"There is no Markdown file in {source}.", "Give a folder of .md files, or a cards.json."
        )
    for path, reason in loose.items():
        if reason:
            notify(f"Skipped {source.parent / path}: {reason}.")
    # A folder such as `.notes` would be hidden in the store too.
    top = source.name.strip(".~#") or "imported"
    files = {
        top + p[len(source.name) :]: disk.read_file(source.parent / p)
        for p in track("Reading", sorted(stamps))
    }
    with store.change() as change:
        imported = _add_files(change, files, find_parent(change.tree, parent))
        change.summary = f"import {count(imported.added, 'card')} from {quoted(source.name)}"
    return imported


def _add_files(change: Change, files: Mapping[str, bytes], parent: Note) -> Imported:
    """A file is here already if its path is, or its id: a card that was moved since has had its id written in."""
    snapshot, notes = change.snapshot, change.tree.notes
    folder, blobs = change.folder(parent), set(snapshot.files.values())
    added = skipped = 0
    differing = []
    for name, data in files.items():
        path, is_note = f"{folder}/{name}", names.is_note_name(name)
        present = path in snapshot.files
        if is_note and not present:
            facts = read_facts(data)
            same = notes.get(claimed_id(path, facts))
            present = bool(
                same and same.path and (names.is_standard_id(same.id) or same.facts.title == facts.title)
            )
        elif not present:
            present = blob_id(data) in blobs and _folder_has_moved(change, path)
        if not present:
            change.add(Place(parent, name), data)
        elif snapshot.files.get(path, blob_id(data)) != blob_id(data):
            differing.append(name)
        added += is_note and not present
        skipped += is_note and present
    if differing:
        notify(f"These differ from the store's copies, which were kept: {listing(differing)}")
    return Imported(added, skipped)


def _folder_has_moved(change: Change, path: str) -> bool:
    while path := names.folder_of(path):
        card = change.tree.notes.get(names.id_from_path(path))
        if card and path not in card.folders:
            return True
    return False
