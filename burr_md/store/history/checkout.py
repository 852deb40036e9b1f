"""Questions about the user's own repository that several commands ask."""

from typing import NamedTuple

from burr_md.store.history.git import ask_checkout
from burr_md.store.layout import names
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.location import Checkout


class Staged(NamedTuple):
    """A row of git's index. An unmerged file has one for each `stage`: 1 the base, 2 ours and 3 theirs."""

    path: str  # from the top of the repository
    object_id: str
    stage: int


def own_folders(store: Layout) -> list[str]:
    """The store's files, as git takes them."""
    return [f":(literal){folder}" for folder in (store.root, store.roots.cards)]


def resolved(checkout: Checkout, name: str) -> str:
    """The id of what a revision names, or "" if it names nothing."""
    return ask_checkout(checkout.top, "rev-parse", "--quiet", "--verify", "--end-of-options", name)


def index_rows(checkout: Checkout, option: str) -> list[Staged]:
    """Those that are `--unmerged`, or with `--resolve-undo` those that were until someone staged the file."""
    rows = ask_checkout(checkout.top, "ls-files", "-z", option).split("\0")[:-1]
    parts = (row.partition("\t") for row in rows)
    return [Staged(path, facts.split()[1], int(facts[-1])) for facts, _, path in parts]


def store_path(store: Layout, checkout: Checkout, path: str) -> str | None:
    """What a snapshot would call a path of the repository, if it may be one of the store's files."""
    inner = store.roots.path_of(checkout.top / path)
    is_foreign = (
        store.roots.in_place
        and names.kind_of(inner) == "card"
        and not (names.is_note_name(inner) or names.is_attachment_name(inner))
    )
    return inner if names.is_tracked_path(inner) and not is_foreign else None


def has_unmerged_notes(store: Layout, checkout: Checkout) -> bool:
    paths = (store_path(store, checkout, row.path) for row in index_rows(checkout, "--unmerged"))
    return any(path and (names.is_note_name(path) or not store.roots.in_place) for path in paths)
