"""Reading and writing files. No file is read or written through a symbolic link."""

import errno
import os
import stat
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from burr_md.errors import BurrError
from burr_md.store.layout import systems
from burr_md.store.layout.systems import AnyPath

if TYPE_CHECKING:
    from pathlib import Path

NOTE_LIMIT = 5 * 1024 * 1024
ATTACHMENT_LIMIT = 100 * 1024 * 1024

NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_file(path: AnyPath, limit: int | None = ATTACHMENT_LIMIT) -> bytes:
    """A file of more than `limit` bytes is refused by its size, without being read."""
    descriptor = os.open(path, os.O_RDONLY | NO_FOLLOW)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "Not an ordinary file", str(path))
        if limit is not None and status.st_size > limit:
            sizes = f"{status.st_size / 2**20:,.1f} MB, and the limit is {limit >> 20} MB"
            raise OSError(errno.EFBIG, f"The file is too large ({sizes})", str(path))
        # A file object would double the time for a note, and is needed only if the size was not the whole truth.
        if len(data := os.read(descriptor, min(status.st_size, NOTE_LIMIT) + 1)) == status.st_size:
            return data
        with open(descriptor, "rb", buffering=0, closefd=False) as rest:
            return data + rest.readall()
    finally:
        os.close(descriptor)


def read_if_present(path: AnyPath, limit: int | None = ATTACHMENT_LIMIT) -> bytes | None:
    try:
        return read_file(path, limit)
    except OSError:
        return None


def replace_file(path: AnyPath, data: bytes, mode: int | None = None) -> None:
    """Write a small file so that readers see all of it or none."""
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            file.write(data)
        systems.patiently(os.replace, draft, path)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def make_private_folder(folder: AnyPath, mode: int, *, ignored: bool) -> None:
    """If `ignored`, it is hidden from git whatever the ignore files around it say."""
    if os.path.islink(folder):
        raise BurrError(f"{folder} is a link, and burr does not write through links.", "Remove it.")
    os.makedirs(folder, mode, exist_ok=True)
    if ignored and not os.path.lexists(rules := os.path.join(folder, ".gitignore")):
        replace_file(rules, b"*\n")


def discard(path: "Path") -> None:
    """Delete one of burr's own files or folders. A link is removed, not followed."""
    import shutil

    if not path.is_symlink():
        systems.make_deletable(path)
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def sweep(*folders: "Path") -> None:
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
