"""Bringing in a Burrow `cards.json` or a folder of Markdown. Repeating an import duplicates nothing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from burr_md import settings
from burr_md.cards.burrow import BurrowCard, read_cards
from burr_md.cards.ordering import keys_at_end
from burr_md.errors import BurrError
from burr_md.finding import find_parent
from burr_md.notices import notify, track
from burr_md.store.history.edits import Place
from burr_md.store.layout import disk, names
from burr_md.store.layout.config import read_config
from burr_md.store.layout.names import blob_id
from burr_md.store.notes.document import Document
from burr_md.store.notes.facts import claimed_id
from burr_md.store.notes.opening import open_document, read_facts
from burr_md.store.read.scan import Scan
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.store.write.settings import write_settings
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
        folder = f"{change.folder(anchor)}/{prefix}".rstrip("/")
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
        change.add(place, Document.new(header, body).to_bytes())
    return Imported(added, skipped)


def _import_markdown(store: Store, source: Path, parent: str | None) -> Imported:
    scan = Scan(source.parent, [source.name] if source.is_dir() else [], [], {}, None)
    paths = [file for path, folder in scan.folders.items() for file in folder.files(path)]
    paths = paths if source.is_dir() else [source.name]
    if not any(map(names.is_note_name, paths)):
        raise BurrError(
            f"There is no Markdown file in {source}.", "Give a folder of .md files, or a cards.json."
        )
    for path, reason in scan.untracked.items():
        if reason:
            notify(f"Skipped {source.parent / path}: {reason}.")
    # A folder such as `.notes` would be hidden in the store too.
    top = source.name.strip(".~#") or "imported"
    limit = disk.ATTACHMENT_LIMIT if source.is_dir() else disk.NOTE_LIMIT
    files = {
        top + p[len(source.name) :]: disk.read_file(source.parent / p, limit)
        for p in track("Reading", sorted(paths))
    }
    with store.change() as change:
        imported = _add_files(change, files, find_parent(store, change.tree, parent))
        change.summary = f"import {count(imported.added, 'card')} from {quoted(source.name)}"
    return imported


def _add_files(change: Change, files: Mapping[str, bytes], parent: Note) -> Imported:
    snapshot, folder = change.snapshot, change.folder(parent)
    earlier = _Earlier(snapshot, parent, folder)
    absent = {name: data for name, data in files.items() if f"{folder}/{name}" not in snapshot.files}
    fresh = [
        name for name, data in absent.items() if names.is_note_name(name) and not earlier.has(name, data)
    ]
    # With no new note, an attachment that the store has has only moved along with its card.
    held = set() if fresh else set(snapshot.files.values())
    attachments = [
        name for name, data in absent.items() if not names.is_note_name(name) and blob_id(data) not in held
    ]
    for name in (*fresh, *attachments):
        change.add(Place(parent, name), files[name])
    if differing := [
        n for n, data in files.items() if n not in absent and snapshot.files[f"{folder}/{n}"] != blob_id(data)
    ]:
        notify(f"These differ from the store's copies, which were kept: {listing(differing)}")
    return Imported(len(fresh), sum(map(names.is_note_name, files)) - len(fresh))


class _Earlier:
    """What earlier imports brought in below a card, and may have been moved or renamed since."""

    def __init__(self, snapshot: Snapshot, parent: Note, folder: str) -> None:
        self._snapshot, self._folder = snapshot, folder
        self._by_title: dict[str, list[Note]] = {}
        for card in parent.descendants():
            self._by_title.setdefault(card.title, []).append(card)
        self._bodies: dict[tuple[str, str], set[str]] = {}

    def has(self, name: str, data: bytes) -> bool:
        facts = read_facts(data)
        if facts.skipped:
            return False
        same_id = self._snapshot.tree.with_id(claimed_id(f"{self._folder}/{name}", facts))
        if same_id and same_id.path and names.is_standard_id(same_id.id):
            return True
        # Another tool's id is no proof, and an id that came from a path changes with the folders above it.
        body, top = open_document(data).body, name.partition("/")[0]
        if same_id and self._snapshot.body(same_id) == body:
            return True
        return body in self._bodies_of(Note("", name, "card", facts).title, "" if top == name else top)

    def _bodies_of(self, title: str, top: str) -> set[str]:
        """Of the cards with this title; given a `top`, only of those below a card of that title."""
        if (title, top) not in self._bodies:
            self._bodies[title, top] = {
                self._snapshot.body(card)
                for card in self._by_title.get(title, ())
                if not top or top in (above.title for above in card.ancestors())
            }
        return self._bodies[title, top]
