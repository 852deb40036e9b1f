"""Finding the stores and the checkout from a folder. Reads git's files; never runs git.

A guarding hook needs no more of a store than this, and importing `pathlib` would take a tenth of its time.
So paths here are text. All other code takes them from `location`, as `Path`s.
"""

import os
from collections.abc import Iterator

from burr_md.errors import BurrError
from burr_md.store.layout.disk import read_if_present
from burr_md.store.layout.systems import AnyPath, is_same_folder

STORE = ".burr"
HOME_STATE = ".state"  # the home store's folder for what is private to this machine


def home_directory() -> str:
    return os.path.realpath(os.path.expanduser(os.environ.get("BURR_HOME") or "~"))


def home_store() -> str:
    return os.path.realpath(os.path.join(home_directory(), STORE))


def is_home(folder: AnyPath) -> bool:
    """The real home counts even while BURR_HOME stands in for it: its store is never a project's."""
    return any(
        is_same_folder(folder, home) for home in (home_directory(), os.path.realpath(os.path.expanduser("~")))
    )


def working_folder(start: AnyPath | None = None) -> str:
    try:
        return os.path.realpath(os.getcwd() if start is None else start)
    except FileNotFoundError:
        raise BurrError("The current folder no longer exists.", "Change to one that does.") from None


def git_folders(top: AnyPath) -> tuple[str, str] | None:
    """If `top` is the top of a working tree: its git folder, and the one that it shares with other worktrees."""
    git_dir = os.path.join(top, ".git")
    if os.path.isfile(git_dir):
        git_dir = os.path.realpath(os.path.join(top, line_in(git_dir).removeprefix("gitdir:").strip()))
    if not os.path.lexists(os.path.join(git_dir, "HEAD")):
        return None
    common = line_in(os.path.join(git_dir, "commondir"))
    return git_dir, os.path.realpath(os.path.join(git_dir, common)) if common else git_dir


def find_top(start: AnyPath) -> str | None:
    """The top of the working tree that `start` lies in."""
    return next(filter(git_folders, upwards(start)), None)


def find_project(start: AnyPath) -> str | None:
    """The nearest `.burr` at or above `start` that is not a home store."""
    for folder in upwards(start):
        root = os.path.join(folder, STORE)
        if os.path.lexists(root) and not is_home(folder):
            if os.path.islink(root):
                raise BurrError(
                    f"{root} is a link, and burr does not read or write through links.",
                    "Replace it with a real folder, or remove it and run `burr init`.",
                )
            if os.path.isdir(root) and not is_same_folder(root, home_store()):
                return root
        # A worktree may lie inside the main checkout, whose store holds another branch's notes.
        if (git := git_folders(folder)) and git[0] != git[1]:
            break
    return None


def line_in(path: AnyPath) -> str:
    return os.fsdecode(read_if_present(path) or b"").strip()


def upwards(start: AnyPath) -> Iterator[str]:
    yield (folder := os.path.abspath(start))
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)
