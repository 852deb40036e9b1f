"""Capturing unsolved failures and saving verified fixes. Nothing that is known already is overwritten."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from burr_md.errors import BurrError, DiscardError
from burr_md.index.searcher import with_searcher
from burr_md.memory import usage
from burr_md.memory.failures.key_lines import key_line, statements, title_of
from burr_md.memory.failures.output import plain, shortened
from burr_md.memory.matching import Compared, compare_with_memory
from burr_md.memory.noise import passing_noise
from burr_md.memory.origin import origin
from burr_md.memory.records import Record, add_to, body_of, distinct, gist, occurrence
from burr_md.memory.verification import missing_evidence
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.change import Change
from burr_md.store.notes import names
from burr_md.store.notes.document import Document
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store, require_project, retrying
from burr_md.text.dates import timestamp
from burr_md.text.wording import count, one_line, quoted

OUTPUT_LIMIT = 1024 * 1024
_EXAMPLE = 'Paste the closing lines of a passing check, as in --verify "pytest: 12 passed", or use --run "pytest -q".'


@dataclass(frozen=True)
class Saved:
    id: str
    path: Path


def capture(
    store: Store,
    error: str,
    *,
    why: str = "",
    stack: str = "",
    command: str = "",
    exit_code: int | None = None,
    attempts: Sequence[str] = (),
    title: str = "",
    force: bool = False,
) -> Saved:
    """Save an unsolved failure as a signal in the home store, or add to the signal that it already has."""
    with usage.logging_discards(store):
        _check_error(error, [why, stack, command, title, *attempts])
        if not force and (noise := passing_noise(f"{error}\n{stack}")):
            raise DiscardError(
                "noise", f"This looks like {noise}, which passes.", "To keep it anyway, add --force."
            )
    redact = Redactor(personal=True)
    record = _cleaned(Record(error, stack=stack, why=why, attempts=_each(attempts)), redact)
    command = redact(one_line(command, 500))
    record = replace(record, command=command, exit_code="" if exit_code is None else str(exit_code))
    header = {**origin(store.opened_from, record.failure, command), "command": command, "exit": exit_code}
    heading = redact(title.strip()) or title_of(record.failure)
    redact.report()
    known = _known_in_both_stores(store, record)
    saved = _save(store.home, "signal", heading, header, record)
    for found, _, _ in known:
        if found.note.kind == "playbook":
            notify(f"A playbook records this failure already: burr read {found.note.id} --full")
    usage.record(store, "capture", id=saved.id)
    return saved


def resolve(
    store: Store,
    error: str,
    *,
    cause: str,
    fix: str,
    verification: str,
    attempts: Sequence[str] = (),
    title: str = "",
    language: str = "",
    framework: str = "",
    risk: str = "",
    confidence: str = "",
    project: bool = False,
) -> Saved:
    """Save a verified fix as a playbook, at home or with `project` in the project, and close its signal."""
    details = {"language": language, "framework": framework, "risk": risk, "confidence": confidence}
    record = Record(error, cause=cause, fix=fix, attempts=_each(attempts), verification=verification)
    return resolve_with(store, record, None, title=title, details=details, project=project)


def resolve_with(
    store: Store,
    record: Record,
    check: Callable[[], str] | None,
    *,
    title: str,
    details: Mapping[str, str],
    project: bool,
    command: str = "",
) -> Saved:
    """A `check` stands in for the verification: it returns one, or refuses. It runs once the rest is in order."""
    target = require_project(store) if project else store.home
    with usage.logging_discards(store):
        _check_error(record.error, [record.cause, record.fix, record.verification, title, *record.attempts])
        for name, text, example in (
            ("cause", record.cause, "why it happened"),
            ("fix", record.fix, "what put it right"),
        ):
            if not text.strip():
                raise DiscardError(
                    f"missing-{name}", f"The playbook has no {name}.", f'Add --{name} "{example}".'
                )
        if check:
            record = replace(record, verification=check())
        elif reason := missing_evidence(record.verification):
            raise DiscardError(
                "missing-verification", f"The verification shows no passing check: {reason}.", _EXAMPLE
            )
    redact = Redactor(personal=True)
    record = _cleaned(record, redact)
    given = {key: redact(one_line(value, 100)) for key, value in details.items() if value.strip()}
    header = {**origin(store.opened_from, record.error, redact(command), given.pop("language", "")), **given}
    heading = redact(title.strip()) or title_of(record.error)

    # The playbook is written before any signal goes, so that a crash between the two stores loses nothing.
    known = _known_in_both_stores(store, record)
    elsewhere = [
        each
        for each in known
        if _is_answered(each, header["repository"]) and each.found.store.root != target.root
    ]
    saved = _save(target, "playbook", heading, header, _with_signals(record, elsewhere, redact), redact)
    if elsewhere:
        _close(elsewhere, saved)
    redact.report()
    usage.record(store, "resolve", id=saved.id)
    return saved


@retrying
def _known_in_both_stores(store: Store, record: Record) -> list[Compared]:
    return same_failures([(each, each.refresh()) for each in store.both()], record)


def same_failures(
    sources: Sequence[tuple[Store, Snapshot]],
    record: Record,
    kinds: Sequence[str] = ("signal", "playbook", "candidate"),
) -> list[Compared]:
    """The notes whose key line is the same failure as `record`'s, closest first."""
    seen = statements(record.failure)[:1] or [replace(key_line(record.failure), weight=1)]
    if not any(
        path.startswith(("memory/", "candidates/", "archive/"))
        for _, snapshot in sources
        for path in snapshot.files
    ):
        return []
    compared = with_searcher(
        sources,
        lambda searcher: compare_with_memory(searcher, seen, lambda found: found.note.kind in kinds),
    )
    # A message too slight to be confident of is still the same as its exact repeat.
    same = [c for c in compared.values() if c.likeness.same or gist(c.record.failure) == gist(record.failure)]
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
) -> Saved:
    """One change: the new or extended note and, for a playbook, the end of its signals in the same store."""
    with store.change() as change:
        known = same_failures([(store, change.snapshot)], record)
        signals = [each for each in known if _is_answered(each, str(header["repository"]))]
        if redact:
            record = _with_signals(record, signals, redact)
            change.remove(each.found.note for each in signals)
        peers = [each for each in known if each.found.note.kind == kind and not each.found.note.archived]
        twin = next((each.found.note for each in peers if gist(each.record.fix) == gist(record.fix)), None)
        if twin:
            add_to(change.edit(twin), record, title)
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
    change.write(path, Document.new(values, body_of(record)).to_bytes())
    return note_id, path


