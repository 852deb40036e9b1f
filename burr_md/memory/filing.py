"""Putting a note in its place in memory: beside its like, or into it. Nothing that is known is overwritten."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.index.searcher import with_searcher
from burr_md.memory.failures.statements import key_line, statements
from burr_md.memory.matching import Compared, compare, compare_with_memory
from burr_md.memory.origin import is_from
from burr_md.memory.records import (
    Record,
    add_to,
    body_of,
    distinct,
    gist,
    is_same_fix,
    occurrence,
    read_record,
)
from burr_md.memory.trust import PROOFS, proof_of
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.layout import names
from burr_md.store.notes.document import Document, new_note
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import OUTSIDE_CARDS
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.text.dates import timestamp
from burr_md.text.wording import count, quoted


@dataclass(frozen=True)
class Saved:
    id: str
    path: Path


def file_signal(store: Store, title: str, header: Mapping[str, object], record: Record) -> Saved:
    known = _known_in_both_stores(store, record)
    saved = _save(store.home, "signal", title, header, record)
    for found, *_ in known:
        if found.note.kind == "playbook":
            notify(f"A playbook records this failure already: burr read {found.note.id} --full")
    return saved


def file_playbook(
    store: Store, title: str, header: Mapping[str, object], record: Record, redact: Redactor, signal: str = ""
) -> Saved:
    """`signal` is the id of one to close whatever its wording.

    The playbook is written before a signal in the other store goes, so that a crash between loses nothing.
    """
    elsewhere = _answered_elsewhere(store, record, header, signal)
    saved = _save(store, "playbook", title, header, _with_signals(record, elsewhere, redact), redact, signal)
    if elsewhere:
        _close(elsewhere, saved)
    return saved


@retrying
def _answered_elsewhere(
    store: Store, record: Record, header: Mapping[str, object], signal: str
) -> list[Compared]:
    sources = [(other, other.refresh()) for other in store.both() if other.root != store.root]
    return _answered(sources, same_failures(sources, record), header, signal)


@retrying
def _known_in_both_stores(store: Store, record: Record) -> list[Compared]:
    return same_failures(store.refresh_both(), record)


def same_failures(
    sources: Sequence[tuple[Store, Snapshot]],
    record: Record,
    kinds: Sequence[str] = ("signal", "playbook", "candidate"),
) -> list[Compared]:
    """The notes whose key line is the same failure as `record`'s, closest first."""
    seen = statements(record.failure)[:1] or [key_line(record.failure)]
    first_in_memory = f"({OUTSIDE_CARDS}) AND claimed_id NOT NULL LIMIT 1"
    if not any(file for _, snapshot in sources for file in snapshot.catalog.files(first_in_memory)):
        return []
    compared = with_searcher(
        sources,
        lambda searcher: compare_with_memory(searcher, seen, lambda found: found.note.kind in kinds),
    )
    # A message too slight to be confident of is still the same as its exact repeat.
    same = [c for c in compared.values() if c.likeness.same or gist(c.wording) == gist(record.failure)]
    return sorted(same, key=lambda each: -each.likeness.closeness)


def new_path(kind: str, title: str, note_id: str, header: Mapping[str, object]) -> str:
    shelf = names.slug(str(header.get("language") or header.get("tool") or "")) or "general"
    folder = f"{next(top for top, held in names.FOLDERS.items() if held == kind)}/{shelf}"
    return f"{folder}/{names.new_stem(title, note_id, folder)}.md"


