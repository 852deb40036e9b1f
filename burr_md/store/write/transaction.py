"""The ways into a locked store: a command's transaction, and the housekeeping of readers and editors."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from burr_md.errors import BurrError, BusyError, StaleError
from burr_md.notices import notify
from burr_md.store.history.branch import branch_of
from burr_md.store.history.entry import Entry
from burr_md.store.history.git import GitError, has_git, require_git
from burr_md.store.history.recorder import Recorder
from burr_md.store.history.repository import History, no_history
from burr_md.store.in_place.reader import require_visible
from burr_md.store.layout import disk, names
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.formats import require_known_format
from burr_md.store.layout.roots import stated_folder
from burr_md.store.read.reader import Reader
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.write.auto_commit import auto_commit
from burr_md.store.write.change import Change, too_large
from burr_md.store.write.lock import PATIENCE, locked
from burr_md.store.write.locked_store import LockedStore
from burr_md.store.write.plan import Plan
from burr_md.store.write.supervision import Made, report, stop_if_cancelled
from burr_md.text.wording import count, quoted

_UNWRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


class Writer:
    def __init__(self, layout: Layout, reader: Reader) -> None:
        self._layout, self._reader = layout, reader

    @contextmanager
    def transaction(self, summary: str) -> Iterator[Change]:
        require_git()
        require_known_format(self._layout)
        with self._explaining_failures(), self._locked() as (store, snapshot):
            self._layout.report_skipped(snapshot.skipped())
            history = store.recorder.history if store.recorder else None
            change = Change(snapshot, history, summary, partial(self._carry_out, store))
            try:
                with _minding_damage(store.recorder):
                    yield change
                    change.commit()
            except StaleError as error:
                if change.entry is None:
                    raise
                raise BurrError(f"The change was made, and then {error.cause}", "See `burr log`.") from None
            finally:
                store.keep_saves()
            self._reader.save()

    def catch_up(self, known: Callable[[], Snapshot | None] = lambda: None) -> Snapshot | None:
        """A reader's housekeeping. It never waits for a writer, and its failure never fails the reader.

        `known` is asked under the lock for the reader's snapshot, if no burr has written since that was made.
        """
        has_work = any(map(os.path.lexists, (self._layout.local / "pending", *self._layout.shelves)))
        try:
            if has_work or self._can_write_history():
                with self._locked(wait=0, known=known) as (_, snapshot):
                    return snapshot
        except GitError as error:
            self._layout.say_once(f"History will catch up later: {error.cause}")
        except (BurrError, OSError):
            pass
        return None

    @contextmanager
    def editing_by_hand(self, note: Note) -> Iterator[None]:
        """Record what an editor does to a note as a command. The store is not locked while the person types."""
        require_git()
        require_known_format(layout := self._layout)
        try:
            yield
        finally:
            project = layout.project_key() if layout.is_home else None
            entry = Entry.new(
                f"edit {quoted(note.title)}", "command", branch_of(layout.checkout), (note.id,), None, project
            )
            with self._explaining_failures(), self._locked(claim=(entry, note.path or "")):
                pass

    @contextmanager
    def reading_history(self) -> Iterator[History]:
        require_git()
        if self._layout.state is None:
            raise no_history(self._layout)
        try:
            yield History(self._layout.state / "history")
        except GitError as error:
            try:
                with self._locked() as (store, _), _minding_damage(store.recorder):
                    raise error
            except (BusyError, OSError):
                raise error from None

    def adopt_cards(self) -> None:
        """Record the notes of a folder that has just been named, so that no undo takes them for an edit."""
        with self._locked(adopts=True):
            pass

    def mend_history(self) -> None:
        with self._locked() as (store, snapshot):
            if store.recorder is None:
                raise no_history(self._layout)
            if store.recorder.set_aside_if_damaged():
                store.recorder.catch_up(snapshot)

    @contextmanager
    def _locked(
        self,
        wait: float = PATIENCE,
        known: Callable[[], Snapshot | None] = lambda: None,
        claim: tuple[Entry, str] | None = None,
        adopts: bool = False,
    ) -> Iterator[tuple[LockedStore, Snapshot]]:
        layout = self._layout
        if layout.is_home:
            layout.root.mkdir(0o700, parents=True, exist_ok=True)
        elif not layout.root.is_dir():
            raise BurrError(f"The store {layout.root} is gone.", "Run `burr init`.")
        layout.make_private_folder(layout.local)
        with ExitStack() as locks:
            lock = locks.enter_context(locked(layout.local / "lock", wait))
            state = layout.state if has_git() and self._can_write_history() else None
            if state and not layout.is_home:
                # `git clean` can delete the first lock from under its holder, but not this one.
                locks.enter_context(locked(state / "lock", wait))
            branch = branch_of(layout.checkout)
            recorder = (
                Recorder(History(state / "history", lock), layout.roots, branch, adopts=adopts)
                if state
                else None
            )
            store = LockedStore(layout, self._reader, recorder, branch)
            yield store, store.catch_up(known(), claim)

    def _carry_out(self, store: LockedStore, change: Change) -> None:
        stop_if_cancelled()
        if change.clone_config:
            store.write_clone_config(change.snapshot, *change.clone_config)
        if change.purging:
            change.erased = store.purge(change.purging, change.snapshot)
        plan = change.plan()
        if not plan and not change.reverts:  # an undo that finds nothing left to do must still be ticked off
            return
        if any(
            len(data) > disk.NOTE_LIMIT and names.is_note_name(path) for path, data in plan.writes.items()
        ):
            raise too_large()
        if change.kind != "start" and _moves_the_cards(plan):
            raise BurrError(
                "At that point in history the store had its cards in another folder.",
                "Name a later change. `burr log` lists them.",
            )
        if self._layout.roots.in_place:
            require_visible(
                self._layout.roots, [*plan.moves.values(), *plan.writes.keys() - plan.overwritten]
            )
        change.result, change.entry = store.apply(
            plan, Entry.new(change.summary, change.kind, reverts=change.reverts)
        )
        change.moved = plan.moves
        if change.kind == "command":
            report(Made(self._layout.root, change.entry.token))
        if change.links_rewritten:
            notify(f"Rewrote {count(change.links_rewritten, 'link')}.")
        if change.may_be_committed:
            auto_commit(self._layout, change.summary, {*plan.blobs, *plan.moves, *plan.moves.values()})

    def _can_write_history(self) -> bool:
        """Found by trying, since a sandbox may forbid what the permissions allow."""
        if (state := self._layout.state) is None:
            return False
        try:
            self._layout.make_private_folder(state)
            folder = state / "history" if (state / "history").is_dir() else state
            (trial := folder / f"{os.urandom(4).hex()}.tmp").touch(exist_ok=False)
            trial.unlink(missing_ok=True)
        except (OSError, BurrError):
            return False
        return True

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self._layout.is_home and error.errno in _UNWRITABLE:
                raise BurrError(
                    f"The home store {self._layout.root} cannot be written ({error.strerror}).",
                    "Save in the project instead (a fix with --project, a card without --global), "
                    "or point BURR_HOME at a folder that you can write.",
                ) from error
            raise disk.failure(error) from error


def _moves_the_cards(plan: Plan) -> bool:
    """Carried out, such a plan would write one folder's notes into the other."""
    if names.CONFIG not in plan.blobs:
        return False
    old, new = plan.originals.get(names.CONFIG, b""), plan.writes.get(names.CONFIG, b"")
    return stated_folder(old) != stated_folder(new)


@contextmanager
def _minding_damage(recorder: Recorder | None) -> Iterator[None]:
    try:
        yield
    except GitError:
        if recorder and recorder.set_aside_if_damaged():
            raise BurrError("The earlier changes cannot be read.", "Your notes are as they were.") from None
        raise
