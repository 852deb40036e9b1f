"""One look at a store's files, made as quickly as the machine allows.

Asking the system about every file is the largest cost on a large store. A command therefore has helpers do it while
Python is still importing, and does not do it again merely because it has taken the lock. A server shares each look
with its helpers.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from burr_md.store import disk
from burr_md.store.catalog import Catalog
from burr_md.store.helper import Helper
from burr_md.store.history.level import read_head
from burr_md.store.listing import Lister, Listing

if TYPE_CHECKING:
    from burr_md.store.store import Store

_WORTH_A_PROCESS = 300_000  # bytes of catalog: about a thousand notes
_WORTH_ANOTHER = 5_000_000


class Moment(NamedTuple):
    """While this stays the same, no other burr has written to the store or recorded an edit, on this branch."""

    turn: bytes | None  # a token that each writer replaces before it touches a note
    head: str
    branch: str | None
    midway: bool  # a writer is renaming files, or died doing so


class Glance(NamedTuple):
    moment: Moment
    listing: Listing

    def holds_at(self, now: Moment) -> bool:
        return self.moment == now and not now.midway


class _Ahead(NamedTuple):
    moment: Moment
    catalog: Catalog
    helpers: list[Helper]


_ahead: dict[Path, _Ahead] = {}
_staff: dict[Path, list[Helper]] = {}


def moment_of(store: "Store") -> Moment:
    turn = None if store.local.is_symlink() else disk.read_if_present(store.local / "turn")
    head = read_head(store.state / "history") if store.state else ""
    return Moment(turn, head, store.branch(), os.path.lexists(store.local / "pending/applying"))


def glance_ahead(store: "Store") -> None:
    """Only for a process that has no threads yet, and will look at the store at once."""
    if helpers := _hire(store, os.cpu_count() or 1):
        _ahead[store.root] = _Ahead(moment_of(store), store.catalog, helpers)
        lister = store.catalog.lister()
        _ask(helpers, lister, _shares(lister, len(helpers)))


@contextmanager
def with_helpers(store: "Store") -> Iterator[None]:
    """For a server that has no threads yet, and will look at the store in one thread at a time."""
    _staff[store.root] = _hire(store, (os.cpu_count() or 1) - 1)
    try:
        yield
    finally:
        for helper in _staff.pop(store.root):
            helper.dismiss()


def catalog_for(store: "Store") -> Catalog:
    ahead = _ahead.get(store.root)
    return ahead.catalog if ahead else Catalog(store.root, store.cache())


def glance(store: "Store", earlier: Glance | None = None) -> Glance:
    """The files now. An earlier listing is used if no burr has done anything since it was begun."""
    lister = store.catalog.lister()
    ahead, now = _collect(store), moment_of(store)
    if earlier and earlier.holds_at(now):
        return earlier
    listed = ahead.listing if ahead and ahead.holds_at(now) else _list_together(lister, store)
    return Glance(now, lister.whole_store(listed))


def drop_ahead(store: "Store") -> None:
    """A listing does not outlast a wait, during which a person may have changed anything."""
    _collect(store)


def _hire(store: "Store", most: int) -> list[Helper]:
    helpers: list[Helper] = []
    with suppress(OSError, AttributeError):  # no catalog yet, or no `fork`
        if store.state and (size := os.path.getsize(store.trusted / "cache/catalog")) >= _WORTH_A_PROCESS:
            while len(helpers) < min(1 + size // _WORTH_ANOTHER, most):
                helpers.append(Helper())
    return helpers


def _shares(lister: Lister, number: int) -> list[list[str]]:
    prefixes = list(filter(None, lister.known))
    return [prefixes[start::number] for start in range(number)]


def _ask(helpers: list[Helper], lister: Lister, shares: list[list[str]]) -> None:
    for helper, share in zip(helpers, shares, strict=True):
        helper.ask(lister, share)


def _list_together(lister: Lister, store: "Store") -> Listing:
    if not (helpers := _staff.get(store.root)):
        return {}
    own, *theirs = _shares(lister, len(helpers) + 1)
    _ask(helpers, lister, theirs)
    listing = {prefix: listed for prefix in own if (listed := lister.folder(prefix))}
    return listing | _answers(helpers)


def _answers(helpers: list[Helper]) -> Listing:
    return {prefix: listed for helper in helpers for prefix, listed in helper.answer().items()}


def _collect(store: "Store") -> Glance | None:
    if (ahead := _ahead.pop(store.root, None)) is None:
        return None
    listing = _answers(ahead.helpers)
    for helper in ahead.helpers:
        helper.dismiss()
    return Glance(ahead.moment, listing)
