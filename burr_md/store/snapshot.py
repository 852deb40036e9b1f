"""A store's files at one moment: on disk now, or after some change in history."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, open_document
from burr_md.store.tree import Note, Tree
from burr_md.text.encoding import detect, line_end_of, readable

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document


def blob_id(data: bytes) -> str:
    """The name that git gives to `data`, so that the catalog, the index and history all speak of content alike."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def digest_after(digest: int, files: Mapping[str, str], blobs: Mapping[str, str | None]) -> int:
    """The digest of `files` once some paths have new blobs. It is an XOR, so only those need hashing."""
    for path, blob in blobs.items():
        for each in (files.get(path), blob):
            digest ^= int(blob_id(f"{each}{path}".encode("utf-8", "surrogateescape")), 16) if each else 0
    return digest


class Snapshot:
    """Paths are relative to the store's root, with `/` between their parts.

    `files` maps each tracked path to its blob id, and `facts` maps the blob ids of notes to what they say.
    `loose` holds what lies among them untracked, each with the reason, if it is worth a notice.
    """

    def __init__(
        self,
        files: Mapping[str, str],
        facts: Mapping[str, Facts],
        read: Callable[[str, str], bytes],
        loose: Mapping[str, str] | None = None,
        digest: int | None = None,
    ) -> None:
        self.files = files
        self.facts = facts
        self.loose = loose or {}
        self._read = read
        self._digest = digest

    @property
    def digest(self) -> int:
        """Equal for two snapshots exactly when they hold the same bytes at the same paths."""
        if self._digest is None:
            self._digest = digest_after(0, {}, self.files)
        return self._digest

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.files, self.facts)

    def paths_holding(self, blob: str) -> list[str]:
        last, others = self._paths_by_blob
        return [*others.get(blob, ()), last[blob]] if blob in last else []

    @cached_property
    def _paths_by_blob(self) -> tuple[dict[str, str], dict[str, list[str]]]:
        """Few files are identical, so nearly all of this is made at once, with no loop."""
        last = dict(zip(self.files.values(), self.files, strict=True))
        others: dict[str, list[str]] = {}
        for path, blob in self.files.items() if len(last) < len(self.files) else ():
            if last[blob] is not path:
                others.setdefault(blob, []).append(path)
        return last, others

    def read_by(self, read: Callable[[str, str], bytes]) -> "Snapshot":
        """The same, with its bytes from another source."""
        same = Snapshot(self.files, self.facts, read, self.loose, self._digest)
        same.tree = self.tree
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
        for path in self.tree.other_files:
            if (facts := self.facts.get(self.files[path])) and facts.skipped and names.is_note_name(path):
                reasons[path] = facts.skipped
        return dict(sorted(reasons.items()))

    def differing(self, other: "Snapshot", among: Iterable[str] | None = None) -> list[str]:
        """The paths that are in only one of two snapshots, or differ between them."""
        if among is None:
            return sorted({path for path, _ in self.files.items() ^ other.files.items()})
        return [path for path in among if self.files.get(path) != other.files.get(path)]