@retrying
def _save(
    store: Store,
    kind: str,
    title: str,
    header: Mapping[str, object],
    record: Record,
    redact: Redactor | None = None,
    signal: str = "",
) -> Saved:
    """One change: the new or extended note and, for a playbook, the end of its signals in the same store."""
    with store.change() as change:
        known = same_failures(sources := [(store, change.snapshot)], record)
        signals = _answered(sources, known, header, signal)
        if redact:
            record = _with_signals(record, signals, redact)
            change.remove(each.found.note for each in signals)
        peers = [each for each in known if each.found.note.kind == kind and not each.found.note.archived]
        twin = next((each.found.note for each in peers if is_same_fix(each.record, record)), None)
        if twin:
            _confirm(document := change.edit(twin), header)
            add_to(document, record, title)
            note_id, path, title = twin.id, twin.path or "", twin.title
        else:
            note_id, path = _add(change, kind, title, header, record)
        change.commit(
            f"{'capture' if kind == 'signal' else 'resolve'} {quoted(title)}{' again' if twin else ''}"
        )
    if twin:
        notify(f"Merged into the {kind} {note_id}, which has the same {'fix' if record.fix else 'failure'}.")
    elif peers:
        notify(f"It stands beside {peers[0].found.note.id}, which has another fix for the same failure.")
    if redact and signals:
        notify(_closed(signals))
    return Saved(note_id, store.root / path)


def _add(
    change: Change, kind: str, title: str, header: Mapping[str, object], record: Record
) -> tuple[str, str]:
    note_id = change.new_id()
    path = new_path(kind, title, note_id, header)
    values = {"title": title, "id": note_id, "created": timestamp(), "kind": kind, **header}
    change.write(path, new_note(values, body_of(record)))
    return note_id, path


def _answered(
    sources: Sequence[tuple[Store, Snapshot]],
    known: Sequence[Compared],
    header: Mapping[str, object],
    signal: str,
) -> list[Compared]:
    """A playbook closes the signals of its failure, and confirms the candidates that its repository gave."""
    named = [
        Found(*source, note) for source in sources if signal and (note := source[1].tree.with_id(signal))
    ]
    alike = (
        each
        for each in known
        if each.found.note.kind == "signal"
        or (each.found.note.kind == "candidate" and each.record.repository == header["repository"])
    )
    return list(
        {each.found.note: each for each in (*(compare(found, []) for found in named), *alike)}.values()
    )


def _confirm(document: Document, header: Mapping[str, object]) -> None:
    """The same fix has passed its check again, so it holds for its repository as that is now."""
    for key in ("risk", "confidence"):
        if key in header and key not in document.values:
            document.set(key, header[key])
    if "proof" in header:
        proofs = proof_of(document, read_record(document, "")), str(header["proof"])
        document.set("proof", max(proofs, key=list(PROOFS).index))
        for key in ("files", "dependencies") if is_from(document, str(header["repository"])) else ():
            if header.get(key):
                document.set(key, header[key])
            else:
                document.unset(key)


def _closed(signals: Sequence[Compared]) -> str:
    kinds = Counter(each.found.note.kind for each in signals)
    return f"Closed {' and '.join(count(number, kind) for kind, number in kinds.items())}, keeping what was known."


def _with_signals(record: Record, signals: Sequence[Compared], redact: Redactor) -> Record:
    """`record` with what its signals knew. They may have been edited by hand, so they are redacted afresh."""
    for found, signal, *_ in signals:
        observed = signal.fix and f"Before the check passed, burr saw:\n\n{signal.fix}"
        seen = occurrence(signal, found.note.title, body_of(record))
        record = replace(
            record,
            attempts=distinct([*map(redact, signal.attempts), *record.attempts]),
            why="\n\n".join(distinct([record.why, redact(signal.why)])),
            context="\n\n".join(distinct([record.context, redact(signal.context), redact(observed)])),
            occurrences="\n\n".join(filter(None, [record.occurrences, redact(seen)])),
        )
    return record


def _close(signals: Sequence[Compared], playbook: Saved) -> None:
    try:
        with signals[0].found.store.change(
            f"close {count(len(signals), 'note')}, resolved by {playbook.id}"
        ) as change:
            change.remove(filter(None, (change.tree.with_id(each.found.note.id) for each in signals)))
        notify(_closed(signals))
    except BurrError as error:
        notify(f"The playbook is saved, but its signal stays open: {error.cause}")
