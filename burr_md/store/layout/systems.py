"""Where files on macOS and Windows behave otherwise than on Linux."""

import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path, PurePath

AnyPath = str | os.PathLike[str]

IS_MAC, IS_WINDOWS = sys.platform == "darwin", sys.platform == "win32"

_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0)  # seconds


def git_path(file: "PurePath", top: "PurePath") -> str:
    """As git prints it: from the top of the repository, with forward slashes."""
    return file.relative_to(top).as_posix()


def as_compared(path: str) -> str:
    """On macOS and Windows, git may print a file's name in another case or Unicode form than the disk has it."""
    if not (IS_MAC or IS_WINDOWS):
        return path
    from burr_md.store.layout.names import folded

    return folded(path)


def is_same_folder(first: AnyPath, second: AnyPath) -> bool:
    with suppress(OSError):
        return os.path.samefile(first, second)
    return str(first) == str(second)


def changed_at(status: os.stat_result) -> int:
    """When a file last changed in any way, in nanoseconds. On Windows, `st_ctime` is when it was made."""
    return max(status.st_mtime_ns, status.st_ctime_ns) if IS_WINDOWS else status.st_ctime_ns


def flush_drive(file: "Path") -> None:
    """On macOS, `fsync` leaves what it wrote in the drive's own cache. One call of this empties that for all files."""
    if IS_MAC:
        import fcntl

        with open(file, "rb") as opened, suppress(OSError):  # a network drive has no such call
            fcntl.fcntl(opened, getattr(fcntl, "F_FULLFSYNC"))  # noqa: B009 - only macOS has the name


def try_lock(descriptor: int) -> bool:
    """`filelock` would do on every system, but it takes an eighth of a write's time to import."""
    if IS_WINDOWS:
        from filelock import lock_descriptor

        return lock_descriptor(descriptor, blocking=False)
    import fcntl

    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def unlock(descriptor: int) -> None:
    if IS_WINDOWS:
        from filelock import unlock_descriptor

        return unlock_descriptor(descriptor)
    import fcntl

    return fcntl.flock(descriptor, fcntl.LOCK_UN)


def patiently(move: Callable[..., None], source: AnyPath, target: AnyPath) -> None:
    """Windows will not rename a file that is open, and virus scanners and indexers open each new one for a moment."""
    for pause in _PAUSES if IS_WINDOWS else ():
        try:
            return move(source, target)
        except PermissionError:
            time.sleep(pause)
    return move(source, target)


def make_deletable(path: "Path") -> None:
    """Windows will not delete a read-only file, and git makes all its objects so."""
    for file in (path, *path.rglob("*")) if IS_WINDOWS else ():
        with suppress(OSError):
            if stat.S_ISREG(file.lstat().st_mode):
                file.chmod(stat.S_IREAD | stat.S_IWRITE)
