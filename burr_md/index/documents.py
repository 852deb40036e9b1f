"""A note as a Whoosh document.

A document is known by its content, not its path, so moving or archiving a card costs the index nothing.
"""

import os
import zlib
from collections import Counter
from collections.abc import Set
from itertools import chain
from typing import Any

from whoosh import columns, fields, formats

from burr_md.index.terms import terms, terms_of, tokens
from burr_md.index.vocabulary import entries_for, language_of_entry
from burr_md.store.layout import names
from burr_md.store.notes.schema import NOTHING, OWN_KEYS, SECTIONS, TRUST_KEYS
from burr_md.store.read.properties import aliases_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.text.encoding import well_formed
from burr_md.text.sections import sections, unfenced
from burr_md.text.wording import one_line

LONGEST = 8192  # terms; a longer field counts as this long

_KEY_BYTES = 48
_NO_FILE = "0" * 40  # in place of a blob id, for a card that is only a folder


class _Counted(formats.Existence):
    """A posting's weight is the term's count, plus the field's length as a fraction of LONGEST.

    Asking Whoosh for each document's length would cost as much as reading the postings.
    """

    def word_values(self, value: list[str], analyzer: object, **_: object) -> Any:
        length = min(len(value), LONGEST - 1) / LONGEST
        return ((term, times, min(times, 1000) + length, b"") for term, times in Counter(value).items())


class _Listed(formats.Existence):
    def word_values(self, value: list[str], analyzer: object, **_: object) -> Any:
        return ((term, 1, 1.0, b"") for term in value)


def schema() -> Any:
    def text() -> Any:
        """Values are lists of ready-made terms, so the field needs no analyzer."""
        return fields.FieldType(_Counted(), None, scorable=True)  # type: ignore[arg-type]

    def listed() -> Any:
        return fields.FieldType(_Listed(), None)  # type: ignore[arg-type]

    key = fields.COLUMN(columns.FixedBytesColumn(_KEY_BYTES))
    return fields.Schema(key=key, title=text(), body=text(), error=text(), stems=listed(), languages=listed())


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
            by_key = self._by_blob[blob] = {}
            tree = self.snapshot.tree
            for note in _folder_cards(self.snapshot) if blob == _NO_FILE else tree.where("blob = ?", blob):
                by_key.setdefault(key_of(note), []).append(note)
        return self._by_blob[blob].get(key, [])


def add_document(writer: Any, key: str, holders: Holders) -> None:
    note = holders.of(key)[0]
    texts = _texts(note, holders.snapshot) if note.path else {"title": note.title}
    other_names = " ".join([_chosen_name(note.key), *aliases_of(holders.snapshot.catalog, note.blob)])
    found = {name: tokens(text) for name, text in texts.items()}
    values = {name: [term for token in each for term in terms_of(token)] for name, each in found.items()}
    title = values["title"]
    values["title"] = [*title, *(term for term in dict.fromkeys(terms(other_names)) if term not in title)]
    values["stems"] = list(entries_for([*chain(*found.values()), *tokens(other_names)]))
    values["languages"] = list(set(map(language_of_entry, values["stems"])))
    writer.add_document(key=key.encode(), **{name: each for name, each in values.items() if each})


def _texts(note: Note, snapshot: Snapshot) -> dict[str, str]:
    document = snapshot.document(note)
    body = document.body
    skipped = OWN_KEYS if note.kind == "card" else (*OWN_KEYS, *TRUST_KEYS)
    others = [source for name, source in document.sources().items() if name not in skipped]
    others += document.remarks()
    title, error = note.title, ""
    if note.kind != "card":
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
    parts = sections(body, SECTIONS).items()
    return {
        name: unfenced(part) for name, part in parts if name != "Verification" and part.strip() not in NOTHING
    }
