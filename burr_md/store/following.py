"""A store for a program that stays open and asks often: it looks at the files again only when they may have changed.

On Linux the system says when that is, and has said so by the time a write returns, so no answer is stale. Elsewhere a
look is trusted for twenty times as long as one takes, which keeps looking to a twentieth of a core.
"""

import os
import sys
import time
import weakref
from collections.abc import Iterable
from contextlib import suppress

from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store

_REST = 20
_LONGEST = 30.0  # seconds; the system does not report what another machine does to a network drive


class Follower:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._snapshot: Snapshot | None = None
        self._good_until = 0.0
        # Of the two quickest looks; the others also read notes or wrote history.
        self._costs: list[float] = []
        self._watch: _Watch | None = None
        with suppress(OSError):
            self._watch = _Watch() if sys.platform == "linux" else None

    def snapshot(self) -> Snapshot:
        has_news = self._watch and self._watch.has_news()
        if self._snapshot is None or has_news or time.monotonic() >= self._good_until:
            self._good_until, started = 0.0, time.process_time()
            self._snapshot = self.store.refresh(quiet=True)
            self._good_until = time.monotonic() + self._trusted_for(time.process_time() - started)
        return self._snapshot

    def doubt(self) -> None:
        """Look again next time."""
        self._good_until = 0.0

    def _trusted_for(self, cost: float) -> float:
        store, roots = self.store, self.store.roots
        # The folders above are watched too, for a tracked one that is yet to be made.
        above = map(str, (store.root.parent, store.root, store.root / "memory", roots.cards.parent))
        try:
            if self._watch:
                # A folder that is newly watched may have changed between the look and now.
                return (
                    0.0 if self._watch.add([*above, *map(roots.locate, store.reader.folders())]) else _LONGEST
                )
        except OSError:  # the system's limit on watches
            self._watch = None
        self._costs = sorted([*self._costs, cost])[:2]
        return min(self._costs[0] * _REST, _LONGEST) if len(self._costs) > 1 else 0.0


class _Watch:
    def __init__(self) -> None:
        from inotify_simple import INotify, flags

        self._queue, self._watched = INotify(), set[int]()
        self._mask = (
            flags.CREATE | flags.DELETE | flags.MODIFY | flags.ATTRIB | flags.MOVED_FROM | flags.MOVED_TO
        )
        weakref.finalize(self, self._queue.close)

    def add(self, folders: Iterable[str]) -> bool:
        """Whether any of them is new."""
        before = len(self._watched)
        for folder in folders:
            with suppress(FileNotFoundError, NotADirectoryError):
                self._watched.add(self._queue.add_watch(os.fsencode(folder), self._mask))
        return len(self._watched) > before

    def has_news(self) -> bool:
        return bool(self._queue.read(timeout=0))
