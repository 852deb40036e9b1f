"""Where a store, its checkout and its private state lie."""

from pathlib import Path
from typing import NamedTuple

from burr_md.store.layout import places
from burr_md.store.layout.names import hashed_id
from burr_md.store.layout.systems import AnyPath


class Checkout(NamedTuple):
    """One of the user's git working trees."""

    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def is_linked(self) -> bool:
        return self.git_dir != self.common_dir

    def head(self) -> str:
        return places.line_in(self.git_dir / "HEAD")

    def state_folder(self, root: Path) -> Path:
        """Where the history and caches of the store at `root` are kept. It outlives a linked worktree."""
        name = f"worktree-{self.git_dir.name}" if self.is_linked else "main"
        if root.parent != self.top:
            name += "." + hashed_id(root.parent.relative_to(self.top).as_posix())
        return self.common_dir / "burr" / name


def home_directory() -> Path:
    return Path(places.home_directory())


def home_store() -> Path:
    return Path(places.home_store())


def working_folder(start: AnyPath | None = None) -> Path:
    return Path(places.working_folder(start))


def checkout_at(folder: Path) -> Checkout | None:
    git = places.git_folders(folder)
    return Checkout(folder, *map(Path, git)) if git else None


def find_checkout(start: Path) -> Checkout | None:
    return next(filter(None, map(checkout_at, map(Path, places.upwards(start)))), None)


def find_project(start: Path) -> Path | None:
    return Path(root) if (root := places.find_project(start)) else None
