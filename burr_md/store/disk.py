"""Listing, reading and writing files without ever following a link."""

import errno
import os
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.notes import names

NOTE_LIMIT = 5 * 1024 * 1024
ATTACHMENT_LIMIT = 100 * 1024 * 1024
UNSETTLED = 0
_COARSE_TICK = 2_000_000_000  # nanoseconds, as on FAT
_BY_DESCRIPTOR = os.scandir in os.supports_fd

NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Listing(NamedTuple):
    stamps: dict[str, int]  # for each tracked file, a number that changes when the file does
    loose: dict[str, str]


def list_store(root: Path) -> Listing:
    """The files in the folders that burr tracks, and the settings."""
    listing = Listing({}, {})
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
                listing.stamps[path] = _stamp(status, time.time_ns())
            else:
                listing.loose[path] = _why_not(status)
    return listing


def list_folder(folder: Path) -> Listing:
    """Any folder, seen as a store's would be. Paths begin with the folder's own name."""
    listing = Listing({}, {})
    _walk(str(folder.parent), folder.name, listing)
    return listing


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
    stamps, loose = listing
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
            stamps[prefix + name] = hash((status.st_mtime_ns, changed, size, status.st_ino))
        else:
            stamps[prefix + name] = _stamp(status, now)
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


def read_file(path: Path | str) -> bytes:
    with open(os.open(path, os.O_RDONLY | NO_FOLLOW), "rb", buffering=0) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise OSError(errno.EINVAL, "Not an ordinary file", str(path))
        return file.readall()


def read_if_present(path: Path | str) -> bytes | None:
    try:
        return read_file(path)
    except OSError:
        return None


def replace_file(path: Path, data: bytes, mode: int | None = None) -> None:
    """Write a small file so that readers see all of it or none."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            file.write(data)
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def seal(folder: Path) -> None:
    """Mark a folder as made here. A clone or an archive can carry any file, but cannot choose its inode."""
    with open(folder / "seal", "xb") as file:
        file.write(b"%d" % os.fstat(file.fileno()).st_ino)


def is_sealed(folder: Path) -> bool:
    try:
        return (
            not folder.is_symlink() and read_file(folder / "seal") == b"%d" % os.lstat(folder / "seal").st_ino
        )
    except OSError:
        return False


def discard(path: Path) -> None:
    """Delete one of burr's own files or folders. A link is removed, not followed."""
    import shutil

    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def sweep(*folders: Path) -> None:
    """Delete the drafts that killed processes left, once they are too old to be a live one's."""
    for draft in (path for folder in folders for path in folder.glob("*.tmp")):
        with suppress(OSError):
            if time.time() - draft.lstat().st_mtime > 3600:
                discard(draft)


def failure(error: OSError, remedy: str = "") -> BurrError:
    """Say why the system refused a read or a write."""
    where = str(error.filename2 or error.filename or "")
    where = f"{where[:60]}…{where[-60:]}" if len(where) > 200 else where
    remedies = {
        errno.ENOSPC: "Free some disk space and run the command again.",
        errno.EDQUOT: "Free some disk space and run the command again.",
        errno.ENAMETOOLONG: "The system limits the length of a path: put the card less deep in the tree.",
    }
    cause = f"{error.strerror or error}{': ' if where else '.'}{where}"
    return BurrError(cause, remedies.get(error.errno or 0) or remedy or "Check the path and its permissions.")
