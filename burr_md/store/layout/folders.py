"""The folders of one store: its notes, what is private to this machine, its history and its caches."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.layout import disk, location, seals
from burr_md.store.layout.location import Checkout
from burr_md.store.layout.places import HOME_STATE
from burr_md.store.layout.roots import Roots, roots_of


class Layout:
    """`root` is the `.burr` folder, and `name` is `project` or `global`."""

    def __init__(self, root: Path, name: str, opened_from: Path) -> None:
        self.root = root
        self.name = name
        self.opened_from = opened_from
        self.is_home = name == "global"
        # Private to this machine, and writable wherever the notes are: the lock and the journal.
        self.local = root / (HOME_STATE if self.is_home else "local")
        self._said: set[str] = set()

    @cached_property
    def checkout(self) -> Checkout | None:
        return None if self.is_home else location.find_checkout(self.root.parent)

    @property
    def holding_checkout(self) -> Checkout | None:
        """The user's repository that has the store's files. The home store may be one itself."""
        return location.checkout_at(self.root) if self.is_home else self.checkout

    @cached_property
    def roots(self) -> Roots:
        return roots_of(self.root, is_home=self.is_home)

    def file(self, path: str | None) -> Path:
        """Where one of a snapshot's paths lies on disk."""
        return self.roots.file(path or "")

    @cached_property
    def home_root(self) -> Path:
        return self.root if self.is_home else location.home_store()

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

    @property
    def model_folder(self) -> Path:
        """Where the embedding model is, if there is one. It serves all of a user's stores."""
        return Layout(self.home_root, "global", self.opened_from).trusted / "model"

    @property
    def shelves(self) -> list[Path]:
        """Where displaced files wait: out of the reach of `git clean` if they can be moved there, else nearby."""
        return [folder / "displaced" for folder in dict.fromkeys((self.state, self.local)) if folder]

    def cache(self) -> Path | None:
        """The folder for the catalog and the index, if there is one that burr made on this machine."""
        if self.state is None or not self.root.is_dir() or self.state.is_symlink():
            return None
        cache = self.trusted / "cache"
        if not seals.is_sealed(cache):
            draft = cache.with_name(f"cache.{os.urandom(4).hex()}.tmp")
            with suppress(OSError, BurrError):
                self.make_private_folder(self.state)
                if self.is_home:
                    disk.discard(self.state / "cache")  # the first release's
                draft.mkdir(parents=True)
                seals.seal(draft)
                if not seals.is_sealed(cache):
                    disk.discard(cache)
                    draft.rename(cache)
            with suppress(OSError):
                disk.discard(draft)
        return cache if seals.is_sealed(cache) else None

    def make_private_folder(self, folder: Path) -> None:
        """Make `local` or `state`."""
        disk.make_private_folder(folder, 0o700 if self.is_home else 0o777, ignored=folder == self.local)

    def project_key(self) -> str:
        """What the home store's history calls the project that a command is run from."""
        if checkout := location.find_checkout(self.opened_from):
            return str(checkout.top)
        root = location.find_project(self.opened_from) if self.is_home else self.root
        return str(root.parent) if root else ""

    def say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            notify(text)

    def report_skipped(self, reasons: dict[str, str]) -> None:
        if self.roots.is_missing:
            self.say_once(f"The cards' folder {self.roots.cards} is missing. `burr doctor` says what to do.")
        for path, reason in list(reasons.items())[:5]:
            self.say_once(f"Skipped {self.file(path)}: {reason}.")
        if len(reasons) > 5:
            self.say_once(f"Skipped {len(reasons) - 5} more files; `burr doctor` lists them.")
