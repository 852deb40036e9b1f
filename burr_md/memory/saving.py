"""Capturing unsolved failures and saving verified fixes: what is let in, and what is taken out of it first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from burr_md.errors import DiscardError, InputError
from burr_md.memory import usage
from burr_md.memory.evidence import VERIFIED, stated_confidence
from burr_md.memory.failures.output import shortened
from burr_md.memory.failures.statements import key_line, title_of
from burr_md.memory.filing import Saved, file_playbook, file_signal
from burr_md.memory.noise import passing_noise
from burr_md.memory.origin import origin
from burr_md.memory.recollecting import filled_from, last_failure, signal_in_place_of, signal_named
from burr_md.memory.records import Record, distinct
from burr_md.memory.subjects import subjects_of
from burr_md.memory.verification import missing_evidence, proof_in
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.store import Store, require_project
from burr_md.text.colour import plain
from burr_md.text.wording import one_line, quoted

OUTPUT_LIMIT = 1024 * 1024
_EXAMPLE = 'Paste the closing lines of a passing check, as in --verify "pytest: 12 passed", or use --run "pytest -q".'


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
                "noise", f"This looks like {noise}, which is temporary.", "To keep it anyway, add --force."
            )
    redact = Redactor(personal=True)
    record = _cleaned(Record(error, stack=stack, why=why, attempts=_each(attempts)), redact)
    command = one_line(redact(command), 500)
    record = replace(record, command=command, exit_code="" if exit_code is None else str(exit_code))
    header = {**origin(store.opened_from, record.failure, command), "command": command, "exit": exit_code}
    heading = redact(title.strip()) or title_of(record.failure)
    redact.report()
    saved = file_signal(store, heading, header, record)
    usage.record(store, "capture", id=saved.id)
    return saved


def resolve(
    store: Store,
    error: str = "",
    *,
    cause: str,
    fix: str = "",
    verification: str = "",
    attempts: Sequence[str] = (),
    title: str = "",
    language: str = "",
    framework: str = "",
    risk: str = "",
    confidence: str | float = "",
    project: bool = False,
    signal: str | None = None,
    last: bool = False,
) -> Saved:
    """Save a verified fix as a playbook, at home or with `project` in the project, and close its signal.

    `signal` names one to close, and gives the error. With `last`, the error, the proof and by default the fix are
    those of the project's last failure under `run`.
    """
    details = {"language": language, "framework": framework, "risk": risk, "confidence": str(confidence)}
    record = Record(error, cause=cause, fix=fix, attempts=_each(attempts), verification=verification)
    return resolve_with(
        store, record, None, title=title, details=details, project=project, signal=signal, last=last
    )


def resolve_with(
    store: Store,
    record: Record,
    check: Callable[[], str] | None,
    *,
    title: str,
    details: Mapping[str, str],
    project: bool,
    command: str = "",
    signal: str | None = None,
    last: bool = False,
) -> Saved:
    """A `check` stands in for the verification: it returns one, or refuses. It runs once the rest is in order."""
    target, folder = require_project(store) if project else store.home, store.opened_from
    if last and record.error.strip():
        raise InputError("--last takes the error from the last failure.", "Leave out --error, or --last.")
    if signal is None and (signal := signal_in_place_of(store, record.error)):
        record = replace(record, error="")
    with usage.logging_discards(store):
        if last:
            run = last_failure(store, needs_pass=not (check or record.verification.strip()))
            record, command, folder = filled_from(run, record), run.command, Path(run.folder)
            check = check or (None if record.verification.strip() else lambda: run.proof)
        if signal is not None:
            found, known = signal_named(store, signal)
            signal, command = found.note.id, command or known.command
            if not record.error.strip():
                record, title = (
                    replace(record, error=known.error, stack=known.stack),
                    title or found.note.title,
                )
        record = _proven(record, title, check)
    redact = Redactor(personal=True)
    subjects = subjects_of(folder, record, saw_changes=last)
    record = _cleaned(record, redact)
    given = {key: one_line(redact(value), 100) for key, value in details.items() if value.strip()}
    header = {
        **origin(folder, record.failure, redact(command), given.pop("language", "")),
        **given,
        "proof": "run" if check else proof_in(record.verification),
        **{
            key: [each for each in entries if Redactor(personal=True)(each) == each]
            for key, entries in subjects.items()
        },
    }
    heading = redact(title.strip()) or title_of(record.error)
    saved = file_playbook(target, heading, header, record, redact, signal or "")
    redact.report()
    if (stated := given.get("confidence")) and stated_confidence(stated) is None:
        notify(
            f"The confidence {quoted(stated)} counts as the usual {VERIFIED}: "
            "it is not low, medium, high or a number from 0 to 1."
        )
    usage.record(store, "resolve", id=saved.id)
    return saved


def _proven(record: Record, title: str, check: Callable[[], str] | None) -> Record:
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
        return replace(record, verification=check())
    if reason := missing_evidence(record.verification):
        raise DiscardError(
            "missing-verification", f"The verification shows no passing check: {reason}.", _EXAMPLE
        )
    return record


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
        return dedent(redact(plain(text))).strip()

    def output(text: str) -> str:
        return shortened(whole := redact(plain(text)), key_line(whole).line)

    return Record(
        error=output(record.error),
        stack=output(record.stack),
        cause=words(record.cause),
        fix=words(record.fix),
        attempts=distinct(map(words, record.attempts)),
        why=words(record.why),
        context=words(record.context),
        verification=shortened(words(record.verification)),
    )
