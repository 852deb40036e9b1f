"""Copying a playbook between the home store and a project's. Both copies have one id, and search shows one."""

import os
from pathlib import Path

from burr_md.errors import BurrError, StaleError
from burr_md.finding import Found
from burr_md.memory import usage
from burr_md.memory.browsing import find_memory
from burr_md.memory.filing import Saved, new_path
from burr_md.memory.records import add_to, is_same_fix, read_record, record_of
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.history.merge.files import merge_notes
from burr_md.store.history.merge.lines import side_by_side
from burr_md.store.history.versions import past_texts
from burr_md.store.notes.document import Document
from burr_md.store.store import Store, require_project, retrying
from burr_md.text.wording import quoted


@retrying
def share(store: Store, reference: str) -> Saved:
    """Copy a playbook from the home store into the project, for the team. If it is there, merge the two."""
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
    """A copy that is there already is merged with it. Another playbook with the same title and fix is added to."""
    _require_resolved(source)
    redact, note_id = Redactor(personal=True), source.note.id
    document, title = _redacted(source.snapshot.data(source.note), redact), redact(source.note.title)
    record, merged = read_record(document, title), None
    with target.change(f"{verb} {quoted(title)}") as change:
        playbooks = [Found(target, change.snapshot, n) for n in change.tree.memory() if n.kind == "playbook"]
        twins = (f for f in playbooks if f.note.title == title and is_same_fix(record_of(f), record))
        if copy := next((each for each in playbooks if each.note.id == note_id), None):
            _require_resolved(copy)
            merged = _merged(source, copy, redact)
            change.write(path := copy.note.key, _taking_on(copy, merged))
        elif twin := next(twins, None):
            add_to(change.edit(twin.note), record, title)
            note_id, path = twin.note.id, twin.note.key
        else:
            note_id = change.new_id() if change.tree.with_id(note_id) else note_id
            document.set("title", title)
            document.set("id", note_id)
            change.write(path := new_path("playbook", title, note_id, document.values), document.to_bytes())
    if merged and (data := _taking_on(source, merged)) != source.snapshot.data(source.note):
        with source.store.change(f"{verb} {quoted(title)}") as change:
            if change.snapshot.blob(source.note.key) != source.note.blob:
                raise StaleError(source.note.key)
            change.write(source.note.key, data)
        notify("Your copy and the project's had diverged. Both now have the changes of each.")
    redact.report()
    usage.record(target, verb, id=note_id)
    return Saved(note_id, target.root / path)


def _require_resolved(found: Found) -> None:
    if found.note.facts.conflict:
        raise BurrError(
            f"{found.note.path} holds conflict markers.", "Resolve the conflict in an editor first."
        )


def _merged(source: Found, copy: Found, redact: Redactor) -> bytes:
    """The base is the newest text that both copies have had. Where they disagree, the project's keys win."""
    own, team = (source, copy) if source.store.is_home else (copy, source)
    quiet = Redactor(personal=True)
    team_texts = {_as_shared(team, data, quiet) for data in past_texts(team.store, team.note.key)}
    own_texts = (_as_shared(own, data, quiet) for data in past_texts(own.store, own.note.key))
    base = next((data for data in own_texts if data in team_texts), None)
    ours, theirs = (
        _as_shared(each, each.snapshot.data(each.note), redact if each is source else quiet)
        for each in (team, own)
    )
    merged = merge_notes(base, ours, theirs)
    for clash in merged.clashes:
        if clash.key:
            notify(
                f"Both copies changed {clash.key}. The project's {clash.ours} stands, and yours was {clash.theirs}."
            )
        else:
            notify(
                f"Both copies changed {quoted(clash.ours)}, so it is followed by your version. "
                f"To keep one: burr edit {team.note.id}"
            )
    document, other = Document(merged.ours), Document(merged.theirs)
    stretches = side_by_side(document.lines, other.lines)
    document.lines = [
        line for each in stretches for line in (each.ours + each.theirs if each.is_disputed else each.ours)
    ]
    return document.to_bytes()


def _taking_on(found: Found, merged: bytes) -> bytes:
    """A copy with the merge's changes. What redaction kept from the other store stays in this one."""
    data = found.snapshot.data(found.note)
    return merge_notes(_as_shared(found, data, Redactor(personal=True)), data, merged).theirs


def _as_shared(found: Found, data: bytes, redact: Redactor) -> bytes:
    """One of a playbook's texts, as it would be in the other store."""
    document = _redacted(data, redact)
    if not document.get("title"):
        document.set("title", redact(found.note.title))
    document.set("id", found.note.id)
    return document.to_bytes()


def _redacted(data: bytes, redact: Redactor) -> Document:
    """The note may have been edited by hand since it was saved, or written by another tool."""
    document = Document(data)
    for key, value in list(document.values.items()):
        if isinstance(value, str):
            document.set(key, redact(value))  # by key first, so that a placeholder is quoted as YAML needs
    return Document(redact(document.text).encode())
