"""What a file's status says: whether it has changed, and whether burr tracks it."""

import os
import stat
import time
from operator import attrgetter
from pathlib import Path

from burr_md.store.layout import names, systems
from burr_md.store.layout.disk import ATTACHMENT_LIMIT, NO_FOLLOW, NOTE_LIMIT

NO_STAMP = 0
STATS = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")

_MISSING = 1  # the stamp of every file that does not exist
_TICK, _FAT_TICK = 20_000_000, 2_000_000_000  # nanoseconds


def stamp_from(status: os.stat_result, now: int) -> int:
    """A number that changes when a file does.

    A file that changed within the clock's last tick could change again and look the same, so it has none yet.
    A round time suggests FAT, whose clock ticks every two seconds. A file server's clock may also be a little ahead.
    """
    tick = _TICK if (changed := systems.changed_at(status)) % 10_000_000 else _FAT_TICK
    return NO_STAMP if -_FAT_TICK < now - changed < tick else hash(STATS(status))


def stamp_of(path: Path | str | None) -> int:
    try:
        return stamp_from(os.stat(path or ""), time.time_ns())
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


def limit_for(name: str) -> int:
    return NOTE_LIMIT if names.is_note_name(name) else ATTACHMENT_LIMIT


def open_folder(path: str) -> int | None:
    """With a folder's descriptor, the system need not walk its whole path for each file. Windows gives none."""
    return os.open(path, os.O_RDONLY | NO_FOLLOW) if os.stat in os.supports_dir_fd else None
