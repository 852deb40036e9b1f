"""The one transaction: lock, refresh, record outside edits, check, write by atomic rename, commit."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from burr_md.errors import BurrError, StaleError
from burr_md.notices import notify
from burr_md.store import disk
from burr_md.store.auto_commit import auto_commit
from burr_md.store.change import Change
from burr_md.store.config import require_known_format
from burr_md.store.displaced import Save, find_saves
from burr_md.store.git import GitError, has_git, require_git
from burr_md.store.glance import Glance, drop_ahead, glance
from burr_md.store.history.describe import describe, ids_of, touched_notes
from burr_md.store.history.entry import Applied, Entry
from burr_md.store.history.recorder import Recorder
from burr_md.store.history.repository import History
from burr_md.store.journal import Journal
from burr_md.store.location import find_checkout
from burr_md.store.lock import PATIENCE, BusyError, locked
from burr_md.store.notes import names
from burr_md.store.notes.facts import too_large
from burr_md.store.plan import Plan
from burr_md.store.saves import plan_to_keep
from burr_md.store.snapshot import Snapshot
from burr_md.store.store import Store
from burr_md.store.tree import Note
from burr_md.text.encoding import decode
from burr_md.text.wording import quoted

_ROUNDS = 20


class Held(NamedTuple):
    """A locked store, recovered and recorded. There is no recorder where history cannot be written."""

    snapshot: Snapshot
    recorder: Recorder | None


@contextmanager
def holding(
    store: Store, wait: float = PATIENCE, claim: tuple[Entry, str] | None = None, seen: Glance | None = None
) -> Iterator[Held]:
    """With a `claim`, what was done to that one path is recorded as that entry, not as an outside edit."""
    if store.is_home:
        store.root.mkdir(0o700, parents=True, exist_ok=True)
    elif not store.root.is_dir():
        raise BurrError(f"The store {store.root} is gone.", "Run `burr init`.")
    store.make_private_folder(store.local)
    with ExitStack() as locks:
        lock = locks.enter_context(locked(store.local / "lock", wait, partial(drop_ahead, store)))
        has_history = store.state is not None and has_git() and _can_write_state(store)
        if has_history and store.state and not store.is_home:
            # `git clean` can delete the first lock from under its holder, but not this one.
            locks.enter_context(locked(store.state / "lock", wait, partial(drop_ahead, store)))
        journal = Journal(store.root, store.local)
        interrupted = journal.recover()
        snapshot = store.catalog.look(glance(store, seen).listing)
        recorder = None
        if has_history and store.state:
            recorder = Recorder(History(store.state / "history", lock), store.root, store.branch())
            if interrupted:
                recorder.record_interrupted(interrupted, snapshot)
            if claim:
                recorder.record_claimed(*claim, snapshot)
        journal.clear()
        if recorder:
            recorder.catch_up(snapshot, store.catalog.previous)
        yield Held(_keep_saves(store, recorder) or snapshot, recorder)


def _keep_saves(store: Store, recorder: Recorder | None) -> Snapshot | None:
    """Put back what editors saved into displaced files. Doing so displaces files too, hence the rounds."""
    now, taken = None, set()
    for _ in range(_ROUNDS):
        # An editor that holds a file open may go on writing for ever. The next command takes what follows.
        saves = [save for save in find_saves(store.local) if save.file not in taken]
        if not saves or os.path.lexists(store.local / "pending"):
            return now
        with suppress(StaleError):
            now = _put_back(store, recorder, saves)
            taken |= {save.file for save in saves}
    notify(f"An editor keeps saving {store.root / saves[0].origin.path}. The next command merges the rest.")
    return now


def _put_back(store: Store, recorder: Recorder | None, saves: list[Save]) -> Snapshot:
    """History comes last, so that the editor has little time to save again between the look and the write."""
    now, journal = store.catalog.look(glance(store).listing), Journal(store.root, store.local)
    plan, notices = plan_to_keep(saves, now, store.root)
    if plan:
        now = store.catalog.foresee(plan.blobs, plan.contents, plan.moves)
        journal.apply(
            plan, Entry(describe(plan.before, now, sorted(plan.blobs))[0], "outside", store.branch())
        )
        store.catalog.accept(now, plan.blobs)
    for notice in notices:
        notify(notice)
    if recorder:
        recorder.catch_up(now)
    journal.clear()
    for save in saves:
        save.mark_taken()
    return now


def tidy_up(store: Store, seen: Glance | None = None) -> Snapshot | None:
    """A reader's housekeeping. It never waits for a writer, and its failure never fails the reader."""
    has_work = any(os.path.lexists(store.local / name) for name in ("pending", "displaced"))
    if not has_work and not _can_write_state(store):
        return None
    try:
        with holding(store, wait=0, seen=seen) as held:
            return held.snapshot
    except GitError as error:
        store.say_once(f"History will catch up later: {error.cause}")
    except (BurrError, OSError):
        pass
    return None


@contextmanager
def transaction(store: Store, summary: str) -> Iterator[Change]:
    require_git()
    require_known_format(store)
    with _explaining_failures(store), holding(store) as (snapshot, recorder):
        store.report_skipped(snapshot)
        change = Change(
            snapshot, recorder.history if recorder else None, summary, partial(_carry_out, store, recorder)
        )
        try:
            with _minding_damage(recorder):
                yield change
                change.commit()
        except StaleError as error:
            if change.entry is None:
                raise
            raise BurrError(f"The change was made, and then {error.cause}", "See `burr log`.") from None
        finally:
            _keep_saves(store, recorder)
        store.catalog.save()


