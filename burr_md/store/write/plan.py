"""A change as operations on files, worked out in full before any is carried out."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from burr_md.errors import StaleError
from burr_md.store.history.describe import differing_paths
from burr_md.store.history.edits import owner_of
from burr_md.store.layout import disk
from burr_md.store.layout.names import blob_id, is_note_name, kind_of
from burr_md.store.read.snapshot import Snapshot


class Plan:
    """Files are deleted, then moved, then written. A file may be moved and then written at its new path."""

    def __init__(
        self,
        before: Snapshot,
        deletes: set[str] | None = None,
        moves: dict[str, str] | None = None,
        writes: dict[str, bytes] | None = None,
    ) -> None:
        self.before = before
        self.deletes, self.moves, self.writes = deletes or set(), moves or {}, writes or {}

    def __bool__(self) -> bool:
        return bool(self.deletes or self.moves or self.writes)

    @cached_property
    def overwritten(self) -> dict[str, str]:
        """For each write that replaces a file, the path that this file has now."""
        sources = {target: source for source, target in self.moves.items()}
        gone = self.deletes | self.moves.keys()
        found = {path: sources.get(path) or (path not in gone and path) for path in self.writes}
        return {path: source for path, source in found.items() if source and self.before.blob(source)}

    @cached_property
    def originals(self) -> dict[str, bytes]:
        """The files that it deletes or overwrites, as they were when it was made."""
        return {path: self.before.read(path) for path in (*self.deletes, *self.overwritten.values())}

    @cached_property
    def contents(self) -> dict[str, bytes]:
        """What it writes and what it displaces, by blob id."""
        return {blob_id(data): data for data in (*self.originals.values(), *self.writes.values())}

    @cached_property
    def old_blobs(self) -> dict[str, str | None]:
        return {path: self.before.blob(path) for path in self.blobs}

    @cached_property
    def blobs(self) -> dict[str, str | None]:
        """The blob id that each tracked path it touches will have, or None."""
        tracked = {source: blob for source in self.moves if (blob := self.before.blob(source))}
        return {
            **dict.fromkeys([*self.deletes, *tracked]),
            **{self.moves[source]: blob for source, blob in tracked.items()},
            **{path: blob_id(data) for path, data in self.writes.items()},
        }

    def leave_attachments(self, *, deleting: bool) -> None:
        """In place, history gains and loses an attachment as links come and go, while its file was there all along."""
        if not deleting:
            self.deletes = {path for path in self.deletes if is_note_name(path) or kind_of(path) != "card"}
        for path in [path for path in self.writes if not is_note_name(path) and not self.before.blob(path)]:
            if disk.read_if_present(self.before.roots.locate(path)) == self.writes[path]:
                del self.writes[path]

    def changed_paths(self) -> list[str]:
        return sorted(path for path, blob in self.blobs.items() if blob != self.old_blobs[path])

    def result(self) -> Snapshot:
        """The store as it will be. A file that only moves is read where it lies at that moment."""
        sources = {target: source for source, target in self.moves.items()}
        # The snapshot outlives the plan, and must not keep the one before it alive.
        contents, read_disk = self.contents, self.before.source

        def read(path: str, blob: str) -> bytes:
            if blob in contents:
                return contents[blob]
            with suppress(StaleError):
                return read_disk(path, blob)
            return read_disk(sources.get(path, path), blob)

        after = self.before.after(self.blobs.items(), read)
        after.untracked = {self.moves.get(path, path): why for path, why in self.before.untracked.items()}
        return after


def plan_to_become(current: Snapshot, target: Snapshot, moves: Mapping[str, str]) -> Plan:
    """Turn the files into exactly `target`'s. A note that lies elsewhere is renamed, so it is never absent."""
    plan = Plan(current)
    differing = differing_paths(current, target)
    leaving = {path: current.files[path] for path in differing if path not in target.files}
    by_blob = {blob: path for path, blob in leaving.items()}
    sources = {new: old for old, new in moves.items() if old in leaving}
    for path in differing:
        if path not in target.files:
            continue
        source: str | None = path
        if path not in current.files:
            note = target.tree.at(path)
            same = current.tree.with_id(note.id) if note else None
            source = same.path if same and same.path in leaving else by_blob.get(target.files[path])
            source = sources.get(path) or (None if source in moves else source)
            if source in leaving:
                plan.moves[source] = path
                del leaving[source]
            else:
                source = None
        if source is None or current.files[source] != target.files[path]:
            plan.writes[path] = target.read(path)
    plan.deletes = set(leaving)
    for path in () if current.roots.in_place else current.untracked:
        owner, folder = owner_of(current.tree, path)
        moved = target.tree.with_id(owner.id) if owner else None
        if moved and moved.folders and folder not in moved.folders:
            plan.moves[path] = moved.folders[0] + path[len(folder) :]
    return plan
