"""Making a project's store. Run again, it repairs what is missing and changes nothing else."""

import os
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.setup.cards_folder import setting_for
from burr_md.setup.predecessors.ignoring import hiding_rule
from burr_md.store.history.describe import filed
from burr_md.store.history.git import require_git, run_in_checkout
from burr_md.store.layout import disk, location
from burr_md.store.layout.config import read_config
from burr_md.store.layout.formats import require_known_format
from burr_md.store.layout.names import CARDS, CONFIG, KEEP
from burr_md.store.layout.places import STORE, is_home
from burr_md.store.layout.roots import SETTING
from burr_md.store.store import Store, open_store, retrying
from burr_md.store.write.settings import write_settings
from burr_md.templates import template
from burr_md.text.wording import count


@dataclass(frozen=True)
class Initialized:
    """`created` names what was made, or would be, relative to the repository's root."""

    root: Path
    created: tuple[str, ...]
    cards: Path


def init_store(
    folder: str | os.PathLike[str] | None = None, *, cards: str | os.PathLike[str] | None = None
) -> Store:
    """Make the store of the repository that `folder` lies in, and the repository if there is none.

    `cards` is a folder of that repository, counted from `folder`, whose Markdown is to be used in place.
    """
    store = open_store(init(folder, cards=cards).root.parent)
    if rule := hiding_rule(store.root.parent):
        notify(f"{rule} keeps the cards out of git. Remove it to commit them.")
    return store


@retrying
def init(
    folder: str | os.PathLike[str] | None = None,
    *,
    cards: str | os.PathLike[str] | None = None,
    dry_run: bool = False,
) -> Initialized:
    require_git()
    start = location.working_folder(folder)
    checkout = location.find_checkout(start)
    if checkout and is_home(checkout.top):
        checkout = None  # a repository of dotfiles is not the project
    top = checkout.top if checkout else start
    store = Store(top / STORE, "project", start)
    _check_place(store)
    setting = None if cards is None else setting_for(store, cards)
    missing = _missing_parts(store, setting)
    created = (*(() if checkout else (".git",)), *(f"{STORE}/{part}" for part in missing))
    if not dry_run:
        try:
            top.mkdir(parents=True, exist_ok=True)
            if checkout is None:
                run_in_checkout(top, "init", "--quiet")
            _make(store, missing, setting)
        except OSError as error:
            raise disk.failure(error) from error
        _mention_lost_notes(store)
    return Initialized(store.root, created, top / setting if setting else store.roots.cards)


def _check_place(store: Store) -> None:
    if is_home(store.root.parent) or store.root.parent.is_relative_to(store.home.root):
        raise BurrError(
            "The home directory holds your personal store, and cannot also be a project.",
            "Run `burr init` in a project's folder. For personal cards, add --global to any card command.",
        )
    if store.root.is_symlink() or (store.root.exists() and not store.root.is_dir()):
        raise BurrError(f"{store.root} is not a real folder.", "Move it aside and run `burr init` again.")
    require_known_format(store)


def _missing_parts(store: Store, cards_folder: str | None) -> list[str]:
    config = read_config(store.root / CONFIG)
    missing = [] if "format" in config and cards_folder in (None, config.get(SETTING)) else [CONFIG]
    parts = [".gitignore", *([] if cards_folder or store.roots.in_place else [f"{CARDS}/{KEEP}"])]
    return missing + [part for part in parts if not os.path.lexists(store.root / part)]


def _make(store: Store, missing: list[str], cards_folder: str | None) -> None:
    store.root.mkdir(exist_ok=True)
    with store.change("init") as change:
        change.kind = "start"
        if CONFIG in missing:
            write_settings(store, change, {}, cards_folder)
        if cards_folder and not store.roots.in_place and f"{CARDS}/{KEEP}" in change.snapshot.files:
            change.delete(f"{CARDS}/{KEEP}")
        if f"{CARDS}/{KEEP}" in missing:
            change.write(f"{CARDS}/{KEEP}", b"")
    if cards_folder and CONFIG in missing:
        store.writer.adopt_cards()
    if ".gitignore" in missing:
        disk.replace_file(store.root / ".gitignore", template("store/gitignore").encode())


def _mention_lost_notes(store: Store) -> None:
    """After `git clean -fdx` or `rm -rf .burr`, history still holds what was never committed."""
    now = store.refresh()
    with store.history() as history:
        for entry in takewhile(
            lambda entry: entry.kind in ("start", "outside"), islice(history.entries(), 20)
        ):
            if entry.kind == "outside" and (lost := [i for i in entry.ids if not filed(now, i)]):
                notify(
                    f"History holds {count(len(lost), 'note')} that this store has lost. "
                    f"To go back to how it was: burr restore --all --rev {entry.parent[:7]}"
                )
                return
