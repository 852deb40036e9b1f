"""Keeping playbooks few and current: merging those that are one, and marking those that another has replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from burr_md.errors import BurrError, InputError, StaleError
from burr_md.finding import Found, prevailing_copies
from burr_md.index.searcher import Searcher, with_searcher
from burr_md.memory.browsing import find_memory
from burr_md.memory.failures.statements import Statement, statements
from burr_md.memory.failures.verdict import likeness
from burr_md.memory.filing import Saved
from burr_md.memory.matching import with_words_of
from burr_md.memory.records import Record, add_to, add_wordings, is_same_fix, read_record, record_of
from burr_md.memory.scope import PARTS
from burr_md.memory.trust import PROOFS, proof_of, succession
from burr_md.notices import notify
from burr_md.store.notes.document import Document
from burr_md.store.notes.schema import OWN_KEYS, TRUST_KEYS
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.text.wording import count, quoted

# These describe one sighting, or would narrow where the kept playbook applies.
_NOT_INHERITED = {*OWN_KEYS, *TRUST_KEYS, *PARTS, "commit", "command", "exit", "confidence"}
_NEIGHBOURS = 3
_CLOSE = 0.5  # two errors that have one fix are suggested only if they are this much alike


@dataclass(frozen=True)
class Suggestion:
    """`action` is `merge` or `supersede`, and `ids` are its arguments, the older playbook first."""

    action: str
    ids: tuple[str, str]
    title: str


@retrying
def merge_playbooks(store: Store, keep: str, *others: str) -> Saved:
    """Fold playbooks or signals into `keep`, which then answers to all their errors. It is one undoable change."""
    if not others:
        raise InputError("There is nothing to merge.", "Name the playbook to keep, and then the others.")
    copies = [
        find_memory(store.both(), keep, "playbook"),
        *(find_memory(store.both(), each) for each in others),
    ]
    kept_id, *ids = dict.fromkeys(each[0].note.id for each in copies)
    if any(each[0].note.id == kept_id for each in copies[1:]):
        raise InputError("A playbook cannot be merged into itself.", "Name the one to keep only once.")
    if odd := next(
        (each[0].note for each in copies if each[0].note.kind not in ("playbook", "signal")), None
    ):
        raise InputError(f"{odd.id} is a {odd.kind}.", "Only playbooks and signals can be merged.")
    holder = _store_with_all(copies)
    with holder.change() as change:
        kept, *going = (_again(change.snapshot, each) for each in (kept_id, *ids))
        document = change.edit(kept)
        for note in going:
            _absorb(document, change.document(note), note.id, note.title)
        for note in change.tree.memory():
            successor = change.snapshot.document(note).get("superseded_by") if note.kind == "playbook" else ""
            if successor in ids and note is kept:
                document.unset("superseded_by")
            elif successor in ids and note not in going:
                change.edit(note).set("superseded_by", kept_id)
        change.remove(going)
        change.summary = f"merge {count(len(going), 'note')} into {quoted(kept.title)}"
    if left := [each[0].note.id for each in copies[1:] if len(each) > 1]:
        notify(f"The other store keeps its copy of {', '.join(left)}. `burr memory forget` removes that.")
    return Saved(kept_id, holder.file(kept.path))


@retrying
def supersede(store: Store, old: str, new: str) -> Saved:
    """Make `old` lead to `new`: whoever meets its error is given the new fix. Only `old` changes."""
    (retired, *_), successors = (find_memory(store.both(), each, "playbook") for each in (old, new))
    successor = successors[0]
    if any(each.note.id == retired.note.id for each in succession(successor, store.refresh_both())):
        raise InputError(
            f"{retired.note.id} would lead to itself.",
            "Name the old playbook first, and then one that replaces it.",
        )
    if not retired.store.is_home and successor.store.is_home:
        raise BurrError(
            f"The team has {retired.note.id}, but only you have {successor.note.id}.",
            f"Share it first: burr share {successor.note.id}",
        )
    with retired.store.change(f"supersede {quoted(retired.note.title)}") as change:
        note = _again(change.snapshot, retired.note.id)
        change.edit(note).set("superseded_by", successor.note.id)
    return Saved(note.id, retired.store.file(note.path))


@retrying
def suggestions(store: Store, limit: int = 20) -> list[Suggestion]:
    """Pairs of playbooks that have one fix for much the same error, or two fixes for the same one. Newest first."""
    sources = store.refresh_both()
    every = [
        Found(*source, note)
        for source in sources
        for note in source[1].tree.memory()
        if note.kind == "playbook"
    ]
    current = {
        found.note: found
        for found in prevailing_copies(every).values()
        if not (found.note.archived or found.snapshot.document(found.note).get("superseded_by"))
    }

    def age(found: Found) -> tuple[str, str]:
        return found.note.facts.created or "", found.note.id

    @cache
    def read(found: Found) -> tuple[Record, Sequence[Statement]]:
        return (record := record_of(found)), statements(record.failure)

    def action(older: Found, newer: Found) -> str:
        (a, known), (b, seen) = read(older), read(newer)
        verdict = likeness(known, seen, f"{a.cause}\n{a.fix}")
        if is_same_fix(a, b):
            return "merge" if verdict.same or verdict.closeness >= _CLOSE else ""
        return "supersede" if verdict.same and likeness(seen, known, f"{b.cause}\n{b.fix}").same else ""

    def pairs(searcher: Searcher) -> list[Suggestion]:
        found = (
            Suggestion(verb, (older.note.id, newer.note.id), older.note.title)
            for newer in sorted(current.values(), key=age, reverse=True)
            for statement in read(newer)[1][:1]
            for near in islice(with_words_of(searcher, statement), _NEIGHBOURS + 1)
            if (older := current.get(near.note))
            and age(older) < age(newer)
            and (verb := action(older, newer))
        )
        return list(islice(found, limit))

    return with_searcher(sources, pairs) if len(current) > 1 else []


def _store_with_all(copies: Sequence[Sequence[Found]]) -> Store:
    for candidate in (found.store for found in copies[0]):
        if all(any(found.store.root == candidate.root for found in each) for each in copies):
            return candidate
    raise BurrError(
        "They are not all in one store, so merging them could not be undone as one change.",
        "Copy the playbooks into one first, with `burr share` or `burr promote`.",
    )


def _again(snapshot: Snapshot, note_id: str) -> Note:
    """The note as it is under the lock."""
    if (note := snapshot.tree.with_id(note_id)) is None:
        raise StaleError(note_id)
    return note


def _absorb(kept: Document, other: Document, other_id: str, title: str) -> None:
    known, record = read_record(kept, ""), read_record(other, title)
    if record.fix and is_same_fix(known, record):
        kept.set("proof", max(proof_of(kept, known), proof_of(other, record), key=list(PROOFS).index))
    elif record.fix:
        kept.set("proof", proof_of(kept, known))
        record = replace(
            record,
            context=f"{record.context}\n\nAnother fix, merged from {other_id}:\n\n{record.fix}".strip(),
        )
    add_to(kept, record, title)
    add_wordings(kept, record)
    for key, value in other.values.items():
        if key not in _NOT_INHERITED and key not in kept.values:
            kept.copy(key, other)
        elif key not in _NOT_INHERITED and isinstance(value, list):
            kept.set(key, list(dict.fromkeys([*kept.texts(key), *other.texts(key)])))
    kept.set("merged", list(dict.fromkeys([*kept.texts("merged"), other_id, *other.texts("merged")])))
