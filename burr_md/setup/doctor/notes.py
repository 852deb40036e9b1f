"""Checks on what is inside each file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from burr_md.errors import BurrError, FileSyntaxError
from burr_md.notices import track
from burr_md.redaction import find_secrets
from burr_md.settings import checked, flatten
from burr_md.setup.doctor.finding import BY_FIX, Finding
from burr_md.store.layout import disk
from burr_md.store.layout.config import config_files, read_config
from burr_md.store.layout.formats import require_known_format
from burr_md.store.layout.names import UNMERGED
from burr_md.store.notes.parsing import faults_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store
from burr_md.store.write.change import Change
from burr_md.store.write.removal import other_files
from burr_md.text.encoding import decode


def unreadable_files(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    for path, reason in snapshot.skipped().items():
        yield Finding(
            "skipped", store.file(path), 1, f"Skipped: {reason}.", "Replace it, or move it out of the store."
        )


def unmerged_saves(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    for path in other_files(snapshot.tree):
        if path.endswith(UNMERGED):
            problem = "This was saved while burr was changing the same lines."
            yield Finding(
                "unmerged", store.file(path), 1, problem, "Copy what you need from it, and delete it."
            )


def frontmatter(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    for note in snapshot.tree.where("is_marked"):
        path = store.file(note.key)
        if line := note.facts.conflict:
            remedy = "Keep the side that is right, and delete the marker lines."
            yield Finding("conflict", path, line, "It holds conflict markers.", remedy)
            continue
        for fault in faults_of(snapshot.document(note)):
            remedy, mend = "Correct that line.", None
            if (fault.kind, fault.key) == ("syntax", "title"):
                remedy, mend = f"{BY_FIX} to quote it.", partial(_quote_title, note)
            elif fault.kind == "date":
                remedy = "Write it as year-month-day, such as 2026-03-07."
            yield Finding("frontmatter", path, fault.line, fault.sentence, remedy, mend)


def _quote_title(note: Note, change: Change) -> None:
    change.edit(note).quote("title")


def secrets(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    flag = " --global" if store.is_home else ""
    for note in track("Looking for secrets", snapshot.tree.filed()):
        text = snapshot.text(note)
        line, counted = 1, 0
        for kind, start, _, _ in find_secrets(text):
            line, counted = line + text.count("\n", counted, start), start
            remedy = f"Revoke it, take it out, then run `burr purge {note.id}{flag}`."
            yield Finding("secret", store.file(note.key), line, f"This looks like a {kind}.", remedy)


def settings(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    for source, name in config_files(store.home_root, None if store.is_home else store.root):
        if source == "global" and not store.is_home:
            continue
        path = Path(name)
        rows = decode(disk.read_if_present(path, disk.NOTE_LIMIT) or b"").lower().split("\n")
        try:
            values = flatten(read_config(path))
            if path.parent == store.root:
                require_known_format(store)
        except FileSyntaxError as error:
            yield Finding("settings", path, error.line, f"It is {error.problem}.", error.remedy)
            continue
        except BurrError as error:
            yield Finding("settings", path, 1, error.cause, error.remedy)
            continue
        for name, value in values.items():
            try:
                checked(name, value)
            except BurrError as error:
                at = next((n for n, row in enumerate(rows, 1) if name.rpartition(".")[2].lower() in row), 1)
                yield Finding("settings", path, at, error.cause, error.remedy)
