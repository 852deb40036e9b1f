"""The three-way merge of the tree: which files remain, and where each lies."""

import posixpath
from collections.abc import Callable, Iterator
from itertools import count

from burr_md.store.history.merge.changes import Changes
from burr_md.store.history.merge.dispute import Choice, Dispute, Kind
from burr_md.store.history.merge.sides import TOP, Side, Spot
from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, without_extension
from burr_md.text.wording import quoted


class Places:
    """Where the sides disagree and `choose` has no answer, a card stays where ours has it, and is not removed."""

    def __init__(self, ours: Changes, theirs: Changes, choose: Callable[[str], Choice | None]) -> None:
        self._base, self._ours, self._theirs, self._choose = ours.base, ours.side, theirs.side, choose
        self._changes = {ours.side: ours, theirs.side: theirs}
        self.keys = sorted({*self._ours.touched(), *self._theirs.touched()})
        self._spots: dict[str, Spot] = {}  # a file that is gone keeps its spot, since its folder may remain
        self._gone: set[str] = set()
        self._paths: dict[str, str] = {}
        self._disputes: dict[tuple[str, Kind], Dispute] = {}
        for key in self.keys:
            self.spot(key)
        while self._keep_parents() or self._break_a_loop():
            pass
        self._keep_whole_branches()
        while self._rename_a_rival():
            self._paths.clear()

    @property
    def disputes(self) -> list[Dispute]:
        return list(self._disputes.values())

    def spot(self, key: str) -> Spot:
        if key not in self._spots:
            self._spots[key] = self._merged_spot(key)
        return self._spots[key]

    def path(self, key: str) -> str | None:
        """A file's path, or None if it is gone; or a folder's."""
        path = self._path(key)
        return None if key in self._gone else path

    def _path(self, key: str) -> str:
        unknown = [each for each in self._upwards(key) if each not in self._paths]
        for each in reversed(unknown):
            holder, name = self.spot(each)
            above = CARDS if holder == TOP else self._paths.get(holder, "")
            self._paths[each] = f"{above}/{name}".lstrip("/") if name else without_extension(above)
        return CARDS if key == TOP else self._paths[key]

    def _upwards(self, key: str) -> Iterator[str]:
        """The key, its holder, and so on to the top; or once round a loop."""
        seen = set()
        while key not in ("", TOP) and key not in seen:
            yield key
            seen.add(key)
            key = self.spot(key).holder

    # One file or folder.

    def _merged_spot(self, key: str) -> Spot:
        was = self._base_spot(key)
        ours, theirs = (self._spot_on(side, key) for side in self._changes)
        if ours and theirs:
            return self._between(key, was, ours, theirs)
        if not key.endswith("/") and self._base.path(key):
            self._remove_unless_changed(key)
        return ours or theirs or was or Spot(TOP, base_name(key.rstrip("/")))

    def _base_spot(self, key: str) -> Spot | None:
        """A card that was only a folder lay where that did."""
        if spot := self._base.spot(key):
            return spot
        for changes in () if key.endswith("/") else self._changes.values():
            old, new = changes.versions(key)
            if old and new and not new.is_inside and (spot := self._base.spot(f"{old.key}/")):
                return Spot(spot.holder, f"{spot.name}.md")
        return None

    def _spot_on(self, side: Side, key: str) -> Spot | None:
        """A folder that merely stayed when its card's file was deleted has not been put anywhere."""
        spot, was = side.spot(key), self._base.spot(key)
        is_left = (
            was and not was.name and not side.path(was.holder) and side.path(key) == self._base.path(key)
        )
        return None if is_left else spot

    def _between(self, key: str, was: Spot | None, ours: Spot, theirs: Spot) -> Spot:
        if was in (ours, theirs) or ours == theirs:
            return theirs if was == ours else ours
        if not (ours.name and theirs.name):  # a folder goes with its card
            return min(ours, theirs, key=lambda spot: (bool(spot.name), spot))
        was = was or Spot("?", "?")
        chosen = theirs if self._choose(key) == "theirs" else ours
        if not (ours.holder and theirs.holder):
            self._dispute(key, "parent", _where)
            return chosen
        holder, name = (b if a == old else a for old, a, b in zip(was, ours, theirs, strict=True))
        if len({was.holder, ours.holder, theirs.holder}) == 3:
            self._dispute(key, "parent", _where)
            holder = chosen.holder
        if len({was.name, ours.name, theirs.name}) == 3:
            name = chosen.name
            if not all(names.id_in_name(without_extension(each.name)) for each in (ours, theirs)):
                self._dispute(key, "name", lambda side, _: quoted(base_name(side.path(key) or "")))
            elif not self._choose(key):  # such a name only echoes the title
                name = min(ours.name, theirs.name)
        return Spot(holder, name)

    def _remove_unless_changed(self, key: str) -> None:
        keeper = next((side for side in self._changes if side.path(key)), None)
        if keeper and (deeds := self._deeds(keeper, key)):
            self._dispute(key, "removed", lambda side, _: deeds if side is keeper else "removed")
            if self._chosen(key) in (keeper, None):
                return
        self._gone.add(key)

    def _deeds(self, side: Side, key: str) -> str:
        if side.note(key):
            return ", ".join(self._changes[side].of(key))
        return "" if base_name(key) == names.KEEP else self._changes[side].of_file(key) or ""

    # The tree as a whole. Each returns whether it changed something.

    def _remaining(self) -> list[str]:
        return [key for key in self.keys if key not in self._gone]

    def _break_a_loop(self) -> bool:
        rooted = {"", TOP}
        for key in self.keys:
            trail = []
            for each in self._upwards(key):
                if each in rooted:
                    break
                trail.append(each)
            if trail and (again := self.spot(trail[-1]).holder) in trail:
                self._undo_moves(trail[trail.index(again) :])
                return True
            rooted.update(trail)
        return False

    def _undo_moves(self, loop: list[str]) -> None:
        side = next(filter(None, map(self._chosen, loop)), self._ours)
        spots = {key: side.spot(key) for key in loop}
        back = {key: spot for key, spot in spots.items() if spot and spot.holder != self.spot(key).holder}
        for key in loop:
            if (ours := self._ours.spot(key)) and (theirs := self._theirs.spot(key)) and ours[0] != theirs[0]:
                self._dispute(key, "loop", _where)
        # A side that an earlier merge left in a mess may have a loop of its own.
        first = min(key for key in loop if self.spot(key).name)
        self._spots |= back or {first: Spot(TOP, self.spot(first).name)}

    def _keep_parents(self) -> bool:
        """Something that one side put below a card, or changed there, needs the card that the other side removed."""
        checked: set[str] = set()
        for key in self._remaining():
            for each in () if base_name(key) == names.KEEP else self._upwards(key):
                if each in checked:
                    break
                checked.add(each)
                if lost := self._lost_parent(each):
                    self._settle_parent(each, key, *lost)
                    return True
        return False

    def _lost_parent(self, key: str) -> tuple[str, Side] | None:
        """The removed card in whose folder this lies, and the side that removed it along with that folder."""
        if not (folder := self.spot(key).holder).endswith("/"):
            return None
        for keeper, remover in ((self._ours, self._theirs), (self._theirs, self._ours)):
            card = keeper.note(folder)
            if card and card.path and (parent := keeper.key(card.path)) in self._gone:
                is_removed = not remover.path(parent) and not remover.note(folder)
                if is_removed and remover.spot(key) != self.spot(key):
                    return parent, remover
        return None

    def _settle_parent(self, child: str, file: str, parent: str, remover: Side) -> None:
        def has(side: Side, _: str) -> str:
            return (
                "removed"
                if side is remover
                else f"{_named(side, child)} belongs under {_named(side, parent)}"
            )

        if self._base.path(parent) and (parent, "removed") not in self._disputes:
            self._dispute(parent, "children", has)
        if self._chosen(parent) is not remover:
            self._gone.remove(parent)
        elif spot := remover.spot(child):
            self._spots[child] = spot
        else:
            self._gone.add(file)

    def _keep_whole_branches(self) -> None:
        """If a card's removal does not stand, nor does that of what went with it."""
        kept = {key for key, kind in self._disputes if kind in ("removed", "children")} - self._gone
        for side in self._changes if kept else ():
            for _, key in sorted((path.count("/"), key) for key in self._gone if (path := side.path(key))):
                cards = (side.note(each) for each in self._upwards(key) if each.endswith("/"))
                above = (card.key for card in cards if card and card.path not in (None, side.path(key)))
                parent = side.key(next(above, ""))
                if parent in kept:
                    self._gone.remove(key)
                    kept.add(key)

    def _rename_a_rival(self) -> bool:
        """Each side may have given the same name to another file. The one that came there later gets a number."""
        touched, first = set(self.keys), dict[str, str]()
        paths = {key: self._path(key) for key in self._remaining()}
        for key in sorted(paths, key=lambda k: (paths[k].count("/"), self.spot(k) != self._base.spot(k), k)):
            is_taken = paths[key] in self._base.snapshot.files and paths[key] not in touched
            rival = paths[key] if is_taken else first.setdefault(names.folded(paths[key]), key)
            if rival == key or any(self._has_both(side, key, rival) for side in self._changes):
                continue
            if base_name(paths[key]) == names.KEEP:
                self._gone.add(key)
            else:
                taken = set(map(names.folded, [*paths.values(), *self._base.snapshot.files]))
                self._spots[key] = _numbered(self.spot(key), paths[key], taken)
            return True
        return False

    def _has_both(self, side: Side, key: str, rival: str) -> bool:
        """Two names that differ only in case are that side's own affair."""
        a, b = side.path(key), side.path(rival)
        return bool(a and b and names.folded(a) == names.folded(b) and self._path(key) != self._path(rival))

    # Words.

    def _chosen(self, key: str) -> Side | None:
        return {"ours": self._ours, "theirs": self._theirs, None: None}[self._choose(key)]

    def _dispute(self, key: str, kind: Kind, said_of: Callable[[Side, str], str]) -> None:
        self._disputes.setdefault(
            (key, kind), Dispute(key, kind, *(said_of(side, key) for side in self._changes))
        )


def _numbered(spot: Spot, path: str, taken: set[str]) -> Spot:
    """The first of `Plan 2.md`, `Plan 3.md` and so on whose folded path is not taken."""
    stem, extension = posixpath.splitext(spot.name)
    folder, in_turn = path.removesuffix(spot.name), (f"{stem} {number}{extension}" for number in count(2))
    return spot._replace(name=next(name for name in in_turn if names.folded(folder + name) not in taken))


def _where(side: Side, key: str) -> str:
    holder = (side.spot(key) or Spot("", "")).holder
    if holder == TOP:
        return "at the top level"
    return f"under {_named(side, holder)}" if holder else f"at {side.path(key)}"


def _named(side: Side, key: str) -> str:
    note = side.note(key)
    return quoted(note.title if note else base_name(side.path(key) or key))
