"""Asking the system which files a store has, and for each a stamp that changes when it does. No link is followed."""

import os
import stat
import time
from array import array
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple, Self

from burr_md.store.layout import names
from burr_md.store.layout.roots import Roots
from burr_md.store.layout.stamps import NO_STAMP, STATS, open_folder, stamp_from, why_untracked


class Folder(NamedTuple):
    """One folder's files, packed, so that one comparison shows that none has changed. Each name ends with `/`."""

    names: bytes = b""
    stamps: bytes = b""
    subfolders: bytes = b""
    stamp: int = NO_STAMP  # the folder's own, which changes when it gains or loses a name

    @classmethod
    def of(cls, files: Mapping[str, int], subfolders: Iterable[str], stamp: int) -> Self:
        packed = (os.fsencode("".join(f"{name}/" for name in each)) for each in (files, subfolders))
        return cls(next(packed), array("q", files.values()).tobytes(), next(packed), stamp)

    def files(self, path: str) -> dict[str, int]:
        """Each file's stamp by its path, given the folder's."""
        return dict(zip(_paths(path, self.names), array("q", self.stamps), strict=True))

    def below(self, path: str) -> list[str]:
        return _paths(path, self.subfolders) if self.subfolders else []

    def outdated(self) -> Self:
        return self._replace(stamp=NO_STAMP)


class Scan:
    """The `folders` by path, and what lies in them `untracked`, with a reason if it is worth a notice.

    Every file is asked about, but a `known` folder is listed again only if its own stamp has changed, or if it is not
    on the `device` whose folder times are reliable. A folder in which nothing changed is the very object that was
    known. `InPlaceScan` narrows what is listed.
    """

    def __init__(self, roots: Roots, known: Mapping[str, Folder], device: int | None) -> None:
        self._roots, self._known, self._device = roots, known, device
        self.folders, self.untracked = dict[str, Folder](), dict[str, str]()

    def run(self, tops: Iterable[str], files: Iterable[str] = ()) -> Self:
        """Look at the folders `tops` with all that is below them, and at the `files` in the store's root."""
        self.folders[""], paths = self._stat_entries("", None, files, NO_STAMP), []
        for top in tops:
            parts = (top.partition("/")[0], top)
            if link := next((path for path in parts if os.path.islink(self._roots.locate(path))), None):
                self.untracked[link] = "it is a link"
            else:
                paths.append(top)
        while paths:
            self._scan_level(paths)
            paths = [sub for path in paths if path in self.folders for sub in self.folders[path].below(path)]
        return self

    def mark_unreadable(self, path: str, error: OSError) -> None:
        if (folder := names.folder_of(path)) in self.folders and path in self.folders[folder].files(folder):
            self.folders[folder] = self.folders[folder].outdated()
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            self.untracked[path] = f"it cannot be read ({(error.strerror or 'unknown error').lower()})"

    def _scan_level(self, paths: list[str]) -> None:
        for path in paths:
            try:
                self.folders[path] = self._scan_folder(path)
            except OSError as error:
                self.mark_unreadable(path, error)

    def _scan_folder(self, path: str) -> Folder:
        descriptor, known = open_folder(whole := self._roots.locate(path)), self._known.get(path)
        try:
            now, status = time.time_ns(), os.stat(descriptor or whole)
            stamp = stamp_from(status, now) if descriptor and status.st_dev == self._device else NO_STAMP
            if stamp and known and known.stamp == stamp:
                with suppress(OSError):
                    listed = known.names.split(b"/")[:-1]
                    stamps = [hash(STATS(os.lstat(name, dir_fd=descriptor))) for name in listed]
                    if array("q", stamps).tobytes() == known.stamps:
                        return known
            return self._stat_entries(
                f"{path}/", descriptor, self._list_names(path, descriptor or whole), stamp
            )
        finally:
            if descriptor is not None:
                os.close(descriptor)

    def _list_names(self, path: str, folder: int | str) -> Iterable[str]:
        return os.listdir(folder)

    def _stat_entries(
        self, prefix: str, descriptor: int | None, entries: Iterable[str], stamp: int
    ) -> Folder:
        stamps, subfolders, now, before = {}, [], time.time_ns(), len(self.untracked)
        for name in entries:
            try:
                file = name if descriptor else self._roots.locate(prefix + name)
                status = os.lstat(file, dir_fd=descriptor)
            except OSError as error:
                self.mark_unreadable(prefix + name, error)
                continue
            if (reason := why_untracked(name, status)) is not None:
                self.untracked[prefix + name] = reason
            elif stat.S_ISDIR(status.st_mode):
                subfolders.append(name)
            else:
                stamps[name] = stamp_from(status, now)
        # Untracked files are not remembered, so a folder that has one is read every time.
        return Folder.of(stamps, subfolders, stamp if len(self.untracked) == before else NO_STAMP)


def _paths(folder: str, packed: bytes) -> list[str]:
    return [f"{folder}/{name}" if folder else name for name in os.fsdecode(packed).split("/")[:-1]]
