"""Rewriting a side's notes for the places that files have in another version of the store."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from burr_md.errors import EncodingError
from burr_md.store.history.merge.sides import TOP, Side, has_folder
from burr_md.store.links.graph import links_from
from burr_md.store.links.resolve import Resolver
from burr_md.store.links.retarget import Mended, Retargeter
from burr_md.store.links.rewrite import Repair, rewrite_links
from burr_md.store.notes.addresses import Address
from burr_md.store.notes.document import Document
from burr_md.store.read.snapshot import Snapshot


class Relinker:
    """`path_of` gives the path in `target` of a file or folder, by its key."""

    def __init__(self, sides: Sequence[Side], target: Snapshot, path_of: Callable[[str], str | None]) -> None:
        after = Resolver(target)
        self._retargeters = {
            side: Retargeter(Resolver(side.snapshot), after, partial(moved, side, path_of)) for side in sides
        }

    def repairs(self, side: Side, key: str) -> dict[Address, Mended]:
        rows = links_from(side.snapshot, side.path(key) or "")
        found = {address: self._mend(side, key, address) for address in {row.address for row in rows}}
        return {address: mended for address, mended in found.items() if mended}

    def relinked(self, side: Side, key: str) -> tuple[bytes, int]:
        """A side's version of a note with its links mended, and their number."""
        data = side.read(key) or b""
        if repairs := self.repairs(side, key):
            document = Document(data)
            with suppress(EncodingError):  # `doctor` will list the link
                number = rewrite_links(document, lambda address: Repair(repairs.get(address)))
                return document.to_bytes(), number
        return data, 0

    def _mend(self, side: Side, key: str, address: Address) -> Mended | None:
        """A link that a move by hand broke on one side may still show on another what it means."""
        for each in (side, *self._retargeters):
            retargeter, source = self._retargeters[each], each.path(key)
            if source and retargeter.before.resolve(source, address, leniently=True):
                return retargeter.mend(source, address)
        return None


def moved(side: Side, path_of: Callable[[str], str | None], path: str) -> str | None:
    """Where a side's file or folder has gone. What is not the store's stays where it is."""
    if path in side.snapshot.files:
        return path_of(side.key(path))
    if path.startswith(TOP) and has_folder(side.snapshot, path):
        return path_of(side.folder_key(path)) or path
    return path
