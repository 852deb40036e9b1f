"""A note as a document of the index.

A document is known by its content, not its path, so moving or archiving a card costs the index nothing.
"""

import json
import os
import zlib
from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain
from typing import NamedTuple

from burr_md.index.terms import terms, terms_of, tokens
from burr_md.index.vocabulary import entries_for, language_of_entry
from burr_md.store.layout import names
from burr_md.store.notes.opening import open_document
from burr_md.store.notes.schema import NOTHING, OWN_KEYS, SECTIONS, TRUST_KEYS
from burr_md.store.read.properties import aliases_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.text.encoding import well_formed
from burr_md.text.wording import one_line

_NO_FILE = "0" * 40  # in place of a blob id, for a card that is only a folder


def _key(blob: str, kind: str, folded_title: str, path: str) -> str:
    """A note's title may come from its name, and its kind comes from its folder."""
    return f"{blob}{zlib.crc32(f'{kind} {folded_title} {_chosen_name(path)}'.encode()):08x}"


def _chosen_name(path: str) -> str:
    """The file's name, if a person chose it. One that burr made only repeats a title."""
    stem = names.without_extension(names.base_name(path))
    return (
        "" if names.id_in_name(stem) or not path.startswith("cards/") else well_formed(names.plain_name(stem))
    )


def keys_in(snapshot: Snapshot, *, folders: bool = True) -> Set[str]:
    """The documents that the index should hold, folder by folder."""
    query = "SELECT path, blob, kind, title FROM files WHERE claimed_id NOT NULL ORDER BY path"
    rows = ((os.fsdecode(path), *rest) for path, *rest in snapshot.catalog.rows(query))
    converted = snapshot.tree.nesting.converted
    filed = (_key(blob, kind, title, path) for path, blob, kind, title in rows if path not in converted)
    return dict.fromkeys([*filed, *map(key_of, _folder_cards(snapshot) if folders else ())]).keys()


def key_of(note: Note) -> str:
    return _key(note.blob or _NO_FILE, note.kind, names.searchable(note.title), note.key)


def _folder_cards(snapshot: Snapshot) -> list[Note]:
    return [note for note in snapshot.tree.folder_cards if not note.is_removed]


class Holders:
    """The notes that each document stands for now: mostly one, but files may be identical."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._by_blob: dict[str, dict[str, list[Note]]] = {}

    def of(self, key: str) -> list[Note]:
        if (blob := key[:40]) not in self._by_blob:
            self._by_blob[blob], tree = {}, self.snapshot.tree
            self._take(_folder_cards(self.snapshot) if blob == _NO_FILE else tree.where("blob = ?", blob))
        return self._by_blob[blob].get(key, [])

    def expect(self, keys: Sequence[str]) -> None:
        """Look these up in one query, which is quicker than one for each."""
        blobs = json.dumps(list({key[:40] for key in keys} - self._by_blob.keys()))
        self._take(self.snapshot.tree.where("blob IN (SELECT value FROM json_each(?))", blobs))

    def _take(self, notes: list[Note]) -> None:
        for note in notes:
            self._by_blob.setdefault(note.blob or _NO_FILE, {}).setdefault(key_of(note), []).append(note)


class Material(NamedTuple):
    """All that a document is made from, so that another process can make it."""

    key: str
    kind: str
    title: str
    other_names: str
    data: bytes | None  # None for a card that is only a folder


def material_for(key: str, holders: Holders) -> Material:
    note, snapshot = holders.of(key)[0], holders.snapshot
    other_names = " ".join([_chosen_name(note.key), *aliases_of(snapshot.catalog, note.blob)])
    return Material(key, note.kind, note.title, other_names, snapshot.data(note) if note.path else None)


def terms_by_field(material: Material) -> dict[str, Counter[str]]:
    """How often each field has each term. A field that has none is left out."""
    _, kind, note_title, other_names, data = material
    texts = {"title": note_title} if data is None else _texts(kind, note_title, data)
    found = {name: tokens(text) for name, text in texts.items()}
    counts = {name: Counter(chain.from_iterable(map(terms_of, each))) for name, each in found.items()}
    for term in terms(other_names):
        counts["title"].setdefault(term, 1)
    if entries := entries_for([*chain(*found.values()), *tokens(other_names)]):
        counts |= {"stems": Counter(entries), "languages": Counter(set(map(language_of_entry, entries)))}
    return {name: each for name, each in counts.items() if each}


def _texts(kind: str, title: str, data: bytes) -> dict[str, str]:
    document = open_document(data)
    body = document.body
    skipped = OWN_KEYS if kind == "card" else (*OWN_KEYS, *TRUST_KEYS)
    others = [source for name, source in document.sources().items() if name not in skipped]
    others += document.remarks()
    error = ""
    if kind != "card":
        parts = telling_sections(body)
        error = "\n".join(
            [parts.pop("Error", title), parts.pop("Stack", ""), parts.pop("Other Occurrences", "")]
        )
        body = "\n".join(parts.values())
        # A title that only quotes the error would make the error's words outweigh the cause's and the fix's.
        title = "" if one_line(title).rstrip("…") in one_line(error) else title
    return {"title": title, "body": "\n".join([*others, body]), "error": error}


def telling_sections(body: str) -> dict[str, str]:
    """What tells one note of debugging memory from another. All have the same headings, and much the same proof."""
    from burr_md.text.sections import sections, unfenced

    parts = sections(body, SECTIONS).items()
    return {
        name: unfenced(part) for name, part in parts if name != "Verification" and part.strip() not in NOTHING
    }
