"""Asking git which files of the user's repository it ignores, and which files state the rules."""

import os
from collections.abc import Collection
from functools import partial
from pathlib import Path

from burr_md.store.layout import names
from burr_md.store.layout.location import find_checkout
from burr_md.store.layout.roots import Roots
from burr_md.store.links.resolve import Resolver
from burr_md.store.read.snapshot import Snapshot


def ignored(roots: Roots, paths: Collection[str]) -> set[str]:
    """What is committed is not ignored, whatever the rules say."""
    # Consulting the index is slow for each path, so it is done only for those that match a rule.
    return _matching(roots, _matching(roots, paths, "--no-index"))


def _matching(roots: Roots, paths: Collection[str], *options: str) -> set[str]:
    if not paths:
        return set()
    from burr_md.store.history.git import ask_checkout

    project = roots.root.parent
    cards = roots.cards.relative_to(project).as_posix()
    # The leading dot keeps a name such as `:x` from being read as one of git's patterns.
    asked = {f"./{cards}{path.removeprefix(names.CARDS)}": path for path in paths}
    stdin = os.fsencode("".join(f"{path}\0" for path in asked))
    answer = ask_checkout(project, "check-ignore", "-z", "--stdin", *options, stdin=stdin)
    return {asked[path] for path in answer.split("\0") if path in asked}


def outer_rule_files(roots: Roots) -> list[str]:
    """All that decides what is ignored in the cards' folder, apart from the `.gitignore` files within it."""
    from burr_md.store.history.git import ask_checkout

    if (checkout := find_checkout(roots.root.parent)) is None:
        return [str(roots.root.parent / ".git")]
    user = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")) / "git"
    stated = ask_checkout(checkout.top, "config", "--path", "core.excludesFile")
    files = [
        *(folder / ".gitignore" for folder in roots.cards.parents if folder.is_relative_to(checkout.top)),
        *(checkout.common_dir / name for name in ("info/exclude", "config")),
        checkout.git_dir / "index",
        checkout.top / stated if stated else user / "ignore",
        user / "config",
        Path(os.path.expanduser("~/.gitconfig")),
    ]
    return list(map(str, files))


def resolver_for(snapshot: Snapshot) -> Resolver:
    """One that also finds a file by its name where the snapshot does not track it."""
    return Resolver(snapshot, partial(untracked_files, snapshot))


def untracked_files(snapshot: Snapshot) -> list[str]:
    """The files among the cards that a snapshot does not track, less those that git ignores."""
    roots = snapshot.roots
    if not roots.in_place or not roots.cards.is_dir():
        return list(snapshot.untracked)
    from burr_md.store.history.git import ask_checkout

    listed = ask_checkout(roots.cards, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = (f"{names.CARDS}/{path}" for path in listed.split("\0") if path and not names.is_note_name(path))
    return [path for path in paths if path not in snapshot.files and os.path.lexists(roots.locate(path))]
