"""A note as a Whoosh document.

A document is known by its content, not its path, so moving or archiving a card costs the index nothing.
"""

import os
import zlib
from collections import Counter
from collections.abc import Set
from typing import Any

from whoosh import columns, fields, formats

from burr_md.index.terms import terms
from burr_md.store.notes.layout import NOTHING, OWN_KEYS, SECTIONS
from burr_md.store.snapshot import Snapshot
from burr_md.store.tree import Note
from burr_md.text.sections import sections, unfenced
from burr_md.text.wording import one_line

LONGEST = 8192  # terms; a longer field counts as this long

_KEY_BYTES = 48
_TITLED_CARD = "00000000"


class _Counted(formats.Existence):
    """A posting's weight is the term's count, plus the field's length as a fraction of LONGEST.

    Asking Whoosh for each document's length would cost as much as reading the postings.
    """

    def word_values(self, value: list[str], analyzer: object, **_: object) -> Any:
        length = min(len(value), LONGEST - 1) / LONGEST
        return ((term, times, min(times, 1000) + length, b"") for term, times in Counter(value).items())


class _KeyColumn(columns.FixedBytesColumn):
    def __init__(self) -> None:
        super().__init__(_KEY_BYTES)  # type: ignore[no-untyped-call]

    class Reader(columns.FixedBytesColumn.Reader):
        def load(self) -> list[str]:
            """Whoosh's own would read them one by one."""
            text = bytes(self._dbfile.get(self._basepos, self._count * _KEY_BYTES)).decode()
            return [text[start : start + _KEY_BYTES] for start in range(0, len(text), _KEY_BYTES)]


def schema() -> Any:
    def text() -> Any:
        """Values are lists of ready-made terms, so the field needs no analyzer."""
        return fields.FieldType(_Counted(), None, scorable=True)  # type: ignore[arg-type]

    return fields.Schema(key=fields.COLUMN(_KeyColumn()), title=text(), body=text(), error=text())


def key_of(blob: str, note: Note) -> str:
    """A note's title may come from its name, and its kind comes from its folder."""
    if note.kind == "card" and note.facts.title:
        return blob + _TITLED_CARD
    return f"{blob}{zlib.crc32(os.fsencode(note.kind + ('' if note.facts.title else note.title))):08x}"


def keys_in(snapshot: Snapshot) -> Set[str]:
    """The documents that the index should hold, folder by folder. Titled cards need not be looked at."""
    tree, files = snapshot.tree, snapshot.files
    unusual = {note.key: note for note in (*tree.memory(), *tree.marked("untitled"))}
    others = Counter(files[path] for path in {*unusual, *tree.other_files})
    every = Counter(files.by_blob.values)
    cards = [blob + _TITLED_CARD for blob, times in every.items() if times > others.get(blob, 0)]
    return dict.fromkeys([*cards, *(key_of(files[path], note) for path, note in unusual.items())]).keys()


class Holders:
    """The notes that each document stands for now: mostly one, but files may be identical."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._by_blob: dict[str, dict[str, list[Note]]] = {}

    def of(self, key: str) -> list[Note]:
        if (blob := key[:40]) not in self._by_blob:
            by_key = self._by_blob[blob] = {}
            for note in filter(
                None, map(self.snapshot.tree.by_path.get, self.snapshot.files.by_blob.paths(blob))
            ):
                by_key.setdefault(key_of(blob, note), []).append(note)
        return self._by_blob[blob].get(key, [])


def add_document(writer: Any, key: str, holders: Holders) -> None:
    note = holders.of(key)[0]
    document = holders.snapshot.document(note)
    body = document.body
    others = [entry.source for name, entry in document.entries().items() if name not in OWN_KEYS]
    others += document.remarks()
    title, error = note.title, ""
    if note.kind != "card":
        # Without the headings, or the word "error" would find every playbook.
        parts = {
            name: unfenced(part)
            for name, part in sections(body, SECTIONS).items()
            if part.strip() not in NOTHING
        }
        error = "\n".join([parts.pop("Error", title), parts.pop("Stack", "")])
        body = "\n".join(parts.values())
        # A title that only quotes the error would make the error's words outweigh the cause's and the fix's.
        title = "" if one_line(title).rstrip("…") in one_line(error) else title
    texts = {"title": title, "body": "\n".join([*others, body]), "error": error}
    writer.add_document(
        key=key.encode(), **{name: found for name, text in texts.items() if (found := terms(text))}
    )
