"""The catalog on disk: a whole one, and beside it what has changed since, so that a small change writes little."""

import marshal
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from burr_md.store import disk
from burr_md.store.folder import Folder
from burr_md.store.listing import Listed, Listing
from burr_md.store.shape import Shape

Row = TypeVar("Row")

# Raise the number whenever the same bytes would give different facts, or the same files another shape.
_VERSION = b"burr catalog 5, python %d.%d\n" % sys.version_info[:2]
_CHECK = 4  # bytes
_RECENT_SHARE = 0.2  # of the whole one's size, past which that is written anew


class Contents(NamedTuple):
    listing: Listing
    folders: Mapping[str, Folder]
    shape: Shape | None
    digest: int


NOTHING = Contents({}, {}, None, 0)


class CatalogFile:
    """Any process may save at any time: what one writes is true as a whole, if perhaps out of date."""

    def __init__(self, cache: Path) -> None:
        self._whole_file, self._recent_file = cache / "catalog", cache / "catalog-recent"
        self._whole, self._check, self._size = NOTHING, b"", 0

    def load(self) -> Contents:
        """Empty if there is none, or it is damaged."""
        if not (whole := _read(self._whole_file, b"")):
            return NOTHING
        self._whole, self._check, self._size = _applied(NOTHING, whole[1]), whole[0], len(whole[1])
        recent = _read(self._recent_file, self._check)
        return _applied(self._whole, recent[1]) if recent else self._whole

    def save(self, contents: Contents) -> None:
        with suppress(OSError):
            recent = _difference(self._whole, contents) if self._is_on_disk() else None
            if recent and len(recent) < self._size * _RECENT_SHARE:
                _write(self._recent_file, self._check, recent)
                return
            whole = _difference(NOTHING, contents)
            self._whole, self._check, self._size = contents, _write(self._whole_file, b"", whole), len(whole)
            self._recent_file.unlink(missing_ok=True)

    def _is_on_disk(self) -> bool:
        """Whether the whole one that was loaded is still there."""
        with suppress(OSError), open(self._whole_file, "rb") as file:
            return bool(self._check) and file.read(len(_VERSION) + _CHECK) == _VERSION + self._check
        return False


def _difference(old: Contents, new: Contents) -> bytes:
    def rows(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
        changed = {prefix: tuple(row) for prefix, row in after.items() if row != before.get(prefix)}
        return dict.fromkeys(before.keys() - after.keys()) | changed

    shape: tuple[Any, ...] = tuple(new.shape) if new.shape and new.shape is not old.shape else ()
    return marshal.dumps((rows(old.listing, new.listing), rows(old.folders, new.folders), shape, new.digest))


def patched(before: Mapping[str, Row], rows: Mapping[str, Any], make: Callable[[Any], Row]) -> dict[str, Row]:
    """`before` with some rows added or replaced, as marshal gives them, or by None removed."""
    kept = {prefix: row for prefix, row in before.items() if prefix not in rows}
    return kept | {prefix: make(row) for prefix, row in rows.items() if row}


def _applied(old: Contents, difference: memoryview) -> Contents:
    listing, folders, shape, digest = marshal.loads(difference)
    return Contents(
        patched(old.listing, listing, Listed._make),
        patched(old.folders, folders, Folder._make),
        Shape._make(shape) if shape else old.shape,
        digest,
    )


def _write(path: Path, base: bytes, payload: bytes) -> bytes:
    """The check covers that of the file that this one builds on, so it is read with no other."""
    check = zlib.crc32(payload, zlib.crc32(base)).to_bytes(_CHECK)
    disk.replace_file(path, _VERSION + check + payload)
    return check


def _read(path: Path, base: bytes) -> tuple[bytes, memoryview] | None:
    data, start = disk.read_if_present(path, None) or b"", len(_VERSION) + _CHECK
    payload = memoryview(data)[start:]
    check = zlib.crc32(payload, zlib.crc32(base)).to_bytes(_CHECK)
    return (check, payload) if payload and data[:start] == _VERSION + check else None
