"""What one side did to each card, in a person's terms. What burr did only to keep the books is left out."""

from bisect import bisect
from functools import cached_property
from typing import Literal, NamedTuple

from burr_md.store.history.merge.relinking import Relinker, repaired
from burr_md.store.history.merge.sides import TOP, Side
from burr_md.store.layout import names
from burr_md.store.layout.names import folder_of
from burr_md.store.notes.document import Document
from burr_md.store.notes.schema import ALIAS_KEYS, aliases_in
from burr_md.store.read.tree import Note

What = Literal["added", "removed", "moved", "reordered", "retitled", "edited", "archived", "unarchived"]

_TOLD_OTHERWISE = ("id", "title", "order", "archived")


class Texts(NamedTuple):
    """A note's keys and body before and after, less all that is no edit, and how many links only followed a move."""

    old: str
    new: str
    links: int = 0


class Changes:
    def __init__(self, base: Side, side: Side) -> None:
        self.base, self.side = base, side
        base.notice_folders(side.changed)
        self._texts: dict[str, Texts] = {}
        self._reordered: dict[Note, set[str]] = {}

    def of(self, key: str) -> list[What]:
        """What became of a note, or of a card that is only a folder."""
        old, new = self.versions(key)
        if old is None or new is None:
            return ["removed"] if old else ["added"] if new else []
        is_moved = _parent_key(self.base, old) != _parent_key(self.side, new)
        deeds: dict[What, bool] = {
            "moved": is_moved,
            "reordered": not is_moved and self.is_reordered(key),
            "retitled": old.title != new.title,
            "edited": (texts := self.texts(key)).old != texts.new,
            "archived": _is_archived(new) and not _is_archived(old),
            "unarchived": _is_archived(old) and not _is_archived(new),
        }
        return [what for what, is_done in deeds.items() if is_done]

    def of_file(self, key: str) -> What | None:
        """What became of a file that is not a note."""
        old, new = self.base.blob(key), self.side.blob(key)
        if old != new:
            return "edited" if old and new else "removed" if old else "added"
        return "moved" if self.base.spot(key) != self.side.spot(key) else None

    def versions(self, key: str) -> tuple[Note | None, Note | None]:
        """A card that was only a folder is the same card once it has a file."""
        old, new = self.base.note(key), self.side.note(key)
        if new and new.folders and not old:
            was = self.base.note(self.side.folder_key(new.folders[0]))
            old = was if was and not was.path and not was.is_removed else None
        return old, new

    def texts(self, key: str) -> Texts:
        if key not in self._texts:
            old, new = self.versions(key)
            is_same = key.endswith("/") or (old and new and old.blob == new.blob)
            self._texts[key] = Texts("", "") if is_same else self._compared(key, old, new)
        return self._texts[key]

    def is_reordered(self, key: str) -> bool:
        """Putting one card in its place may give its siblings new keys too. They have not moved for that."""
        old, new = self.versions(key)
        if not (old and old.parent and new and new.parent) or old.facts.order == new.facts.order:
            return False
        if new.parent not in self._reordered:
            self._reordered[new.parent] = self._out_of_order(old.parent, new.parent)
        return old.key in self._reordered[new.parent]

    @cached_property
    def _relinker(self) -> Relinker:
        return Relinker([self.base, self.side], self.side.snapshot, self.side.path)

    def _compared(self, key: str, old: Note | None, new: Note | None) -> Texts:
        """After a move by hand, a link may be broken on this side. It is the same link for all that."""
        repairs = self._relinker.agreeing_repairs(key) if old and new else {}
        former_name = names.plain_name(old.stem) if old else ""
        (was, mended), (now, broken) = (
            repaired(side.read(key) or b"", repairs.get(side, {})) for side in (self.base, self.side)
        )
        return Texts(
            _essence(Document(was), former_name),
            _essence(Document(now), former_name),
            max(0, mended - broken),
        )

    def _out_of_order(self, old: Note, new: Note) -> set[str]:
        was = {child.key: child for child in old.children}
        pairs = [(was[key], child) for child in new.children if (key := self.side.key(child.key)) in was]
        position = {child: number for number, child in enumerate(old.children)}
        fixed = sorted(position[before] for before, after in pairs if before.facts.order == after.facts.order)
        in_place, passed = [], 0
        for before, after in pairs:
            if before.facts.order == after.facts.order:
                passed += 1
            elif bisect(fixed, position[before]) == passed:
                in_place.append(position[before])
        staying = {*fixed, *_longest_ascending(in_place)}
        return {before.key for before, _ in pairs if position[before] not in staying}


def _parent_key(side: Side, note: Note) -> str:
    if not note.key.startswith(TOP):
        return note.kind
    return side.folder_key(folder_of(folder_of(note.key) if note.is_inside else note.key))


def _is_archived(note: Note) -> bool:
    return bool(note.facts.archived) or note.key.startswith("archive/")


def _essence(document: Document, former_name: str) -> str:
    """A heading that is the title is left out, and so is the alias that keeps a former name."""
    values, sources = document.values, document.sources()
    keys = []
    for key in sorted(values.keys() - _TOLD_OTHERWISE):
        if key not in ALIAS_KEYS:
            keys.append(f"{document.spelling(key)}: {' '.join(sources.get(key, '').split())}")
        elif aliases := [alias for alias in aliases_in(values[key]) if alias != former_name]:
            keys.append(f"{key}: {', '.join(aliases)}")
    body = document.exact_body
    heading = None if document.get("title").strip() else body.title
    text = body.text[: heading.start] + body.text[heading.end :] if heading else body.text
    remarks = [remark.strip() for remark in document.remarks() if remark.strip()]
    return "\n".join([*keys, *remarks, "", *text.strip("\r\n").splitlines()])


def _longest_ascending(numbers: list[int]) -> list[int]:
    ends: list[int] = []  # for each length, the least number that ends a run of that length
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect(ends, number)
        previous[number], ends[length : length + 1] = ends[length - 1] if length else None, [number]
    run = ends[-1:]
    while run and (earlier := previous[run[-1]]) is not None:
        run.append(earlier)
    return run
