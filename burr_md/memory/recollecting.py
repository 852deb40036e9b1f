"""Where `resolve` finds an error that is not pasted: in an open signal, or in the last failure under `burr run`."""

from dataclasses import replace

from burr_md.errors import DiscardError, InputError, UnknownError
from burr_md.finding import Found
from burr_md.memory.failed_runs import FailedRun, FailedRuns
from burr_md.memory.records import Record, record_of
from burr_md.store.layout.names import is_standard_id
from burr_md.store.read.lookup import matches, only
from burr_md.store.store import Store, retrying
from burr_md.text.wording import one_line, quoted

_OPEN = ("signal", "candidate")
_LIST = "See `burr memory list --kind signal`."


@retrying
def signal_named(store: Store, reference: str) -> tuple[Found, Record]:
    """The open signal with this id, id prefix or title, and what it says."""
    every = _named(store, reference)
    if not (signals := [each for each in every if each.note.kind in _OPEN]):
        if every:
            raise InputError(f"{quoted(reference)} is a {every[0].note.kind}, not an open signal.", _LIST)
        raise UnknownError(f"There is no open signal {quoted(reference)}.", _LIST)
    only(reference, list({each.note.id: each.note for each in signals}.values()))
    return signals[0], record_of(signals[0])


@retrying
def signal_in_place_of(store: Store, error: str) -> str | None:
    """The id of the signal that an "error" only names. An id is never an error, even where no signal has it."""
    text = error.strip()
    if not text or "\n" in text or len(text) > 1000:
        return None
    if is_standard_id(text.strip("[]").lower()):
        return text
    signals = [each for each in _named(store, text) if each.note.kind in _OPEN]
    return signals[0].note.id if len(signals) == 1 else None


def last_failure(store: Store, *, needs_pass: bool) -> FailedRun:
    if (run := FailedRuns(store).last()) is None:
        raise DiscardError(
            "empty-error",
            "No command has failed under `burr run` in this project in the last week.",
            "Run it as `burr run -- COMMAND`, or give its output with --error.",
        )
    if needs_pass and not run.proof:
        raise DiscardError(
            "missing-verification",
            f"`{one_line(run.command, 80)}` has not passed since it failed.",
            "Run it again with `burr run`, or give another check with --run or --verify. "
            "To save an earlier command's fix, run that command again.",
        )
    return run


def filled_from(run: FailedRun, record: Record) -> Record:
    """A fix that is put in words keeps the changes as its context."""
    is_told = bool(record.fix.strip())
    context = [
        f"What changed between the failure and the pass:\n\n{run.changes}" if is_told and run.changes else "",
        f"What was done before that, while the failure stayed the same:\n\n{run.earlier}"
        if run.earlier
        else "",
    ]
    if not (is_told or run.changes):
        raise DiscardError(
            "missing-fix",
            "burr saw no command and no changed file that could be the fix.",
            'Add --fix "what put it right".',
        )
    fix = record.fix if is_told else run.changes
    return replace(record, error=run.error, fix=fix, context="\n\n".join(filter(None, context)))


def _named(store: Store, reference: str) -> list[Found]:
    sources = store.refresh_both()
    return [
        Found(*source, note)
        for source in sources
        for note in matches(source[1].tree, reference, cards_only=False)
    ]
