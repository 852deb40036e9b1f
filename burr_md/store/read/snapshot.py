"""A store's files at one moment: on disk now, after a planned change, or after some change in history."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from burr_md.store.layout.names import blob_id
from burr_md.store.layout.roots import Roots
from burr_md.store.notes.opening import open_document
from burr_md.store.read.catalog import Catalog, Source
from burr_md.store.read.tree import Note, Tree
from burr_md.text.encoding import detect, line_end_of, readable

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document


class Snapshot:
    """Paths are relative to the store's root, with `/` between their parts."""

    def __init__(self, catalog: Catalog, roots: Roots, source: Source) -> None:
        self.catalog, self.roots, self.source, self.digest = catalog, roots, source, catalog.digest
        self.untracked: Mapping[str, str] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        """Each path's blob id. This loads a row for every file, which plain reading and searching avoid."""
        return {os.fsdecode(path): blob for path, blob in self.catalog.rows("SELECT path, blob FROM files")}

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.catalog)

    def after(self, blobs: Iterable[tuple[str, str | None]], source: Source) -> "Snapshot":
        """The store with some paths given a new blob id or, by None, removed."""
        return Snapshot(self.catalog.changed(blobs, source), self.roots, source)

    def with_files(self, blobs: Mapping[str, str | None], source: Source) -> "Snapshot":
        """As `after`, for those who go on to compare `files`. Paths that stay as they are may be among `blobs`."""
        differing = {path: blob for path, blob in blobs.items() if self.files.get(path) != blob}
        other = self.after(differing.items(), source) if differing else self.read_by(source)
        other.files = self.files | {path: blob for path, blob in differing.items() if blob}
        for path in (path for path, blob in differing.items() if not blob):
            del other.files[path]
        return other

    def with_contents(self, contents: Mapping[str, bytes | None]) -> "Snapshot":
        """The store with some paths given new bytes or, by None, removed."""
        blobs = {path: None if data is None else blob_id(data) for path, data in contents.items()}
        held, source = {blobs[path]: data for path, data in contents.items() if data is not None}, self.source
        return self.with_files(blobs, lambda path, blob: held[blob] if blob in held else source(path, blob))

    def read_by(self, source: Source) -> "Snapshot":
        same = Snapshot(self.catalog, self.roots, source)
        same.tree, same.untracked = self.tree, self.untracked
        return same

    def blob(self, path: str) -> str | None:
        """As `files.get`, without loading them all."""
        return file.blob if (file := self.catalog.file(path)) else None

    def read(self, path: str) -> bytes:
        return self.source(path, self.blob(path) or "")

    def data(self, note: Note) -> bytes:
        return self.source(note.path, note.blob) if note.path else b""

    def document(self, note: Note) -> "Document":
        return open_document(self.data(note))

    def text(self, note: Note, start: int = 0) -> str:
        text = detect(self.data(note))[0]
        return readable(text[start:], line_end_of(text))

    def body(self, note: Note) -> str:
        return self.text(note, note.facts.body_at).removesuffix("\n")

    def skipped(self) -> dict[str, str]:
        """What a user might take for a note or attachment but burr does not read, with the reason."""
        unread = {file.path: file.facts.skipped for file in self.catalog.files("is_marked")}
        return {path: reason for path, reason in sorted({**self.untracked, **unread}.items()) if reason}
