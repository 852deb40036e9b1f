"""What a push sends: the notes as they are here, less the text of any that seem to hold a secret."""

from burr_md.errors import BurrError
from burr_md.redaction import find_secrets
from burr_md.store.history.merge.sides import Side
from burr_md.store.layout import disk
from burr_md.store.layout.names import base_name
from burr_md.store.notes.document import new_note
from burr_md.store.read.snapshot import Snapshot
from burr_md.text.encoding import decode


def without_secrets(remote: Snapshot, here: Snapshot) -> tuple[Snapshot, list[str]]:
    """The store as the remote is to have it, and the paths of the files whose text is held back."""
    side, known = Side(remote, here), set(remote.files.values())
    new = (path for path in side.changed if path in here.files and here.files[path] not in known)
    secret = [path for path in new if _has_a_secret(here.read(path))]
    return here.with_contents({path: _stand_in(side, path) for path in secret}), secret


def _stand_in(side: Side, path: str) -> bytes | None:
    """The tree keeps its shape: the remote's own text moves with its note, and a new parent goes as a bare title."""
    remote, note, earlier = side.base, side.snapshot.tree.at(path), side.key(path)
    is_there = earlier in remote.files
    if not is_there and not (note and note.children):
        return None
    if note and any(find_secrets(note.title)) and base_name(earlier) != base_name(path):
        raise BurrError(
            f"The title of the card {note.id} seems to hold a secret, which the names of files would repeat.",
            f"Run `burr edit {note.id} --global --title TITLE` and `burr tidy --global`, and sync again.",
        )
    if is_there or not note:
        return remote.read(earlier)
    document = side.snapshot.document(note)
    return new_note({key: document.get(key) for key in ("title", "id", "order", "created")}, "")


def _has_a_secret(data: bytes) -> bool:
    """In a note, or in an attachment that is text."""
    return (
        len(data) <= disk.NOTE_LIMIT and "\0" not in decode(data[:4096]) and any(find_secrets(decode(data)))
    )
