"""Asking the system which files a store has, and for each a stamp that changes when it does. No link is followed."""

import os
import stat
import time
from array import array
from collections.abc import Iterable, Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from burr_md.store.layout import names
from burr_md.store.layout.disk import ATTACHMENT_LIMIT, NOTE_LIMIT, open_folder

NO_STAMP = 0

_STATS = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")


class Folder(NamedTuple):
    """One folder's files, packed, so that one comparison shows that none has changed. Names have `/` between them."""

    names: str = ""
    stamps: bytes = b""
    subfolders: str = ""
    stamp: int = NO_STAMP  # the folder's own, which changes when it gains or loses a name

    def files(self, path: str) -> dict[str, int]:
        """Each file's stamp by its path, given the folder's."""
        paths = (f"{path}/{name}" if path else name for name in _split(self.names))
        return dict(zip(paths, array("q", self.stamps), strict=True))


class Scan:
    """The `folders` below `root` by path, and what lies in them `untracked`, with a reason if it is worth a notice.

    Every file is asked about. The names in a `known` folder are not read again while its own stamp is the same,
    provided that it is on the `device` whose folders have been seen to keep their times properly.
    """

    def __init__(
        self,
        root: Path,
        tops: Iterable[str],
        files: Iterable[str],
        known: Mapping[str, Folder],
        device: int | None,
    ) -> None:
        """Only the folders `tops`, with all below them, and the `files` directly in `root` are looked at."""
        self._root, self._known, self._device = root, known, device
        self.untracked: dict[str, str] = {}
        self.folders = {"": self._listed("", None, files, NO_STAMP)}
        for top in tops:
            if link := next((p for p in (top.partition("/")[0], top) if os.path.islink(root / p)), None):
                self.untracked[link] = "it is a link"
            queue = [] if link else [top]
            for path in queue:
                try:
                    self.folders[path] = folder = self._folder(path)
                    queue += [f"{path}/{name}" for name in _split(folder.subfolders)]
                except OSError as error:
                    self.note_unreadable(path, error)

    def note_unreadable(self, path: str, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            self.untracked[path] = f"it cannot be read ({(error.strerror or 'unknown error').lower()})"

    def _folder(self, path: str) -> Folder:
        descriptor, known = open_folder(whole := f"{self._root}/{path}"), self._known.get(path)
        try:
            now, status = time.time_ns(), os.stat(descriptor or whole)
            stamp = _stamp(status, now) if descriptor and status.st_dev == self._device else NO_STAMP
            if stamp and known and known.stamp == stamp:
                with suppress(OSError):
                    stamps = [hash(_STATS(os.lstat(name, dir_fd=descriptor))) for name in _split(known.names)]
                    if array("q", stamps).tobytes() == known.stamps:
                        return known
            return self._listed(f"{path}/", descriptor, os.listdir(descriptor or whole), stamp)
        finally:
            if descriptor is not None:
                os.close(descriptor)

    def _listed(self, prefix: str, descriptor: int | None, entries: Iterable[str], stamp: int) -> Folder:
        stamps, subfolders, now, before = {}, [], time.time_ns(), len(self.untracked)
        for name in entries:
            if names.is_dropping(name):
                self.untracked[prefix + name] = ""
                continue
            try:
                status = os.lstat(name if descriptor else f"{self._root}/{prefix}{name}", dir_fd=descriptor)
            except OSError as error:
                self.note_unreadable(prefix + name, error)
                continue
            if stat.S_ISDIR(status.st_mode):
                subfolders.append(name)
            elif reason := _why_untracked(name, status):
                self.untracked[prefix + name] = reason
            else:
                stamps[name] = _stamp(status, now)
        # Untracked files are not remembered, so a folder that has one is read every time.
        stamp = stamp if len(self.untracked) == before else NO_STAMP
        return Folder("/".join(stamps), array("q", stamps.values()).tobytes(), "/".join(subfolders), stamp)


def _split(packed: str) -> list[str]:
    return packed.split("/") if packed else []


def _stamp(status: os.stat_result, now: int) -> int:
    """A file that changed within the clock's last tick could change again and look the same, so it has none yet."""
    # A round time suggests FAT, whose clock ticks every two seconds.
    tick = 20_000_000 if status.st_ctime_ns % 10_000_000 else 2_000_000_000
    return NO_STAMP if -2_000_000_000 < now - status.st_ctime_ns < tick else hash(_STATS(status))


def _why_untracked(name: str, status: os.stat_result) -> str:
    if not stat.S_ISREG(status.st_mode):
        return "it is a link" if stat.S_ISLNK(status.st_mode) else "it is not an ordinary file or folder"
    if status.st_size > NOTE_LIMIT and (status.st_size > ATTACHMENT_LIMIT or names.is_note_name(name)):
        return f"it is too large ({status.st_size / 2**20:.1f} MB; a note may be 5 MB, an attachment 100 MB)"
    return ""
