"""Asking the system which files a store has, and whether they have changed. A walk follows no link."""

import os
import stat
import time
from array import array
from collections.abc import Iterable, Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from burr_md.store.disk import ATTACHMENT_LIMIT, NO_FOLLOW, NOTE_LIMIT
from burr_md.store.notes import names

UNSETTLED = 0

_COARSE_TICK = 2_000_000_000  # nanoseconds, as on FAT
_BY_DESCRIPTOR = os.scandir in os.supports_fd
_STAMPED = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")


class Listed(NamedTuple):
    """One folder. A stamp is a number that changes when a file does, or when a folder's list of names does.

    Names and stamps are packed, so that a folder that has not changed costs one comparison and no object for a file.
    """

    names: str
    stamps: bytes
    loose: dict[str, str]  # the paths that are not tracked, with the reason if it is worth a notice
    folders: tuple[str, ...] = ()  # the prefixes of those in it
    stamp: int = UNSETTLED

    @property
    def is_settled(self) -> bool:
        return UNSETTLED not in array("q", self.stamps)

    def unpacked(self) -> dict[str, int]:
        return dict(zip(self.names.split("/"), array("q", self.stamps), strict=True)) if self.names else {}


Listing = dict[str, Listed]  # by the prefix of the files' paths, such as `cards/`
EMPTY = Listed("", b"", {})


def pack(stamps: Mapping[str, int], loose: dict[str, str]) -> Listed:
    return Listed("/".join(stamps), array("q", stamps.values()).tobytes(), loose)


def paths_in(listing: Listing) -> list[str]:
    return [prefix + name for prefix, listed in listing.items() for name in listed.unpacked()]


def loose_in(listing: Listing) -> dict[str, str]:
    return {path: why for listed in listing.values() if listed.loose for path, why in listed.loose.items()}


class Lister:
    """Lists folders below `root`. It asks about every file, but need not read a `known` folder's names again.

    That holds only on a `device` whose folders have been seen to change their time when they gain a name.
    """

    def __init__(self, root: Path, known: Listing | None = None, device: int | None = None) -> None:
        self.root = str(root)
        self.known = known or {}
        self.device = device

    def whole_store(self, ahead: Listing) -> Listing:
        """The folders that burr tracks, and the settings. Those that have just been listed `ahead` are not again."""
        stamps, loose, starts = {}, {}, []
        for path in (names.CONFIG, *names.FOLDERS):
            top = path.partition("/")[0]
            if os.path.islink(f"{self.root}/{top}"):
                loose[top] = "it is a link"
                continue
            with suppress(FileNotFoundError, NotADirectoryError):
                now, status = time.time_ns(), os.lstat(f"{self.root}/{path}")
                if stat.S_ISDIR(status.st_mode) and path != names.CONFIG:
                    starts.append(f"{path}/")
                elif path == names.CONFIG and stat.S_ISREG(status.st_mode) and status.st_size <= NOTE_LIMIT:
                    stamps[path] = _stamp(status, now)
                else:
                    loose[path] = _why_not(status)
        return {"": pack(stamps, loose), **self.walk(starts, ahead)}

    def walk(self, prefixes: Iterable[str], ahead: Listing) -> Listing:
        """These folders, and all below them."""
        listing, queue = {}, list(prefixes)
        for prefix in queue:
            if listed := ahead.get(prefix) or self.folder(prefix):
                listing[prefix] = listed
                queue += listed.folders
        return listing

    def folder(self, prefix: str) -> Listed | None:
        path = f"{self.root}/{prefix[:-1]}"
        try:
            if not _BY_DESCRIPTOR:
                return _list(path, prefix, UNSETTLED)
            # Given a descriptor, the system need not walk the folder's whole path again for each file.
            opened = os.open(path, os.O_RDONLY | NO_FOLLOW)
            try:
                now, status = time.time_ns(), os.fstat(opened)
                stamp = _stamp(status, now) if status.st_dev == self.device else UNSETTLED
                known = self.known.get(prefix, EMPTY)
                if stamp and stamp == known.stamp and _is_unchanged(opened, known):
                    return known
                return _list(opened, prefix, stamp)
            finally:
                os.close(opened)
        except FileNotFoundError:
            return None
        except OSError as error:
            return pack({}, {prefix[:-1]: _unreadable(error)})


def _is_unchanged(folder: int, known: Listed) -> bool:
    """This runs for every file in every command."""
    lstat, files = os.lstat, known.names.split("/") if known.names else ()
    try:
        return (
            array("q", [hash(_STAMPED(lstat(name, dir_fd=folder))) for name in files]).tobytes()
            == known.stamps
        )
    except OSError:
        return False


def _list(folder: int | str, prefix: str, stamp: int) -> Listed:
    stamps, loose, folders, now = {}, {}, [], time.time_ns()
    for entry in list(os.scandir(folder)):
        name = entry.name
        if (name[-3:] != ".md" or name[0] in ".~") and names.is_dropping(name):
            loose[prefix + name] = ""
            continue
        try:
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{prefix}{name}/")
                continue
            status = entry.stat(follow_symlinks=False)
        except FileNotFoundError:
            continue
        except OSError as error:
            loose[prefix + name] = _unreadable(error)
            continue
        size = status.st_size
        fits = size <= NOTE_LIMIT or (size <= ATTACHMENT_LIMIT and not names.is_note_name(name))
        if fits and stat.S_ISREG(status.st_mode):
            stamps[name] = _stamp(status, now)
        else:
            loose[prefix + name] = _why_not(status)
    # A file that was too large or unreadable can stop being so while its folder stays the same.
    return pack(stamps, loose)._replace(
        folders=tuple(folders), stamp=UNSETTLED if any(loose.values()) else stamp
    )


def _stamp(status: os.stat_result, now: int) -> int:
    """A file changed within the clock's last tick could change again and look the same, so it has no stamp yet."""
    changed = status.st_ctime_ns
    if -_COARSE_TICK < now - changed < (20_000_000 if changed % 10_000_000 else _COARSE_TICK):
        return UNSETTLED
    return hash(_STAMPED(status))


def _why_not(status: os.stat_result) -> str:
    if stat.S_ISLNK(status.st_mode):
        return "it is a link"
    if stat.S_ISREG(status.st_mode) and status.st_size > NOTE_LIMIT:
        return f"it is too large ({status.st_size / 2**20:.1f} MB; a note may be 5 MB, an attachment 100 MB)"
    return "it is not an ordinary file or folder"


def _unreadable(error: OSError) -> str:
    return f"it cannot be read ({(error.strerror or 'unknown error').lower()})"
