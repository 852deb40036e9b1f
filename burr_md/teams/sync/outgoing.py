"""What a push sends: the notes as they are here, less any that seem to hold a secret."""

from collections.abc import Iterator

from burr_md.redaction import find_secrets
from burr_md.store.history.merge.sides import Side
from burr_md.store.layout import disk
from burr_md.store.read.snapshot import Snapshot
from burr_md.text.encoding import decode


def without_secrets(remote: Snapshot, here: Snapshot) -> tuple[Snapshot, list[str]]:
    """The store as the remote is to have it, and the paths of the files with secrets, which stay as they are there.

    The name of a folder repeats its card's title, so what lies in a new folder of such a card is held back too.
    """
    side, known = Side(remote, here), set(remote.files.values())
    new = [path for path in side.changed if path in here.files]
    secret = [path for path in new if here.files[path] not in known and any(_secrets(here.read(path)))]
    cards = (here.tree.at(path) for path in secret if path not in remote.files)
    folders = tuple(f"{folder}/" for card in cards if card for folder in card.folders)
    held = [*secret, *(path for path in new if path.startswith(folders))]
    paths = {path for each in held for path in (each, side.key(each))}
    return here.with_contents({p: remote.read(p) if p in remote.files else None for p in paths}), secret


def _secrets(data: bytes) -> Iterator[object]:
    """In a note, or in an attachment that is text."""
    is_text = len(data) <= disk.NOTE_LIMIT and "\0" not in decode(data[:4096])
    return find_secrets(decode(data)) if is_text else iter(())
