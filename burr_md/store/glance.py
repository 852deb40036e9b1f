"""A listing of a store's files that was made a moment ago, and may stand in for one made now.

Asking the system about every file is the largest cost of a command on a large store. A command therefore has
child processes do it while Python is still importing, and does not do it again merely because it has taken the lock.
"""

import marshal
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from burr_md.store import disk
from burr_md.store.catalog import Catalog
from burr_md.store.history.level import read_head
from burr_md.store.listing import Listed, Listing

if TYPE_CHECKING:
    from burr_md.store.store import Store

_WORTH_A_PROCESS = 150_000  # bytes of catalog: about 500 notes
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


class _Ahead(NamedTuple):
    moment: Moment
    catalog: Catalog
    known: Listing  # the catalog's when the children began
    children: list[tuple[int, int, list[str]]]  # each one's process id, pipe and folders


_ahead: dict[Path, _Ahead] = {}


def moment_of(store: "Store") -> Moment:
    turn = None if store.local.is_symlink() else disk.read_if_present(store.local / "turn")
    head = read_head(store.state / "history") if store.state else ""
    return Moment(turn, head, store.branch(), os.path.lexists(store.local / "pending/applying"))


def glance_ahead(store: "Store") -> None:
    """Only for a process that has no threads yet, and will look at the store at once."""
    with suppress(OSError, AttributeError):  # no catalog yet, or no `fork`
        if store.state and (size := os.path.getsize(store.state / "cache/catalog")) >= _WORTH_A_PROCESS:
            ahead = _ahead[store.root] = _Ahead(moment_of(store), store.catalog, store.catalog.listing, [])
            shares = min(1 + size // _WORTH_ANOTHER, os.cpu_count() or 1)
            for share in range(shares):
                (source, sink), prefixes = os.pipe(), list(filter(None, ahead.known))[share::shares]
                if not (child := os.fork()):
                    _list_in_child(ahead, prefixes, source, sink)
                os.close(sink)
                ahead.children.append((child, source, prefixes))


def _list_in_child(ahead: _Ahead, prefixes: list[str], source: int, sink: int) -> NoReturn:
    """Report those of some known folders that have changed. The parent lists any new ones."""
    try:
        for descriptor in (0, 1, 2, source, *(pipe for _, pipe, _ in ahead.children)):
            os.close(descriptor)
        found = zip(prefixes, map(ahead.catalog.lister().folder, prefixes), strict=True)
        changed = {prefix: now and tuple(now) for prefix, now in found if now is not ahead.known[prefix]}
        with open(sink, "wb") as pipe:
            pipe.write(marshal.dumps(changed))
    finally:
        os._exit(0)


def catalog_for(store: "Store") -> Catalog:
    ahead = _ahead.get(store.root)
    return ahead.catalog if ahead else Catalog(store.root, store.cache())


def glance(store: "Store", earlier: Glance | None = None) -> Glance:
    """The files now. An earlier listing is used if no burr has done anything since it was begun."""
    catalog = store.catalog
    ahead, now = _collect(store), moment_of(store)
    earlier, ahead = (
        each if each and each.moment == now and not now.midway else None for each in (earlier, ahead)
    )
    return earlier or Glance(now, catalog.lister().store(ahead.listing if ahead else {}))


def drop_ahead(store: "Store") -> None:
    """A listing does not outlast a wait, during which a person may have changed anything."""
    _collect(store)


def _collect(store: "Store") -> Glance | None:
    if (ahead := _ahead.pop(store.root, None)) is None:
        return None
    listing: Listing = {}
    for child, source, prefixes in ahead.children:
        with open(source, "rb") as pipe, suppress(EOFError, ValueError):  # as when the child was killed
            changed = marshal.loads(pipe.read())
            listing |= {prefix: ahead.known[prefix] for prefix in prefixes if prefix not in changed}
            listing |= {prefix: Listed._make(row) for prefix, row in changed.items() if row}
        with suppress(ChildProcessError):
            os.waitpid(child, 0)
    return Glance(ahead.moment, listing)
