"""Opening a card in the user's editor."""

import os
import shlex
import subprocess

from burr_md.cards import outlines
from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.store.store import Store


def chosen_editor(alternative: str) -> str:
    if editor := os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip():
        return editor
    raise BurrError("Neither $VISUAL nor $EDITOR is set.", f"Set one, or {alternative}.")


def open_in(editor: str, store: Store, card: str) -> Found:
    from burr_md.cards.editing import give_file

    found = give_file(store, card)
    path = str(outlines.file_of(found))
    with found.store.writer.editing_by_hand(found.note):
        # As for git, the variable is a shell command, and may have arguments of its own.
        quoted = shlex.quote(path) if os.name == "posix" else f'"{path}"'
        status = subprocess.call(f"{editor} {quoted}", shell=True)
    if status:
        raise BurrError(f"The editor ({editor}) exited with {status}.", "Whatever it saved has been kept.")
    tree = found.store.refresh().tree
    return outlines.locate(found.store, (tree.at(found.note.path or "") or found.note).id)
