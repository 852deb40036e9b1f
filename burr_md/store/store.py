"""The Store: one type for a project's notes and for the home's. It joins the parts below.

A hook that only guards a call reads no note, so each part is imported when it is first used.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, ParamSpec, TypeVar

from burr_md.errors import BurrError, StaleError
from burr_md.store.history.branch import branch_of
from burr_md.store.layout import disk, location
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.roots import roots_of
from burr_md.store.layout.stamps import stamp_of

if TYPE_CHECKING:
    from burr_md.store.history.repository import History
    from burr_md.store.read.reader import Reader
    from burr_md.store.read.snapshot import Snapshot
    from burr_md.store.write.change import Change
    from burr_md.store.write.transaction import Writer

P = ParamSpec("P")
T = TypeVar("T")

_WAIT_FOR_RENAMES = 2.0


class _Activity(NamedTuple):
    """While this stays the same, no other burr has written to the store or recorded an edit, on this branch."""

    token: bytes | None  # each writer replaces it before it touches a note
    is_renaming: bool  # a writer is in mid-change, or died there
    head: str
    branch: str | None


class Store(Layout):
    """A folder of notes. Get one from `open_store`; it may be kept, and is never out of date.

    `root` is the `.burr` folder, and `name` is `project` or `global`. Only these two are public API.
    """

    def __repr__(self) -> str:
        return f"Store({str(self.root)!r})"

    @cached_property
    def other(self) -> "Store | None":
        """The home store for a project's; for the home store, the project's where it was opened."""
        return (
            find_store(self.opened_from)
            if self.is_home
            else Store(self.home_root, "global", self.opened_from)
        )

    def alone(self) -> "Store":
        """The same store, for an operation that would otherwise reach the other too."""
        same = Store(self.root, self.name, self.opened_from)
        same.other = None
        return same

    def both(self) -> list["Store"]:
        """The project's store, if there is one, and then the home store."""
        return sorted(filter(None, (self, self.other)), key=lambda store: store.is_home)

    @property
    def project(self) -> "Store | None":
        return self.other if self.is_home else self

    @property
    def home(self) -> "Store":
        return self.both()[-1]

    def branch(self) -> str | None:
        return branch_of(self.checkout)

    @cached_property
    def reader(self) -> "Reader":
        if self.roots.in_place:
            from burr_md.store.in_place.reader import InPlaceReader

            return InPlaceReader(self.roots, self.cache())
        from burr_md.store.read.reader import Reader

        return Reader(self.roots, self.cache())

    @property
    def writer(self) -> "Writer":
        from burr_md.store.write.transaction import Writer

        self._follow_cards_folder()
        return Writer(self, self.reader)

    def _follow_cards_folder(self) -> None:
        """A pull or a change of branch may move the cards while a store is kept."""
        if (roots := roots_of(self.root, is_home=self.is_home)) != vars(self).get("roots"):
            self.roots = roots
            vars(self).pop("reader", None)

    def refresh(self, *, quiet: bool = False) -> "Snapshot":
        """The notes as they are on disk now. History catches up too, unless a writer is about to do that."""
        self._follow_cards_folder()
        snapshot, seen = self._look_between_writes()
        if self._needs_catching_up(snapshot, seen):
            known = snapshot
            snapshot = self.writer.catch_up(lambda: known if self._is_still(seen) else None) or snapshot
        self.reader.save()
        if not quiet:
            self.report_skipped(snapshot.skipped())
            self.mention_conflicts(snapshot)
        return snapshot

    def refresh_both(self) -> list[tuple["Store", "Snapshot"]]:
        return [(each, each.refresh()) for each in self.both()]

    @contextmanager
    def change(self, summary: str = "", *, quiet: bool = False) -> Iterator["Change"]:
        """The only way to write: all that the block asks for happens as one change, or none of it does."""
        with self.writer.transaction(summary) as change:
            if not quiet:
                self.mention_conflicts(change.snapshot)
            yield change

    def mention_conflicts(self, snapshot: "Snapshot") -> None:
        """Git is asked only if there is a sign that it has merged, and then only once for each state of its index."""
        if (checkout := self.holding_checkout) is None:
            return
        signs = (checkout.git_dir / name for name in ("MERGE_MSG", "AUTO_MERGE"))
        if not any(map(os.path.lexists, signs)) and not any(
            file.facts.conflict for file in snapshot.catalog.files("is_marked")
        ):
            return
        stamp, memo = (
            stamp_of(checkout.git_dir / "index"),
            (cache := self.cache()) and cache / "merged-index",
        )
        if memo and disk.read_if_present(memo) == b"%d" % stamp:
            return
        from burr_md.store.history.checkout import has_unmerged_notes

        with suppress(BurrError, OSError):
            if has_unmerged_notes(self, checkout):
                command = "burr merge --global" if self.is_home else "burr merge"
                self.say_once(
                    f"Git has stopped at conflicts among the notes. `{command}` settles them by card."
                )
            elif memo and stamp:
                disk.replace_file(memo, b"%d" % stamp)

    def history(self) -> AbstractContextManager["History"]:
        """History for reading, brought up to date first. If it proves damaged, it is set aside."""
        self.refresh()
        return self.writer.reading_history()

    def _look_between_writes(self) -> tuple["Snapshot", _Activity]:
        """Look again if a writer renamed files meanwhile: half a move could hide a note or show it twice."""
        deadline = None
        while True:
            if (seen := self._activity()).is_renaming and (recovered := self.writer.catch_up()):
                return recovered, self._activity()
            snapshot, now = self.reader.look(), self._activity()
            deadline = deadline or time.monotonic() + _WAIT_FOR_RENAMES
            if (now.token == seen.token and not seen.is_renaming) or time.monotonic() > deadline:
                return snapshot, seen
            time.sleep(0.005)

    def _activity(self) -> _Activity:
        from burr_md.store.history.progress import read_head

        token = None if self.local.is_symlink() else disk.read_if_present(self.local / "turn")
        head = read_head(self.state / "history") if self.state else ""
        return _Activity(token, os.path.lexists(self.local / "pending/applying"), head, self.branch())

    def _is_still(self, seen: _Activity) -> bool:
        return not seen.is_renaming and self._activity() == seen

    def _needs_catching_up(self, snapshot: "Snapshot", seen: _Activity) -> bool:
        from burr_md.store.history.progress import is_up_to_date

        if (
            self.state
            and snapshot.digest
            and not is_up_to_date(self.state / "history", snapshot.digest, seen.branch)
        ):
            return True
        if any(map(os.path.lexists, self.shelves)):
            from burr_md.store.write.displaced import find_saves

            if find_saves(self.shelves):
                return True
        return os.path.lexists(self.local / "pending")


def open_store(start: str | os.PathLike[str] | None = None, *, home: bool = False) -> Store:
    """The store of the project that `start` (by default the current folder) lies in, or the home store."""
    folder = location.working_folder(start)
    if home:
        return Store(location.home_store(), "global", folder)
    if store := find_store(folder):
        return store
    raise no_project(folder, or_global=True)


def find_store(folder: Path) -> Store | None:
    root = location.find_project(folder)
    return Store(root, "project", folder) if root else None


def require_project(store: Store) -> Store:
    if store.project is None:
        raise no_project(store.opened_from, or_global=False)
    return store.project


def no_project(folder: Path, *, or_global: bool) -> BurrError:
    alternative = ", or add --global to use your personal store" if or_global else ""
    return BurrError(
        f"There is no burr store in {folder} or above it.", f"Run `burr init` to make one{alternative}."
    )


def retrying(function: Callable[P, T]) -> Callable[P, T]:
    """Start an operation over if a file changes under it. Nothing has been written when that is found."""

    @wraps(function)
    def patient(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(8):
            with suppress(StaleError):
                return function(*args, **kwargs)
        return function(*args, **kwargs)

    return patient
