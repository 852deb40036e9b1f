"""A store's files at one moment: on disk now, or after some change in history."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from burr_md.store.notes import names
from burr_md.store.notes.facts import Facts, open_document
from burr_md.store.tree import Note, Tree, note_files
from burr_md.text.encoding import decode

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document


def blob_id(data: bytes) -> str:
    """The name that git gives to `data`, so that the catalog, the index and history all speak of content alike."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def digest_of(files: Mapping[str, str]) -> str:
    listing = "\0".join(sorted(map("\0".join, files.items())))
    return blob_id(listing.encode("utf-8", "surrogateescape"))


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
        digest: str = "",
    ) -> None:
        self.files = files
        self.facts = facts
        self.loose = loose or {}
        self._read = read
        self._digest = digest

    @property
    def digest(self) -> str:
        """Equal for two snapshots exactly when they hold the same bytes at the same paths."""
        self._digest = self._digest or digest_of(self.files)
        return self._digest

    @cached_property
    def tree(self) -> Tree:
        return Tree(note_files(self.files, self.facts), self.files)

    def read(self, path: str) -> bytes:
        return self._read(path, self.files[path])

    def blob(self, note: Note) -> str | None:
        return self.files[note.path] if note.path else None

    def document(self, note: Note) -> "Document":
        return open_document(self.read(note.path) if note.path else b"")

    def text(self, note: Note) -> str:
        return decode(self.read(note.path)) if note.path else ""

    def body(self, note: Note) -> str:
        return self.document(note).body if note.path else ""

    def skipped(self) -> dict[str, str]:
        """What a user might take for a note or attachment but burr does not read, with the reason."""
        reasons = {path: reason for path, reason in self.loose.items() if reason}
        if unreadable := {blob: facts.skipped for blob, facts in self.facts.items() if facts.skipped}:
            for path, blob in self.files.items():
                if blob in unreadable and names.is_note_name(path):
                    reasons[path] = unreadable[blob]
        return dict(sorted(reasons.items()))

    def differing(self, other: "Snapshot") -> list[str]:
        """The paths that are in only one of two snapshots, or differ between them."""
        return sorted({path for path, _ in self.files.items() ^ other.files.items()})