def _is_answered(known: Compared, repository: str) -> bool:
    """A playbook closes the signals of its failure, and confirms the candidates that its repository gave."""
    kind = known.found.note.kind
    return kind == "signal" or (kind == "candidate" and known.record.repository == repository)


def _closed(signals: Sequence[Compared]) -> str:
    kinds = Counter(each.found.note.kind for each in signals)
    return f"Closed {' and '.join(count(number, kind) for kind, number in kinds.items())}, keeping what was known."


def _with_signals(record: Record, signals: Sequence[Compared], redact: Redactor) -> Record:
    """`record` with what its signals knew. They may have been edited by hand, so they are redacted afresh."""
    for found, signal, _ in signals:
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
            change.remove(filter(None, (change.tree.notes.get(each.found.note.id) for each in signals)))
        notify(_closed(signals))
    except BurrError as error:
        notify(f"The playbook is saved, but its signal stays open: {error.cause}")


def _check_error(error: str, others: Sequence[str]) -> None:
    if any(len(text) > OUTPUT_LIMIT for text in (error, *others)):
        raise DiscardError(
            "too-large", "A saved text may be 1 MB at most.", "Give the end of it: tail -n 300"
        )
    if not plain(error).strip():
        raise DiscardError(
            "empty-error", "The error is empty.", 'Give its text with --error "...", or pipe it to --error -'
        )


def _each(attempts: Sequence[str]) -> tuple[str, ...]:
    return (attempts,) if isinstance(attempts, str) else tuple(attempts)


def _cleaned(record: Record, redact: Redactor) -> Record:
    """Colour goes first, since a code can split a secret; cutting goes last, since it can hide what one is."""

    def words(text: str) -> str:
        return redact(plain(text)).strip()

    def output(text: str) -> str:
        return shortened(whole := redact(plain(text)), key_line(whole).line)

    return Record(
        error=output(record.error),
        stack=output(record.stack),
        cause=words(record.cause),
        fix=words(record.fix),
        attempts=distinct(map(words, record.attempts)),
        why=words(record.why),
        verification=shortened(words(record.verification)),
    )
