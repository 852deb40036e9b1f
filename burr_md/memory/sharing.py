"""Copying a playbook between the home store and a project's. Both copies have one id, and search shows one."""

import os
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.memory import usage
from burr_md.memory.browsing import find_memory
from burr_md.memory.filing import Saved, new_path
from burr_md.memory.records import add_to, is_same_fix, read_record, record_of
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.notes.document import Document
from burr_md.store.store import Store, require_project, retrying
from burr_md.text.wording import quoted


@retrying
def share(store: Store, reference: str) -> Saved:
    """Copy a playbook from the home store into the project, for the team."""
    project = require_project(store)
    return _copy(find_memory([store.home], reference, "playbook")[0], project, "share")


@retrying
def promote(store: Store, reference: str | None = None) -> Saved:
    """Copy a playbook of the project (by id or path; by default its newest) into the home store."""
    project = require_project(store)
    snapshot = project.refresh()
    playbooks = {project.root / note.key: note for note in snapshot.tree.memory() if note.kind == "playbook"}
    if reference is None and not playbooks:
        raise BurrError("This project has no playbook.", "Save one here with `burr resolve --project`.")
    if reference is None:
        path = max(playbooks, key=lambda path: (playbooks[path].facts.created or "", path.lstat().st_mtime))
    elif (path := Path(os.path.realpath(store.opened_from / reference))) not in playbooks:
        return _copy(find_memory([project], reference, "playbook")[0], store.home, "promote")
    return _copy(Found(project, snapshot, playbooks[path]), store.home, "promote")


def _copy(source: Found, target: Store, verb: str) -> Saved:
    """A copy that is there already is added to. If its fix differs, the new one stands beside it."""
    if source.note.facts.conflict:
        raise BurrError(
            f"{source.note.path} holds conflict markers.", "Resolve the conflict in an editor first."
        )
    redact = Redactor(personal=True)
    document, title = _redacted(source, redact), redact(source.note.title)
    record = read_record(document, title)
    with target.change(f"{verb} {quoted(title)}") as change:
        namesakes = [
            n
            for n in change.tree.memory()
            if n.kind == "playbook" and (n.id == source.note.id or n.title == title)
        ]
        twins = [n for n in namesakes if is_same_fix(record_of(Found(target, change.snapshot, n)), record)]
        if twins:
            add_to(change.edit(twins[0]), record, title)
            note_id, path = twins[0].id, twins[0].path or ""
        else:
            note_id = change.new_id() if change.tree.with_id(source.note.id) else source.note.id
            document.set("title", title)
            document.set("id", note_id)
            change.write(path := new_path("playbook", title, note_id, document.values), document.to_bytes())
    if not twins and note_id != source.note.id:
        notify(f"The copy {source.note.id} there has another fix, so this one stands beside it.")
    redact.report()
    usage.record(target, verb, id=note_id)
    return Saved(note_id, target.root / path)


def _redacted(source: Found, redact: Redactor) -> Document:
    """The note may have been edited by hand since it was saved, or written by another tool."""
    document = source.snapshot.document(source.note)
    for key, value in list(document.values.items()):
        if isinstance(value, str):
            document.set(key, redact(value))  # by key first, so that a placeholder is quoted as YAML needs
    return Document(redact(document.text).encode())
