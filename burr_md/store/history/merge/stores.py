"""The three-way merge of whole stores, card by card. `merge`, `sync` and `undo` all use it. It writes nothing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from burr_md.errors import BurrError
from burr_md.store.history.merge.changes import Changes
from burr_md.store.history.merge.dispute import Choice, Dispute, Kind
from burr_md.store.history.merge.files import merge_file
from burr_md.store.history.merge.places import Places
from burr_md.store.history.merge.positions import side_with_the_position
from burr_md.store.history.merge.relinking import Relinker, Repairs, repaired
from burr_md.store.history.merge.sides import Side
from burr_md.store.layout import names
from burr_md.store.links.graph import links_from, links_naming, names_of
from burr_md.store.notes.document import Document
from burr_md.store.read.snapshot import Snapshot


class Merge:
    """`result` is the merged store. `disputes` has all true disagreements, even those that `choose` decided.

    An undecided one about a text leaves both versions in it, between markers that bear the sides' `labels`.
    """

    def __init__(
        self,
        base: Snapshot,
        ours: Snapshot,
        theirs: Snapshot,
        choose: Callable[[str], Choice | None] = lambda _: None,
        labels: tuple[str, str] = ("ours", "theirs"),
    ) -> None:
        self.base, self.ours, self.theirs = (Side(base, each) for each in (base, ours, theirs))
        self.sides = self.base, self.ours, self.theirs
        for side in self.sides:
            side.notice_folders([*self.ours.changed, *self.theirs.changed])
        self._choose, self._labels = choose, labels
        self._changes = Changes(self.base, self.ours), Changes(self.base, self.theirs)
        self._places = Places(*self._changes, choose)
        self._written: dict[str, bytes] = {}  # by blob id
        self.disputes = self._places.disputes
        self.paths = {key: path for key in self._places.keys if (path := self._places.path(key))}
        self._drafted = {key: self._newest(key).blob(key) or "" for key in self.paths}
        linking = {key: key for key in self._linking_to_what_moved() if key not in self._places.keys}
        blobs = {path: self._merged_blob(key) for key, path in (self.paths | linking).items()}
        self.paths |= linking
        self.result = self._snapshot_with(blobs)

    def path(self, key: str) -> str | None:
        """Where a file or folder of any side lies in the result."""
        return self._places.path(key)

    def moves(self) -> dict[str, str]:
        """The new path of each of our files that has one."""
        pairs = ((self.ours.path(key), path) for key, path in self.paths.items())
        return {old: new for old, new in pairs if old and old != new}

    def _newest(self, key: str) -> Side:
        """A side that has the file, and has changed it if either has."""
        having = [side for side in (self.ours, self.theirs) if side.path(key)]
        return max(having, key=lambda side: (side.blob(key) != self.base.blob(key), side.blob(key)))

    def _snapshot_with(self, blobs: Mapping[str, str]) -> Snapshot:
        ours, written = self.ours.snapshot, self._written
        holders = {side.blob(key): (side, key) for key in self._places.keys for side in self.sides[::-1]}

        def read(path: str, blob: str) -> bytes:
            if blob in written:
                return written[blob]
            if blob not in holders:
                return ours.source(path, blob)
            side, key = holders[blob]
            return side.read(key) or b""

        gone = dict.fromkeys(filter(None, map(self.ours.path, self._places.keys)))
        return ours.with_files(gone | dict(blobs), read)

    # Links. Each version of a note is first rewritten for the merged tree, so that no move makes texts differ.

    @cached_property
    def _relinker(self) -> Relinker:
        draft = self._snapshot_with({self.paths[key]: blob for key, blob in self._drafted.items()})
        return Relinker(self.sides, draft, self.path)

    def _linking_to_what_moved(self) -> Iterator[str]:
        base, moved = self.base.snapshot, list[str]()
        for key, path in self.paths.items():
            if key != path and self.base.path(key):
                moved += [path, *(names_of(base, note) if (note := self.base.note(key)) else [key])]
        return (row.source for row in links_naming(base, moved))

    def _has_links(self, side: Side, key: str) -> bool:
        """Most notes have none, and then no draft is needed."""
        return any(links_from(side.snapshot, side.path(key) or ""))

    # Texts.

    def _merged_blob(self, key: str) -> str:
        having = [side for side in (self.ours, self.theirs) if side.path(key)]
        changed = [side for side in having if side.blob(key) != self.base.blob(key)]
        if len({side.blob(key) for side in changed}) > 1:
            data = self._merged_text(key)
        else:
            # The links of an unchanged text are best read on the side where it has stayed.
            side = min(changed or having, key=lambda side: (side.path(key) != key, side.path(key)))
            ordering = self._ordering(key) if changed and len(having) == 2 else side
            repairs = self._relinker.repairs(side, key) if self._has_links(side, key) else {}
            if ordering in (side, None) and not repairs:
                return side.blob(key) or ""
            data = self._version(side, key, repairs, ordering)
        self._written[blob := names.blob_id(data)] = data
        return blob

    def _version(self, side: Side, key: str, repairs: Repairs, ordering: Side | None) -> bytes:
        """A side's text, with links that suit the merged tree, and with the `order` that `ordering` gives it."""
        data = repaired(side.read(key) or b"", repairs)[0]
        if ordering and ordering is not side:
            with suppress(BurrError):
                (document := Document(data)).copy("order", Document(ordering.read(key) or b""))
                return document.to_bytes()
        return data

    def _merged_text(self, key: str) -> bytes:
        ordering, has_links = self._ordering(key), any(self._has_links(side, key) for side in self.sides)
        repairs = self._relinker.agreeing_repairs(key) if has_links else {}
        base, ours, theirs = (
            self._version(side, key, repairs.get(side, {}), ordering) for side in self.sides
        )
        merged = merge_file(self.paths[key], base if self.base.path(key) else None, ours, theirs)
        for field, mine, other in merged.clashes:
            kind: Kind = "key" if field else "passage" if merged.is_text else "file"
            self.disputes.append(Dispute(key, kind, mine, other, field))
        if (choice := self._choose(key)) == "theirs":
            return merged.theirs
        is_open = merged.clashes and merged.is_text and not choice
        return merged.marked(*self._labels) if is_open else merged.ours

    def _ordering(self, key: str) -> Side | None:
        side, dispute = side_with_the_position(key, self._places.spot(key).holder, *self._changes)
        if dispute:
            self.disputes.append(dispute)
        return self.theirs if dispute and self._choose(key) == "theirs" else side
