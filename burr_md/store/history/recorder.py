"""Keeping history level with the files: it remembers how far it has got, and catches up from a snapshot."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from burr_md.notices import notify, track
from burr_md.store import disk
from burr_md.store.git import GitError, ask_checkout
from burr_md.store.history.describe import describe
from burr_md.store.history.entry import Entry, Kind
from burr_md.store.history.level import is_level, read_level, write_level
from burr_md.store.history.repository import History, Update, deletions_first
from burr_md.store.location import DETACHED, find_checkout
from burr_md.store.snapshot import Snapshot, blob_id
from burr_md.text.dates import timestamp
from burr_md.text.wording import count


class Recorder:
    """Writes a store's history. Whoever makes one holds the store's lock."""

    def __init__(self, history: History, root: Path, branch: str | None) -> None:
        self.history = history
        self._root = root
        self._branch = branch
        self._level = False

    def catch_up(self, snapshot: Snapshot, previous: Snapshot | None = None) -> None:
        """Record whatever was done to the files outside burr. A `previous` snapshot may save asking git for its own."""
        self._level = is_level(self.history.path, snapshot.digest, self._branch)
        if self._level:
            return
        level = read_level(self.history.path)
        is_held = previous and level and (level.head, level.digest) == (self.history.head(), previous.digest)
        try:
            self._record_difference(snapshot, previous if is_held else None)
        except GitError:
            if not self.set_aside_if_damaged():
                raise
            self._record_difference(snapshot)

    def record(
        self, entry: Entry, blobs: Mapping[str, str | None], contents: Mapping[str, bytes], after: Snapshot
    ) -> Entry:
        """Record a command, given each touched path's new blob id and the bytes of the new blobs."""
        updates = [(path, contents.get(blob or "", blob)) for path, blob in deletions_first(blobs)]
        entry = self.history.commit(replace(entry, branch=self._branch), track("Recording", updates))
        self._mark(after)
        return entry

    def record_interrupted(self, entry: Entry, blobs: Mapping[str, str | None], snapshot: Snapshot) -> None:
        """Record a command that had written all its files when it was killed."""
        try:
            newest = next(self.history.entries(), None)
            if newest and newest.token != entry.token:
                intact = [path for path, blob in blobs.items() if snapshot.files.get(path) == blob]
                self.history.commit(entry, self._from_disk(intact, snapshot))
        except GitError:
            if not self.set_aside_if_damaged():
                raise

    def record_claimed(self, entry: Entry, path: str, snapshot: Snapshot) -> None:
        head = self.history.head()
        if head and self.history.files(head).get(path) != snapshot.files.get(path):
            self.history.commit(entry, self._from_disk([path], snapshot))

    def set_aside_if_damaged(self) -> bool:
        if self.history.is_sound():
            return False
        stamp = "".join(filter(str.isdigit, timestamp()))
        aside = self.history.path.rename(self.history.path.with_name(f"history.damaged-{stamp}"))
        notify(f"The history was damaged. It has been set aside as {aside}, and a new one starts now.")
        return True

    def _record_difference(self, snapshot: Snapshot, before: Snapshot | None = None) -> None:
        if self.history.path.exists() and not self.history.head():  # empty, or has it lost its ref?
            self.set_aside_if_damaged()
        if not self.history.path.exists():
            self.history.create()
        before = before or self.history.snapshot(self.history.head(), snapshot)
        paths = before.differing(snapshot)
        self._level = True
        if paths:
            summary, ids = describe(before, snapshot, paths)
            kind: Kind = "outside"
            if not self.history.head():
                kind, summary = "start", f"start with {count(len(ids), 'note')}"
            elif self._switched():
                kind, summary = "switch", f"switch to {self._branch}: {summary}"
            self.history.commit(Entry(summary, kind, self._branch, ids), self._from_disk(paths, snapshot))
        self._mark(snapshot)

    def _from_disk(self, paths: Collection[str], snapshot: Snapshot) -> Iterator[Update]:
        blobs = deletions_first({path: snapshot.files.get(path) for path in paths})
        for path, blob in track("Recording", blobs):
            data = disk.read_if_present(self._root / path) if blob else None
            if blob and (data is None or blob_id(data) != blob):
                self._level = False  # changed again since the snapshot: the next command will compare afresh
            yield path, data

    def _switched(self) -> bool:
        """Whether a change of branch, rather than a person, is likely to have changed the files."""
        level = read_level(self.history.path)
        last = level.branch if level else next(self.history.entries()).branch
        if last == self._branch:
            return False
        checkout = find_checkout(self._root.parent)
        if last is None or checkout is None:
            return True
        # A new branch starts with the same store as the old one, so what differs on it was done by hand.
        sides = (last.removeprefix(DETACHED), "HEAD")
        old, new = (
            ask_checkout(checkout.top, "ls-tree", "--end-of-options", side, str(self._root)) for side in sides
        )
        return old != new

    def _mark(self, snapshot: Snapshot) -> None:
        write_level(self.history.path, snapshot.digest if self._level else None, self._branch)
        self.history.compact()
