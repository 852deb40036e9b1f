"""Reading, writing and stamping files. No file is read or written through a symbolic link."""

import errno
import os
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

from burr_md.errors import BurrError
from burr_md.store.layout import names, systems

NOTE_LIMIT = 5 * 1024 * 1024
ATTACHMENT_LIMIT = 100 * 1024 * 1024

NO_STAMP = 0
_MISSING = 1  # the stamp of every file that does not exist
_TICK, _FAT_TICK = 20_000_000, 2_000_000_000  # nanoseconds
STATS = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")

_CHUNK = 256 * 1024

NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_file(path: Path | str, limit: int | None = ATTACHMENT_LIMIT) -> bytes:
    """A file of more than `limit` bytes is refused by its size, without being read."""
    with open(os.open(path, os.O_RDONLY | NO_FOLLOW), "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "Not an ordinary file", str(path))
        if limit is not None and status.st_size > limit:
            sizes = f"{status.st_size / 2**20:,.1f} MB, and the limit is {limit >> 20} MB"
            raise OSError(errno.EFBIG, f"The file is too large ({sizes})", str(path))
        return file.readall()


def limit_for(name: str) -> int:
    return NOTE_LIMIT if names.is_note_name(name) else ATTACHMENT_LIMIT


def read_if_present(path: Path | str, limit: int | None = ATTACHMENT_LIMIT) -> bytes | None:
    try:
        return read_file(path, limit)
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
        systems.patiently(os.replace, draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def checksummed(path: Path, version: str) -> Iterator[Path]:
    """Yield a draft to write. It is given a checksum at its end, and then takes the place of `path`."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        yield draft
        with open(draft, "r+b") as file:
            file.write(_checksum(file, os.fstat(file.fileno()).st_size, version))
        systems.patiently(os.replace, draft, path)
    finally:
        draft.unlink(missing_ok=True)


def has_checksum(path: Path, version: str) -> bool:
    """Whether a file is as `checksummed` left it, for the same `version`."""
    with open(os.open(path, os.O_RDONLY | NO_FOLLOW), "rb", buffering=0) as file:
        return _checksum(file, os.fstat(file.fileno()).st_size - 4, version) == file.read()


def _checksum(file: BinaryIO, size: int, version: str) -> bytes:
    checksum = zlib.crc32(os.fsencode(version))
    for start in range(0, size, _CHUNK):
        checksum = zlib.crc32(file.read(min(_CHUNK, size - start)), checksum)
    return checksum.to_bytes(4)


def stamp(status: os.stat_result, now: int) -> int:
    """A number that changes when a file does.

    A file that changed within the clock's last tick could change again and look the same, so it has none yet.
    A round time suggests FAT, whose clock ticks every two seconds. A file server's clock may also be a little ahead.
    """
    tick = _TICK if (changed := systems.changed_at(status)) % 10_000_000 else _FAT_TICK
    return NO_STAMP if -_FAT_TICK < now - changed < tick else hash(STATS(status))


def stamp_of(path: Path | str | None) -> int:
    try:
        return stamp(os.stat(path or ""), time.time_ns())
    except OSError:
        return _MISSING


def why_untracked(name: str, status: os.stat_result) -> str | None:
    """None for a file or folder that burr tracks, and "" for one that it passes over without a word."""
    if names.is_dropping(name):
        return ""
    if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
        return "it is a link" if stat.S_ISLNK(status.st_mode) else "it is not an ordinary file or folder"
    if status.st_size > NOTE_LIMIT and stat.S_ISREG(status.st_mode) and status.st_size > limit_for(name):
        return f"it is too large ({status.st_size / 2**20:.1f} MB; a note may be 5 MB, an attachment 100 MB)"
    return None


def open_folder(path: str) -> int | None:
    """With a folder's descriptor, the system need not walk its whole path for each file. Windows gives none."""
    return os.open(path, os.O_RDONLY | NO_FOLLOW) if os.stat in os.supports_dir_fd else None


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


def device_with_reliable_folder_times(sealed: Path) -> int | None:
    """The device of a sealed folder, if it shows that a folder's time moves on there when a file is put in it."""
    with suppress(OSError):
        status = os.lstat(sealed)
        if status.st_mtime_ns > os.lstat(sealed / "seal").st_mtime_ns:
            return status.st_dev
    return None


def discard(path: Path) -> None:
    """Delete one of burr's own files or folders. A link is removed, not followed."""
    import shutil

    if not path.is_symlink():
        systems.make_deletable(path)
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
        errno.EFBIG: "Split it, or shorten it.",
        errno.ENAMETOOLONG: "The system limits the length of a path: put the card less deep in the tree.",
    }
    cause = f"{error.strerror or error}{': ' if where else '.'}{where}"
    return BurrError(cause, remedies.get(error.errno or 0) or remedy or "Check the path and its permissions.")
