"""Saving a playbook."""

from dataclasses import dataclass
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.memory.records import body_of, prose
from burr_md.store.notes import names
from burr_md.store.notes.document import Document
from burr_md.store.store import Store
from burr_md.text.dates import timestamp
from burr_md.text.markdown import fenced
from burr_md.text.wording import one_line, quoted


@dataclass(frozen=True)
class Saved:
    id: str
    path: Path


def resolve(store: Store, error: str, *, cause: str, fix: str, verification: str) -> Saved:
    """Save a fix in the home store, where every project can find it."""
    if not all(text.strip() for text in (error, cause, fix, verification)):
        raise BurrError("A playbook needs an error, a cause, a fix and a verification.", "Give all four.")
    title, folder = one_line(error.strip().splitlines()[-1], 120), "memory/playbooks"
    parts = {
        "Error": fenced(error),
        "Root Cause": prose(cause),
        "Fix": prose(fix),
        "Verification": fenced(verification),
    }
    with store.home.change(f"resolve {quoted(title)}") as change:
        note_id = change.new_id()
        path = f"{folder}/{names.new_stem(title, note_id, folder)}.md"
        values = {"title": title, "id": note_id, "created": timestamp(), "kind": "playbook"}
        change.write(path, Document.new(values, body_of(parts)).to_bytes())
    return Saved(note_id, store.home.root / path)