@contextmanager
def editing_by_hand(store: Store, note: Note) -> Iterator[None]:
    """Record what an editor does to a note as a command. The store is not locked while the person types."""
    require_git()
    require_known_format(store)
    try:
        yield
    finally:
        project = project_key(store) if store.is_home else None
        entry = Entry(f"edit {quoted(note.title)}", "command", store.branch(), (note.id,), project=project)
        with _explaining_failures(store), holding(store, claim=(entry, note.path or "")):
            pass


def _carry_out(store: Store, recorder: Recorder | None, change: Change) -> None:
    plan = change.plan()
    if not plan and not change.reverts:  # an undo that finds nothing left to do must still be ticked off
        return
    for path, data in plan.writes.items():
        if len(data) > disk.NOTE_LIMIT and names.is_note_name(path):
            raise too_large()
    if recorder is None:
        _refuse_unheld_loss(store, plan)
    entry = Entry(change.summary, change.kind, reverts=change.reverts)
    after, change.entry = _apply(store, recorder, plan, entry)
    change.result, change.moved = _outlasting_saves(after, recorder), plan.moves
    auto_commit(store, entry.summary, plan.blobs)


def _apply(store: Store, recorder: Recorder | None, plan: Plan, entry: Entry) -> tuple[Snapshot, Entry]:
    if recorder and plan.originals:
        recorder.secure(plan.before, plan.originals)
    after = store.catalog.foresee(plan.blobs, plan.contents, plan.moves)
    ids = ids_of(touched_notes(plan.before, after, sorted(plan.blobs)))
    project = project_key(store) if store.is_home else None
    entry = replace(entry, branch=store.branch(), ids=ids, project=project)
    journal = Journal(store.root, store.local)
    journal.apply(plan, entry)
    store.catalog.accept(after, plan.blobs)
    if recorder is None:
        store.say_once(f"Saved. {no_history(store).cause} It will catch up when it can be.")
    else:
        try:
            entry = recorder.record(Applied(entry, plan.blobs, plan.old_blobs, plan.contents), after)
        except (GitError, OSError) as error:
            notify(f"Saved, and history will catch up: {str(error).splitlines()[0]}")
            return (
                after,
                entry,
            )  # the journal stays, so that the next command records this one under its own name
    journal.clear()
    return after, entry


def _outlasting_saves(after: Snapshot, recorder: Recorder | None) -> Snapshot:
    """A command that has been carried out must not fail because a file that it goes on to show is saved again."""

    def read(path: str, blob: str) -> bytes:
        try:
            return after.read(path)
        except StaleError:
            if recorder and blob in (held := recorder.history.blobs([blob])):
                return held[blob]
            raise

    return after.read_by(read)


def project_key(store: Store) -> str:
    """What the home store's history calls the project that a command is run from."""
    checkout = find_checkout(store.opened_from)
    return str(checkout.top if checkout else store.project.root.parent if store.project else "")


@contextmanager
def reading_history(store: Store) -> Iterator[History]:
    require_git()
    store.refresh()
    if store.state is None:
        raise no_history(store)
    try:
        yield History(store.state / "history")
    except GitError as error:
        try:
            with holding(store) as held, _minding_damage(held.recorder):
                raise error
        except (BusyError, OSError):
            raise error from None


def no_history(store: Store) -> BurrError:
    if store.state is None:
        return BurrError(
            "History cannot be written outside a git repository.", "Run `burr init` to make one."
        )
    return BurrError(
        f"History cannot be written in {store.state}.",
        "Run this where that folder is writable, such as outside the sandbox.",
    )


@contextmanager
def _minding_damage(recorder: Recorder | None) -> Iterator[None]:
    try:
        yield
    except GitError:
        if recorder and recorder.set_aside_if_damaged():
            raise BurrError("The earlier changes cannot be read.", "Your notes are as they were.") from None
        raise


@contextmanager
def _explaining_failures(store: Store) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if store.is_home and error.errno in (
            errno.EACCES,
            errno.EPERM,
            errno.EROFS,
            errno.ENOTDIR,
            errno.EEXIST,
        ):
            raise BurrError(
                f"The home store {store.root} cannot be written ({error.strerror}).",
                "Save in the project instead (a fix with --project, a card without --global), "
                "or point BURR_HOME at a folder that you can write.",
            ) from error
        raise disk.failure(error) from error


def _can_write_state(store: Store) -> bool:
    """Found by trying, since a sandbox may forbid what the permissions allow."""
    if store.state is None:
        return False
    history = store.state / "history"
    try:
        store.make_private_folder(store.state)
        tempfile.TemporaryFile(dir=history if history.is_dir() else store.state).close()
    except (OSError, BurrError):
        return False
    return True


def _refuse_unheld_loss(store: Store, plan: Plan) -> None:
    """With no history to write to, text may be destroyed only if history holds it already."""
    before = plan.before
    at_risk = [path for path in plan.deletes if before.read(path)]
    for path, source in plan.overwritten.items():
        lost = set(decode(before.read(source)).splitlines()) - set(decode(plan.writes[path]).splitlines())
        bookkeeping = ("order:", "archived:", "pinned:", "id:")
        if path != names.CONFIG and any(not line.lower().startswith(bookkeeping) for line in lost):
            at_risk.append(source)
    held = History(store.state / "history").blobs({before.files[p] for p in at_risk}) if store.state else {}
    for path in sorted(at_risk):
        if before.files[path] not in held:
            problem = no_history(store)
            raise BurrError(
                f"That would destroy text in {path} that history does not hold. {problem.cause}",
                f"{problem.remedy} Adding, appending, moving and archiving work meanwhile.",
            )
