"""Keeping history up to date with the files, and making sure that it holds a text before the text's file goes."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from burr_md.errors import StaleError
from burr_md.notices import notify, track
from burr_md.store.history.branch import DETACHED
from burr_md.store.history.describe import describe, differing_paths
from burr_md.store.history.entry import Applied, Entry, Kind
from burr_md.store.history.git import GitError, ask_checkout
from burr_md.store.history.moves import moved_by_hand, renamed_ids, with_later_ids
from burr_md.store.history.progress import is_up_to_date, read_progress, write_progress
from burr_md.store.history.repository import History, Update, deletions_first
from burr_md.store.layout import disk
from burr_md.store.layout.location import find_checkout
from burr_md.store.layout.names import CONFIG, is_attachment_name, kind_of
from burr_md.store.layout.roots import Roots, stated_folder
from burr_md.store.read.snapshot import Snapshot
from burr_md.text.dates import timestamp
from burr_md.text.wording import count


class Recorder:
    """Writes a store's history. Whoever makes one holds the store's lock."""

    def __init__(self, history: History, roots: Roots, branch: str | None, *, adopts: bool = False) -> None:
        """One that `adopts` is the first to look at a new cards' folder. What it finds there is nobody's edit."""
        self.history, self._adopts = history, adopts
        self._roots = roots
        self._branch = branch
        self._is_complete = False
        self._head = history.head()

    def catch_up(self, snapshot: Snapshot, previous: Snapshot | None = None) -> None:
        """Record whatever was done to the files outside burr. A `previous` snapshot may save asking git for its own."""
        self._is_complete = is_up_to_date(self.history.path, snapshot.digest, self._branch)
        if self._is_complete:
            return
        progress = read_progress(self.history.path)
        is_held = (
            previous
            and progress
            and (progress.head, progress.digest) == (self.history.head(), previous.digest)
        )
        try:
            self._record_difference(snapshot, previous if is_held else None)
        except (GitError, OSError):
            if not self.set_aside_if_damaged():
                raise
            self._record_difference(snapshot)

    def secure(self, snapshot: Snapshot, files: Mapping[str, bytes]) -> None:
        """Read these files back from history, before a change destroys them."""
        try:
            self._read_back(snapshot, files)
        except GitError:
            if not self.set_aside_if_damaged():
                raise
            self.catch_up(snapshot)
            self._read_back(snapshot, files)

    def record(self, change: Applied, after: Snapshot) -> Entry:
        """Record a command. If history proves damaged, the new one starts just before it, so that it can be undone."""
        try:
            return self._record_change(change, after)
        except (GitError, OSError):
            if not self.set_aside_if_damaged():
                raise
            self.catch_up(self._before(change, after))
            return self._record_change(change, after)

    def record_interrupted(self, change: Applied, now: Snapshot) -> None:
        """Record a command that had written all its files when it was killed."""
        intact = [path for path, blob in change.blobs.items() if now.files.get(path) == blob]
        try:
            newest = next(self.history.entries(), None)
            if newest and newest.token != change.entry.token:
                self._commit(change.entry, self._contents(intact, now))
            if newest:
                self._require_undoable(change)
                return
        except GitError:
            if not self.set_aside_if_damaged():
                raise
        self.catch_up(self._before(change, now))
        self._commit(change.entry, self._contents(intact, now))

    def record_claimed(self, entry: Entry, path: str, snapshot: Snapshot) -> None:
        with suppress(GitError):  # catching up meets the same trouble, and records the edit as an outside one
            if self._head and self.history.files(self._head, [path]).get(path) != snapshot.files.get(path):
                self._commit(entry, self._contents([path], snapshot))

    def set_aside_if_damaged(self) -> bool:
        path = self.history.path
        if not os.path.lexists(path):
            notify(f"The history at {path} has vanished, and a new one starts now.")
        elif self.history.is_sound():
            return False
        else:
            stamp = "".join(filter(str.isdigit, timestamp()))
            aside = path.rename(path.with_name(f"history.damaged-{stamp}"))
            notify(f"The history was damaged. It has been set aside as {aside}, and a new one starts now.")
        self._head = ""
        return True

    def _read_back(self, snapshot: Snapshot, files: Mapping[str, bytes]) -> None:
        self._require_same_head()
        recorded = self.history.files(self._head, files)
        if behind := [path for path in files if recorded.get(path) != snapshot.blob(path)]:
            write_progress(self.history.path, None, self._branch)
            raise StaleError(behind[0])
        if not self.history.holds(files.values()):
            raise GitError("cat-file", "history has lost a note's text")

    def _record_change(self, change: Applied, after: Snapshot) -> Entry:
        self._require_same_head()
        if not self._head and not self.history.path.exists():
            self.history.create()
        updates = [
            (path, change.contents.get(blob or "", blob)) for path, blob in deletions_first(change.blobs)
        ]
        entry = self._commit(change.entry._replace(branch=self._branch), track("Recording", updates))
        self._require_undoable(change)
        self._mark(after)
        return entry

    def _commit(self, entry: Entry, updates: Iterator[Update]) -> Entry:
        entry = self.history.commit(entry, updates)
        self._head = entry.rev
        return entry

    def _require_same_head(self) -> None:
        if self.history.head() != self._head:
            raise GitError("rev-parse", "history has changed under burr")

    def _require_undoable(self, change: Applied) -> None:
        """Read what `undo` will. Git does not write an object again that it has already, even if that is damaged."""
        if any(change.old_blobs.values()):
            self.history.require_readable(self._head)

    def _before(self, change: Applied, after: Snapshot) -> Snapshot:
        """The store before a change, from the files as they are and those that it displaced."""

        lying_at = {blob: path for path, blob in after.files.items()}

        def read(_: str, blob: str) -> bytes:
            return change.contents[blob] if blob in change.contents else after.read(lying_at[blob])

        at_hand = change.contents.keys() | lying_at.keys()
        return after.after(
            ((path, old if old in at_hand else None) for path, old in change.old_blobs.items()), read
        )

    def _record_difference(self, snapshot: Snapshot, before: Snapshot | None = None) -> None:
        if os.path.lexists(self.history.path) and not self.history.head():  # empty, or has it lost its ref?
            self.set_aside_if_damaged()
        if not self.history.path.exists():
            self.history.create()
        self._head = self.history.head()
        before = before or self.history.snapshot(self._head, snapshot)
        paths = differing_paths(before, snapshot)
        self._is_complete = True
        if paths:
            renamed = {}
            with suppress(StaleError):
                renamed = renamed_ids(
                    before, snapshot, moved_by_hand(before, snapshot, paths, self.history.blobs)
                )
            summary, ids = describe(with_later_ids(before, renamed), snapshot, paths)
            kind: Kind = "outside"
            if not self._head:
                kind, summary = "start", f"start with {count(len(ids), 'note')}"
            elif self._adopts or self._has_other_cards(before, snapshot):
                notes = snapshot.catalog.rows("SELECT count(claimed_id) FROM files")[0][0]
                kind, summary = "start", f"start with {count(notes, 'note')} in {self._roots.cards.name}"
            elif self._roots.in_place and all(_is_newly_linked(path, before) for path in paths):
                kind, summary = "start", f"start to keep {count(len(paths), 'attachment')}"
            elif self._switched():
                kind, summary = "switch", f"switch to {self._branch}: {summary}"
            self._commit(
                Entry.new(summary, kind, self._branch, ids, renamed=renamed), self._contents(paths, snapshot)
            )
        self._mark(snapshot)

    def _contents(self, paths: Collection[str], snapshot: Snapshot) -> Iterator[Update]:
        blobs: Mapping[str, str | None] = {path: snapshot.files.get(path) for path in paths}
        for path, blob in track("Recording", deletions_first(blobs)):
            try:
                yield path, snapshot.read(path) if blob else None
            except StaleError:
                # It has changed again since the snapshot, so the next command will compare afresh.
                self._is_complete = False
                yield path, disk.read_if_present(self._roots.file(path))

    def _has_other_cards(self, before: Snapshot, now: Snapshot) -> bool:
        """Whether the cards' folder is another. Undoing that would write one folder's notes into the other."""
        old, new = (side.blob(CONFIG) or "" for side in (before, now))
        if old == new:
            return False
        earlier = self.history.blobs([old] if old else []).get(old, b"")
        return stated_folder(earlier) != stated_folder(disk.read_if_present(self._roots.file(CONFIG)) or b"")

    def _switched(self) -> bool:
        """Whether a change of branch, rather than a person, is likely to have changed the files."""
        progress = read_progress(self.history.path)
        last = progress.branch if progress else next(self.history.entries()).branch
        if last == self._branch:
            return False
        checkout = find_checkout(self._roots.root.parent)
        if last is None or checkout is None:
            return True
        # A new branch starts with the same store as the old one, so what differs on it was done by hand.
        sides = (last.removeprefix(DETACHED), "HEAD")
        folders = [str(self._roots.root), str(self._roots.cards)]
        command = ("--literal-pathspecs", "ls-tree", "-r", "--end-of-options")
        old, new = (ask_checkout(checkout.top, *command, side, *folders) for side in sides)
        return old != new

    def _mark(self, snapshot: Snapshot) -> None:
        write_progress(self.history.path, snapshot.digest if self._is_complete else None, self._branch)
        self.history.compact()


def _is_newly_linked(path: str, before: Snapshot) -> bool:
    """In place, an attachment is tracked once a note links to it. Nobody need have touched its file."""
    return kind_of(path) == "card" and is_attachment_name(path) and not before.blob(path)
