"""A store's files at one moment: on disk now, or after some change in history."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from burr_md.store.files import Files
from burr_md.store.folder import File
from burr_md.store.notes.facts import open_document
from burr_md.store.shape import Shape, keeps_shape, shape_of
from burr_md.store.tree import Note, Tree
from burr_md.text.encoding import detect, line_end_of, readable

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document


def blob_id(data: bytes) -> str:
    """The name that git gives to `data`, so that the catalog, the index and history all speak of content alike."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _digest(blobs: Iterable[tuple[str, str | None]]) -> int:
    """An XOR over the paths, so that a change needs only its own hashed."""
    digest = 0
    for path, blob in blobs:
        digest ^= int(blob_id(f"{blob}{path}".encode("utf-8", "surrogateescape")), 16) if blob else 0
    return digest


class Snapshot:
    """Paths are relative to the store's root, with `/` between their parts.

    `loose` holds what lies among the `files` untracked, each with the reason, if it is worth a notice.
    """

    def __init__(
        self, files: Files, digest: int, read: Callable[[str, str], bytes], shape: Shape | None = None
    ) -> None:
        self.files = files
        # Equal for two snapshots exactly when they hold the same bytes at the same paths.
        self.digest = digest
        self.loose: Mapping[str, str] = {}
        self._read = read
        self._shape = shape

    @cached_property
    def tree(self) -> Tree:
        self._shape = self._shape or shape_of(self.files)
        return Tree(self.files, self._shape)

    def after(self, files: Mapping[str, File | None], read: Callable[[str, str], bytes]) -> "Snapshot":
        """The store with some files added, replaced or, by None, removed."""
        old = _digest((path, self.files.get(path)) for path in files)
        new = _digest((path, file.blob if file else None) for path, file in files.items())
        same = all(keeps_shape(self.files.at(path), file) for path, file in files.items())
        return Snapshot(
            self.files.changed(files), self.digest ^ old ^ new, read, self._shape if same else None
        )

    def read_by(self, read: Callable[[str, str], bytes]) -> "Snapshot":
        """The same, with its bytes from another source."""
        same = Snapshot(self.files, self.digest, read, self.tree.shape)
        same.tree, same.loose = self.tree, self.loose
        return same

    def read(self, path: str) -> bytes:
        return self._read(path, self.files[path])

    def blob(self, note: Note) -> str | None:
        return self.files[note.path] if note.path else None

    def document(self, note: Note) -> "Document":
        return open_document(self.read(note.path) if note.path else b"")

    def text(self, note: Note) -> str:
        return self._from(note, 0)

    def body(self, note: Note) -> str:
        return self._from(note, note.facts.body_at).removesuffix("\n")

    def _from(self, note: Note, start: int) -> str:
        text = detect(self.read(note.path))[0] if note.path else ""
        return readable(text[start:], line_end_of(text))

    def skipped(self) -> dict[str, str]:
        """What a user might take for a note or attachment but burr does not read, with the reason."""
        reasons = {path: reason for path, reason in self.loose.items() if reason}
        for path in self.files.marked("skipped"):
            reasons[path] = self.files.facts_at(path).skipped
        return dict(sorted(reasons.items()))

    def differing(self, other: "Snapshot", among: Iterable[str] | None = None) -> list[str]:
        """The paths that are in only one of two snapshots, or differ between them."""
        if among is None:
            return self.files.differing(other.files)
        return [path for path in among if self.files.get(path) != other.files.get(path)]
