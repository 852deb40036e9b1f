"""A listing of a store's files that was made a moment ago, and may stand in for one made now.

Asking the system about every file is the largest cost of a command on a large store. A command therefore has a
child process do it while Python is still importing, and does not do it again merely because it has taken the lock.
"""

import marshal
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from burr_md.store import disk
from burr_md.store.history.level import read_head
from burr_md.store.listing import Listing, list_store

if TYPE_CHECKING:
    from burr_md.store.store import Store

_WORTH_A_PROCESS = 150_000  # bytes of catalog: about a thousand notes

_ahead: dict[Path, tuple["Moment", int, int]] = {}


class Moment(NamedTuple):
    """While this stays the same, no other burr has written to the store or recorded an edit, on this branch."""

    turn: bytes | None  # a token that each writer replaces before it touches a note
    head: str
    branch: str | None
    midway: bool  # a writer is renaming files, or died doing so


class Glance(NamedTuple):
    moment: Moment
    listing: Listing


def moment_of(store: "Store") -> Moment:
    turn = None if store.local.is_symlink() else disk.read_if_present(store.local / "turn")
    head = read_head(store.state / "history") if store.state else ""
    return Moment(turn, head, store.branch(), os.path.lexists(store.local / "pending/applying"))


def glance_ahead(store: "Store") -> None:
    """Only for a process that has no threads yet, and will look at the store at once."""
    with suppress(OSError, AttributeError):  # no catalog yet, or no `fork`
        if store.state and os.path.getsize(store.state / "cache/catalog") >= _WORTH_A_PROCESS:
            moment, (source, sink) = moment_of(store), os.pipe()
            if child := os.fork():
                os.close(sink)
                _ahead[store.root] = moment, child, source
                return
            try:
                for descriptor in (0, 1, 2, source):
                    os.close(descriptor)
                with open(sink, "wb") as pipe:
                    pipe.write(marshal.dumps(tuple(list_store(store.root)), 2))
            finally:
                os._exit(0)


def glance(store: "Store", earlier: Glance | None = None) -> Glance:
    """The files now. An earlier listing is used if no burr has done anything since it was begun."""
    if store.root in _ahead:
        store.catalog.snapshot().tree  # noqa: B018 - most commands need it, and the child may still be busy
        earlier = _collect(*_ahead.pop(store.root))
    now = moment_of(store)
    return (
        earlier
        if earlier and earlier.moment == now and not now.midway
        else Glance(now, list_store(store.root))
    )


def drop_ahead(store: "Store") -> None:
    """A listing does not outlast a wait, during which a person may have changed anything."""
    if store.root in _ahead:
        _collect(*_ahead.pop(store.root))


def _collect(moment: Moment, child: int, source: int) -> Glance | None:
    with open(source, "rb") as pipe:
        data = pipe.read()
    with suppress(ChildProcessError):
        os.waitpid(child, 0)
    try:
        return Glance(moment, Listing(*marshal.loads(data)))
    except (EOFError, ValueError):
        return None
