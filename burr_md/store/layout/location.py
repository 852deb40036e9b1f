"""Where a store, its checkout and its private state lie. Reads git's files; never runs git."""

import os
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.layout.disk import read_if_present
from burr_md.store.layout.names import hashed_id
from burr_md.store.layout.systems import is_same_folder

STORE = ".burr"


class Checkout(NamedTuple):
    """One of the user's git working trees."""

    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def is_linked(self) -> bool:
        return self.git_dir != self.common_dir

    def head(self) -> str:
        return _line(self.git_dir / "HEAD")

    def state_folder(self, root: Path) -> Path:
        """Where the history and caches of the store at `root` are kept. It outlives a linked worktree."""
        name = f"worktree-{self.git_dir.name}" if self.is_linked else "main"
        if root.parent != self.top:
            name += "." + hashed_id(root.parent.relative_to(self.top).as_posix())
        return self.common_dir / "burr" / name


def home_directory() -> Path:
    return Path(os.path.realpath(os.path.expanduser(os.environ.get("BURR_HOME") or "~")))


def home_store() -> Path:
    return Path(os.path.realpath(home_directory() / STORE))


def is_home(folder: Path) -> bool:
    """The real home counts even while BURR_HOME stands in for it: its store is never a project's."""
    return any(
        is_same_folder(folder, home) for home in (home_directory(), os.path.realpath(os.path.expanduser("~")))
    )


def working_folder(start: str | os.PathLike[str] | None = None) -> Path:
    try:
        return Path(os.path.realpath(os.getcwd() if start is None else start))
    except FileNotFoundError:
        raise BurrError("The current folder no longer exists.", "Change to one that does.") from None


def checkout_at(folder: Path) -> Checkout | None:
    git_dir = folder / ".git"
    if os.path.isfile(git_dir):
        git_dir = Path(os.path.realpath(folder / _line(git_dir).removeprefix("gitdir:").strip()))
    if not os.path.lexists(git_dir / "HEAD"):
        return None
    common = _line(git_dir / "commondir")
    return Checkout(folder, git_dir, Path(os.path.realpath(git_dir / common)) if common else git_dir)


def find_checkout(start: Path) -> Checkout | None:
    return next(filter(None, map(checkout_at, (start, *start.parents))), None)


def find_project(start: Path) -> Path | None:
    """The nearest `.burr` at or above `start` that is not a home store."""
    for folder in (start, *start.parents):
        root = folder / STORE
        if os.path.lexists(root) and not is_home(folder):
            if root.is_symlink():
                raise BurrError(
                    f"{root} is a link, and burr does not read or write through links.",
                    "Replace it with a real folder, or remove it and run `burr init`.",
                )
            if root.is_dir() and not is_same_folder(root, home_store()):
                return root
        # A worktree may lie inside the main checkout, whose store holds another branch's notes.
        if (checkout := checkout_at(folder)) and checkout.is_linked:
            break
    return None


def _line(path: Path) -> str:
    return os.fsdecode(read_if_present(path) or b"").strip()
