"""Keeping what a person did to the files, before or since git stopped, when a merge takes their place."""

from collections.abc import Iterable

from burr_md.errors import BurrError
from burr_md.store.history.describe import differing_paths
from burr_md.store.history.merge.dispute import IN_THE_TEXT, Choice, Dispute
from burr_md.store.history.merge.files import has_markers, without_markers
from burr_md.store.history.merge.relinking import moved
from burr_md.store.history.merge.sides import Side
from burr_md.store.history.merge.stores import Merge
from burr_md.store.layout import names
from burr_md.store.notes.facts import claimed_id
from burr_md.store.read.snapshot import Snapshot
from burr_md.teams.disagreements import file_of
from burr_md.teams.stopped import STASH_POP, Stop


def as_git_left_it(left: Snapshot, merge: Merge, stop: Stop) -> Snapshot:
    """The files that git wrote, less the person's edits.

    Git's record of them includes what was staged before a stash was popped, and an old git keeps no record. A text
    is then taken for the person's if git could not have made it from the three sides.
    """
    if stop.left and stop.operation != STASH_POP:
        return left
    base, ours, theirs = (side.snapshot.files for side in merge.sides)
    known = {*base.values(), *ours.values(), *theirs.values()}
    on_both = {
        path for key, path in merge.paths.items() if len({side.blob(key) for side in merge.sides}) == 3
    }

    def is_the_persons(path: str) -> bool:
        if path not in left.files:
            return base.get(path) == ours[path] == theirs.get(path) and ours[path] not in left.files.values()
        is_combined = bool(stop.left) and path in on_both
        return left.files[path] not in known and not is_combined and not has_markers(left.read(path))

    edited = filter(is_the_persons, differing_paths(merge.ours.snapshot, left))
    return left.with_contents({p: merge.ours.snapshot.read(p) if p in ours else None for p in edited})


class HandEdits:
    """The differences between the files as a program `left` them and as they are `now`, by the keys of a `merge`.

    To stage a file that was unmerged is to accept it as it is, so the paths that were `accepted` count too.
    """

    def __init__(
        self, merge: Merge, left: Snapshot, now: Snapshot, accepted: Iterable[str], unmerged: Iterable[str]
    ) -> None:
        self._merge, self._now = merge, now
        self._merged_keys = {path: key for key, path in merge.paths.items()}
        self._texts: dict[str, str] = {}  # by key, the path that has the person's text
        self._places: dict[str, str | None] = {}  # by key, where they put the file; None if they removed it
        self._strangers: list[str] = []  # files that no side has
        self._since = Side(left, now)
        edited = self._since.changed
        lying: dict[str | None, list[str]] = {}
        for path in sorted(
            {*edited, *differing_paths(now, merge.result), *self._merged_keys} & now.files.keys()
        ):
            lying.setdefault(self._key_at(path, now), []).append(path)
        disputed = {file_of(merge, dispute) for dispute in merge.disputes}
        disputed -= {self._key_at(path, now) for path in unmerged}
        for path in accepted:
            copies = lying.get((key := self._key_at(path, now)), [])
            if (
                key
                and key in disputed
                and len(copies) < 2
                and not any(has_markers(now.read(p)) for p in copies)
            ):
                self._places[key] = next(iter(copies), None)
                if copies and any(each.key == key and each.kind in IN_THE_TEXT for each in merge.disputes):
                    self._texts[key] = copies[0]
        for path in edited:
            self._take_in(path, left, lying)

    def _take_in(self, path: str, left: Snapshot, lying: dict[str | None, list[str]]) -> None:
        is_present = path in self._now.files
        key = self._key_at(path, self._now if is_present else left)
        copies = lying.get(key, [])
        is_a_copy = path not in left.files and any(each in left.files for each in copies)
        if is_present and (key is None or is_a_copy or self._texts.get(key, path) != path):
            self._strangers.append(path)
        elif key is not None:
            if is_present:
                self._texts[key] = path
            if not is_present or path not in left.files:
                self._places[key] = path if is_present else next(iter(copies), None)

    def _key_at(self, path: str, snapshot: Snapshot) -> str | None:
        merge, note = self._merge, snapshot.tree.at(path)
        if path in self._merged_keys:
            return self._merged_keys[path]
        for side in (merge.ours, merge.theirs):
            if path in side.snapshot.files:
                return side.key(path)
        for side in (merge.ours, merge.theirs) if note else ():
            if note and (same := side.snapshot.tree.with_id(claimed_id(path, note.facts))) and same.path:
                return side.key(same.path)
        # A note with no id may have been moved since.
        earlier = self._since.key(path) if snapshot is self._now else path
        return self._key_at(earlier, self._since.base) if earlier != path and earlier[0] != "+" else None

    def settles(self, dispute: Dispute) -> bool:
        if dispute.kind in IN_THE_TEXT:
            return dispute.key in self._texts or self._places.get(dispute.key, "") is None
        return file_of(self._merge, dispute) in self._places

    def unfinished(self) -> list[Dispute]:
        """The texts that a person has started on, and that still have markers."""
        keys = [key for key in self._texts if key in self._merge.paths]
        marked = [key for key in keys if has_markers(self._now.read(self._texts[key]))]
        quoting = {key for key in marked for side in self._merge.sides if has_markers(side.read(key) or b"")}
        return [Dispute(key, "markers", "", "") for key in marked if key not in quoting]

    def paths_of(self, merge: Merge) -> dict[str, str | None]:
        """Where each file lies that the person has touched, once their edits are laid over `merge`."""
        texts = {key: merge.path(key) or path for key, path in self._texts.items()}
        return {**texts, **self._places}

    def to_stage(self, merge: Merge, staged: set[str]) -> set[str]:
        """What a person has not committed is staged only with a note that the merge is about, or a disputed branch."""
        cards = (merge.result.tree.at(merge.path(dispute.key) or "") for dispute in merge.disputes)
        folders = tuple(f"{folder}/" for card in cards if card for folder in card.folders)
        paths = {path for path in self._strangers if names.base_name(path) == names.KEEP}
        for key, path in self.paths_of(merge).items():
            before = {merge.path(key) or "", merge.ours.path(key) or ""}
            if before & staged or (key in self._places and any(each.startswith(folders) for each in before)):
                paths |= {*before, path or ""}
        return paths - {""}

    def over(self, merge: Merge, choice: Choice | None) -> Snapshot:
        """The result of a merge of the same sides, with the person's edits. `choice` decides the markers in them."""
        now, result, paths = self._now, merge.result, self.paths_of(merge)
        contents: dict[str, bytes | None] = dict.fromkeys(filter(None, map(merge.path, paths)))
        unfinished = {dispute.key for dispute in self.unfinished()}

        def put(path: str, data: bytes) -> None:
            if contents.get(path, result.files.get(path)) is not None:
                raise BurrError(f"{now.roots.file(path)} is in the way.", "Move it aside and try again.")
            contents[path] = data

        for key, path in paths.items():
            if path and key in self._texts:
                data = now.read(self._texts[key])
                put(path, without_markers(data, choice) if choice and key in unfinished else data)
            elif path:
                put(path, result.read(merged) if (merged := merge.path(key)) else now.read(path))
        for path in self._strangers:  # a new card follows its parent
            folder, slash, name = path.rpartition("/")
            put(f"{moved(merge.ours, merge.path, folder)}{slash}{name}", now.read(path))
        return result.with_contents(contents)
