"""Rewriting a side's notes for the places that files have in another version of the store."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from burr_md.errors import EncodingError
from burr_md.store.history.merge.sides import TOP, Side, has_folder
from burr_md.store.layout.names import link_name
from burr_md.store.links.graph import links_from
from burr_md.store.links.resolve import Resolver
from burr_md.store.links.retarget import Mended, Retargeter
from burr_md.store.links.rewrite import Repair, rewrite_links
from burr_md.store.notes.addresses import Address
from burr_md.store.notes.document import Document
from burr_md.store.read.snapshot import Snapshot

Repairs = dict[Address, Mended]


class Relinker:
    """The first of the `sides` is the base. `path_of` gives the path in `target` of a file or folder, by its key."""

    def __init__(self, sides: Sequence[Side], target: Snapshot, path_of: Callable[[str], str | None]) -> None:
        after, self._base = Resolver(target), sides[0]
        self._retargeters = {
            side: Retargeter(Resolver(side.snapshot), after, partial(moved, side, path_of)) for side in sides
        }

    def repairs(self, side: Side, key: str) -> Repairs:
        return {address: mended for address, (_, mended) in self._followed(side, key).items() if mended}

    def agreeing_repairs(self, key: str) -> dict[Side, Repairs]:
        """With these, a link is spelled alike in every version of a note, whatever moves each has been through."""
        repairs: dict[Side, Repairs] = {}
        by_target: dict[tuple[str, bool], dict[Side, list[Address]]] = {}
        for side in self._retargeters:
            followed = self._followed(side, key)
            repairs[side] = {address: mended for address, (_, mended) in followed.items() if mended}
            for address, (target, mended) in followed.items():
                if not mended or mended.is_wiki == address.is_wiki:
                    by_target.setdefault((target, address.is_wiki), {}).setdefault(side, []).append(address)
        for versions in by_target.values():
            self._agree(versions, repairs)
        return repairs

    def _agree(self, versions: dict[Side, list[Address]], repairs: dict[Side, Repairs]) -> None:
        """A side's new spelling wins. Where one version has several, there is no telling which is which."""
        spellings = {side: {repairs[side].get(a, a).path for a in own} for side, own in versions.items()}
        if all(len(each) == 1 for each in spellings.values()):
            new = set[str]().union(*spellings.values()) - spellings.get(self._base, set())
            for side, own in versions.items() if new else ():
                for address in own if spellings[side] != {min(new)} else ():
                    mended = repairs[side].get(address, Mended("", address.is_wiki))
                    repairs[side][address] = mended._replace(path=min(new))

    def _followed(self, side: Side, key: str) -> dict[Address, tuple[str, Mended | None]]:
        rows = links_from(side.snapshot, side.path(key) or "")
        return {address: self._follow(side, key, address) for address in {row.address for row in rows}}

    def _follow(self, side: Side, key: str, address: Address) -> tuple[str, Mended | None]:
        """The path of a link's target, or only its name if that is gone; and the repair that the link needs.

        A link that a move by hand broke on one side may still show on another what it means.
        """
        for each in (side, *self._retargeters):
            retargeter, source = self._retargeters[each], each.path(key)
            if source and (target := retargeter.before.resolve(source, address, leniently=True)):
                return retargeter.moved(target.path) or link_name(address.path), retargeter.mend(
                    source, address
                )
        return link_name(address.path), None


def repaired(data: bytes, repairs: Repairs) -> tuple[bytes, int]:
    """A note with some links rewritten, and their number."""
    with suppress(EncodingError):  # `doctor` will list the link
        if repairs:
            number = rewrite_links(document := Document(data), lambda address: Repair(repairs.get(address)))
            return document.to_bytes(), number
    return data, 0


def moved(side: Side, path_of: Callable[[str], str | None], path: str) -> str | None:
    """Where a side's file or folder has gone. What is not the store's stays where it is."""
    if path in side.snapshot.files:
        return path_of(side.key(path))
    if path.startswith(TOP) and has_folder(side.snapshot, path):
        return path_of(side.folder_key(path)) or path
    return path
