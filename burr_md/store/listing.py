"""Asking the system which files a store has, and whether they have changed. No link is followed."""

import os
import stat
import time
from array import array
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from burr_md.store.disk import NO_FOLLOW, NOTE_LIMIT
from burr_md.store.notes import names

ATTACHMENT_LIMIT = 100 * 1024 * 1024
UNSETTLED = 0

_COARSE_TICK = 2_000_000_000  # nanoseconds, as on FAT
_BY_DESCRIPTOR = os.scandir in os.supports_fd

# The names of a folder's files and a stamp for each: a number that changes when the file does.
# They are packed, so that a folder that has not changed costs one comparison and no object for each file.
Packed = tuple[str, bytes]


class Listing(NamedTuple):
    folders: dict[str, Packed]  # by the prefix of their files' paths, such as `cards/`
    unsettled: set[str]  # those in which some file has no stamp yet
    loose: dict[str, str]  # what is not tracked, with the reason if it is worth a notice


def pack(stamps: Mapping[str, int]) -> Packed:
    return "/".join(stamps), array("q", stamps.values()).tobytes()


def unpack(packed: Packed | None) -> dict[str, int]:
    return dict(zip(packed[0].split("/"), array("q", packed[1]), strict=True)) if packed else {}


def paths_in(folders: Mapping[str, Packed]) -> list[str]:
    return [prefix + name for prefix, (joined, _) in folders.items() for name in joined.split("/")]


def list_store(root: Path) -> Listing:
    """The files in the folders that burr tracks, and the settings."""
    listing = Listing({}, set(), {})
    for path in (names.CONFIG, *names.FOLDERS):
        top = path.partition("/")[0]
        if os.path.islink(root / top):
            listing.loose[top] = "it is a link"
            continue
        with suppress(FileNotFoundError, NotADirectoryError):
            status = os.lstat(root / path)
            if stat.S_ISDIR(status.st_mode) and path != names.CONFIG:
                _walk(str(root), path, listing)
            elif path == names.CONFIG and stat.S_ISREG(status.st_mode) and status.st_size <= NOTE_LIMIT:
                _note(listing, "", {path: _stamp(status, time.time_ns())})
            else:
                listing.loose[path] = _why_not(status)
    return listing


def list_folder(folder: Path) -> Listing:
    """Any folder, seen as a store's would be. Paths begin with the folder's own name."""
    listing = Listing({}, set(), {})
    _walk(str(folder.parent), folder.name, listing)
    return listing


def _note(listing: Listing, prefix: str, stamps: dict[str, int]) -> None:
    if stamps:
        listing.folders[prefix] = pack(stamps)
        if not all(stamps.values()):
            listing.unsettled.add(prefix)


def _walk(root: str, start: str, listing: Listing) -> None:
    now = time.time_ns()
    folders = [start]
    while folders:
        folder = folders.pop()
        try:
            # Given a descriptor, the system need not walk the folder's whole path again for each file.
            opened = (
                os.open(f"{root}/{folder}", os.O_RDONLY | NO_FOLLOW) if _BY_DESCRIPTOR else f"{root}/{folder}"
            )
            try:
                folders += _list_one(list(os.scandir(opened)), f"{folder}/", listing, now)
            finally:
                if isinstance(opened, int):
                    os.close(opened)
        except FileNotFoundError:
            continue
        except OSError as error:
            listing.loose[folder] = _lower(error)


def _list_one(entries: list[os.DirEntry[str]], prefix: str, listing: Listing, now: int) -> list[str]:
    """Returns the folders. This loop runs for every file in every command, so the usual case calls nothing of ours."""
    stamps, loose = {}, listing.loose
    folders, settled = [], now - _COARSE_TICK
    for entry in entries:
        name = entry.name
        if (name[-3:] != ".md" or name[0] in ".~") and names.is_dropping(name):
            loose[prefix + name] = ""
            continue
        try:
            if entry.is_dir(follow_symlinks=False):
                folders.append(prefix + name)
                continue
            status = entry.stat(follow_symlinks=False)
        except FileNotFoundError:
            continue
        except OSError as error:
            loose[prefix + name] = _lower(error)
            continue
        size, changed = status.st_size, status.st_ctime_ns
        fits = size <= NOTE_LIMIT or (size <= ATTACHMENT_LIMIT and not names.is_note_name(name))
        if not (fits and stat.S_ISREG(status.st_mode)):
            loose[prefix + name] = _why_not(status)
        elif changed < settled:
            stamps[name] = hash((status.st_mtime_ns, changed, size, status.st_ino))
        else:
            stamps[name] = _stamp(status, now)
    _note(listing, prefix, stamps)
    return folders


def _stamp(status: os.stat_result, now: int) -> int:
    """A file changed within the clock's last tick could change again and look the same, so it has no stamp yet."""
    changed = status.st_ctime_ns
    if -_COARSE_TICK < now - changed < (20_000_000 if changed % 10_000_000 else _COARSE_TICK):
        return UNSETTLED
    return hash((status.st_mtime_ns, changed, status.st_size, status.st_ino))


def _why_not(status: os.stat_result) -> str:
    if stat.S_ISLNK(status.st_mode):
        return "it is a link"
    if stat.S_ISREG(status.st_mode) and status.st_size > NOTE_LIMIT:
        return f"it is too large ({status.st_size / 2**20:.1f} MB; a note may be 5 MB, an attachment 100 MB)"
    return "it is not an ordinary file or folder"


def _lower(error: OSError) -> str:
    return f"it cannot be read ({(error.strerror or 'unknown error').lower()})"
