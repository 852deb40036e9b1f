"""Choosing a folder of the repository to use in place, and finding one to suggest."""

import os
import shlex
from collections import Counter
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.store.history.git import ask_checkout
from burr_md.store.layout import names
from burr_md.store.layout.location import find_checkout
from burr_md.store.layout.roots import checked_folder
from burr_md.store.store import Store
from burr_md.text.wording import count

_WORTH_SUGGESTING = 2  # notes
_REMEDY = "Give a folder of this repository, such as --cards docs, or --cards . for all of it."


def setting_for(store: Store, typed: str | os.PathLike[str]) -> str:
    """What `cardsFolder` must say for a folder that was typed from where the store was opened."""
    top, start = store.root.parent, store.opened_from
    whole = Path(os.path.normpath(start / os.path.expanduser(typed)))
    if not whole.is_relative_to(top) and (real := Path(os.path.realpath(whole))).is_relative_to(top):
        whole = real
    setting = whole.relative_to(top).as_posix() if whole.is_relative_to(top) else str(whole)
    folder = checked_folder(top, setting if os.fspath(typed) else "", _REMEDY)
    if not folder.is_dir() and folder != top:
        raise BurrError(f"There is no folder {folder}.", "Check the name, or make the folder first.")
    if checkout := find_checkout(folder):
        if checkout.top.is_relative_to(top) and checkout.top != top:
            raise BurrError(f"{checkout.top} is another repository.", "Run `burr init --cards .` there.")
        if checkout.top == top != folder and ask_checkout(top, "check-ignore", f"./{setting}"):
            raise BurrError(f"Git ignores {folder}, and burr passes over what git ignores.", _REMEDY)
    if store.root.is_dir() and not store.roots.in_place and (cards := _card_count(store)):
        raise BurrError(
            f"The store has {count(cards, 'card')} in {store.roots.cards}, which would no longer be read.",
            f"Move the files there into {folder} first, or copy that folder in with `burr import`.",
        )
    return setting


def _card_count(store: Store) -> int:
    return len(store.refresh(quiet=True).tree.where("kind = 'card'"))


def suggestion(store: Store) -> str | None:
    """For a store with no cards: the top-level folder that holds most of the repository's Markdown, or the whole."""
    top = store.root.parent
    if store.roots.in_place or _card_count(store):
        return None
    listed = ask_checkout(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    paths = [path.split("/") for path in listed if path and not any(map(names.is_dropping, path.split("/")))]
    notes = [parts for parts in paths if names.is_note_name(parts[-1])]
    folders = Counter(parts[0] for parts in notes if len(parts) > 1)
    vaults = [folder for folder in folders if (top / folder / ".obsidian").is_dir()]
    folder, number = next(
        ((each, folders[each]) for each in vaults), next(iter(folders.most_common(1)), ("", 0))
    )
    is_mostly_notes = (
        len(notes) > 4 and len(notes) * 2 > len(paths) and number * 2 <= len(notes) and not vaults
    )
    if is_mostly_notes or (top / ".obsidian").is_dir():
        folder, number = ".", len(notes)
    if number < _WORTH_SUGGESTING:
        return None
    typed = shlex.quote(os.path.relpath(top / folder, store.opened_from))
    where = "This repository" if folder == "." else f"{folder}/"
    return (
        f"{where} holds {count(number, 'Markdown note')}. To use them as they are: burr init --cards {typed}"
    )
