"""The Store: one type for a project's notes and for the home's."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from burr_md.errors import BurrError, StaleError
from burr_md.notices import notify
from burr_md.store import disk, location
from burr_md.store.location import STORE, Checkout

if TYPE_CHECKING:
    from burr_md.store.catalog import Catalog
    from burr_md.store.change import Change
    from burr_md.store.glance import Glance
    from burr_md.store.history.repository import History
    from burr_md.store.snapshot import Snapshot

P = ParamSpec("P")
T = TypeVar("T")

_WAIT_FOR_RENAMES = 2.0
_OR_GLOBAL = ", or add --global to use your personal store"


class Store:
    """A folder of notes. Get one from `open_store`; it may be kept, and is never out of date.

    `root` is the `.burr` folder, and `name` is `project` or `global`. The other attributes are private.
    """

    def __init__(self, root: Path, name: str, opened_from: Path) -> None:
        self.root = root
        self.name = name
        self.opened_from = opened_from
        self.is_home = name == "global"
        # Private to this machine, and writable wherever the notes are: the lock and the journal.
        self.local = root / (".state" if self.is_home else "local")
        self._catalog: Catalog | None = None
        self._said: set[str] = set()

    def __repr__(self) -> str:
        return f"Store({str(self.root)!r})"

    @cached_property
    def checkout(self) -> Checkout | None:
        return None if self.is_home else location.find_checkout(self.root.parent)

    @cached_property
    def other(self) -> "Store | None":
        """The home store for a project's; for the home store, the project's where it was opened."""
        return find_store(self.opened_from) if self.is_home else open_store(self.opened_from, home=True)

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

    @property
    def state(self) -> Path | None:
        """The folder for history. None outside a git repository."""
        if self.is_home:
            return self.local
        return self.checkout.state_folder(self.root) if self.checkout else None

    @property
    def trusted(self) -> Path:
        """The folder for what is unpickled or run. Git never checks a file out below a folder named `.git`.

        A project's state is in one already. The home store may itself be a clone, and a pull overwrites ignored files.
        """
        return self.local / ".git" if self.is_home or self.state is None else self.state

    def branch(self) -> str | None:
        return self.checkout.branch() if self.checkout else None

    def cache(self) -> Path | None:
        """The folder for the catalog and the index, if there is one that burr made on this machine."""
        if self.state is None or not self.root.is_dir() or self.state.is_symlink():
            return None
        cache = self.trusted / "cache"
        if not disk.is_sealed(cache):
            draft = cache.with_name(f"cache.{os.urandom(4).hex()}.tmp")
            with suppress(OSError, BurrError):
                self.make_private_folder(self.state)
                if self.is_home:
                    disk.discard(self.state / "cache")  # the first release's
                draft.mkdir(parents=True)
                disk.seal(draft)
                if not disk.is_sealed(cache):
                    disk.discard(cache)
                    draft.rename(cache)
            with suppress(OSError):
                disk.discard(draft)
        return cache if disk.is_sealed(cache) else None

    def make_private_folder(self, folder: Path) -> None:
        """Make `local` or `state`, hidden from git whatever the ignore files around it say."""
        if folder.is_symlink():
            raise BurrError(f"{folder} is a link, and burr does not write through links.", "Remove it.")
        folder.mkdir(0o700 if self.is_home else 0o777, parents=True, exist_ok=True)
        if folder == self.local and not os.path.lexists(folder / ".gitignore"):
            disk.replace_file(folder / ".gitignore", b"*\n")

    def make_log_folder(self, name: str) -> None:
        """Make a folder of the home store that is no part of history."""
        if not (self.root / name).is_dir():
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            self.make_private_folder(self.local)
            (self.root / name).mkdir(0o700, parents=True, exist_ok=True)

    @property
    def catalog(self) -> "Catalog":
        """A hook that only guards a call reads no note, and so loads none of the code for that."""
        if self._catalog is None:
            from burr_md.store.glance import catalog_for

            self._catalog = catalog_for(self)
        return self._catalog

    def say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            notify(text)

    def refresh(self, *, quiet: bool = False) -> "Snapshot":
        """The notes as they are on disk now. History catches up too, unless a writer is about to do that."""
        from burr_md.store.history.level import is_level

        snapshot, seen = self._look_between_writes()
        history = self.state and self.state / "history"
        behind = history and snapshot.files and not is_level(history, snapshot.digest, self.branch())
        if behind or os.path.lexists(self.local / "pending") or self._has_late_saves():
            from burr_md.store.transaction import tidy_up

            snapshot = tidy_up(self, seen) or snapshot
        self.catalog.save()
        if not quiet:
            self.report_skipped(snapshot)
        return snapshot

    def _has_late_saves(self) -> bool:
        if not os.path.lexists(self.local / "displaced"):
            return False
        from burr_md.store.displaced import find_saves

        return bool(find_saves(self.local))

    def refresh_both(self) -> list[tuple["Store", "Snapshot"]]:
        return [(each, each.refresh()) for each in self.both()]

    def report_skipped(self, snapshot: "Snapshot") -> None:
        skipped = list(snapshot.skipped().items())
        for path, reason in skipped[:5]:
            self.say_once(f"Skipped {self.root / path}: {reason}.")
        if len(skipped) > 5:
            self.say_once(f"Skipped {len(skipped) - 5} more files; `burr doctor` lists them.")

    def _look_between_writes(self) -> tuple["Snapshot", "Glance | None"]:
        """Look again if a writer renamed files meanwhile: half a move could hide a note or show it twice."""
        from burr_md.store.glance import glance, moment_of

        deadline = None
        while True:
            if os.path.lexists(self.local / "pending/applying"):
                from burr_md.store.transaction import tidy_up

                if recovered := tidy_up(self):
                    return recovered, None
            seen = glance(self)
            snapshot = self.catalog.look(seen.listing)
            deadline = deadline or time.monotonic() + _WAIT_FOR_RENAMES
            if (
                not seen.moment.midway and moment_of(self).turn == seen.moment.turn
            ) or time.monotonic() > deadline:
                return snapshot, seen
            time.sleep(0.005)

    def change(self, summary: str = "") -> AbstractContextManager["Change"]:
        """The only way to write: all that the block asks for happens as one change, or none of it does."""
        from burr_md.store.transaction import transaction

        return transaction(self, summary)

    def history(self) -> AbstractContextManager["History"]:
        """History for reading, brought up to date first. If it proves damaged, it is set aside."""
        from burr_md.store.transaction import reading_history

        return reading_history(self)


def open_store(start: str | os.PathLike[str] | None = None, *, home: bool = False) -> Store:
    """The store of the project that `start` (by default the current folder) lies in, or the home store."""
    folder = location.working_folder(start)
    if home:
        return Store(Path(os.path.realpath(location.home_directory() / STORE)), "global", folder)
    if store := find_store(folder):
        return store
    raise _no_project(folder, _OR_GLOBAL)


def require_project(store: Store) -> Store:
    if store.project is None:
        raise _no_project(store.opened_from, "")
    return store.project


def store_for_hit(nearest: Store, reference: str | None, home: bool) -> Store:
    """For commands that need a project, unless they are given the id of a search hit."""
    if nearest.is_home and not home:
        from burr_md.store.lookup import by_id

        if reference is None or not by_id(nearest.refresh().tree, reference):
            raise _no_project(nearest.opened_from, _OR_GLOBAL)
    return nearest


def _no_project(folder: Path, alternative: str) -> BurrError:
    return BurrError(
        f"There is no burr store in {folder} or above it.", f"Run `burr init` to make one{alternative}."
    )


def find_store(folder: Path) -> Store | None:
    root = location.find_project(folder)
    return Store(root, "project", folder) if root else None


def retrying(function: Callable[P, T]) -> Callable[P, T]:
    """Start an operation over if a file changes under it. Nothing has been written when that is found."""

    @wraps(function)
    def patient(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(8):
            with suppress(StaleError):
                return function(*args, **kwargs)
        return function(*args, **kwargs)

    return patient
