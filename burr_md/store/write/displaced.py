"""The files that changes have replaced or removed, kept until no editor can still be saving into them.

A save may land just before burr's rename, or long after it through a file that the editor holds open. Either way
it is in the displaced file. Each change leaves one folder below `displaced/`, with a list of what its files held.
"""

import json
import os
import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from burr_md.store.layout import disk, seals
from burr_md.store.layout.names import blob_id
from burr_md.store.layout.systems import changed_at

LIST = "displaced.json"

_GRACE = 2  # seconds, for an editor that had looked the name up but not yet opened the file
_BLIND_GRACE = 3600  # where the system cannot say whether a file is open


class Displaced(NamedTuple):
    name: str  # in the change's folder
    path: str  # in the store
    note_id: str
    known: list[str]  # the blob ids that are no news: what the change was planned on, and what it wrote


class Save(NamedTuple):
    """What someone wrote to a displaced file. `base` is what it held before, if there is a copy of that."""

    file: Path
    origin: Displaced
    base: bytes | None
    data: bytes

    def mark_taken(self) -> None:
        with suppress(FileNotFoundError):
            disk.replace_file(base_of(self.file), self.data)


def base_of(file: Path) -> Path:
    return file.with_suffix(".base")


def keep(folder: Path, shelves: Iterable[Path]) -> None:
    """Take over a journal's folder, if any displaced file is in it. It goes to the first shelf that it can reach."""
    try:
        left = set(os.listdir(folder)) - {"seal", LIST}
    except OSError:
        return
    if not left or left.isdisjoint(each.name for each in _listed(folder)):
        return
    for shelf in shelves:
        with suppress(OSError):
            if shelf.is_symlink() or shelf.is_file():
                shelf.unlink()
            while os.path.lexists(folder) and shelf.parent.is_dir():
                with suppress(FileNotFoundError):  # a reader has just removed the empty shelf
                    shelf.mkdir(exist_ok=True)
                    os.rename(folder, shelf / f"{time.time_ns()}-{os.urandom(8).hex()}")


def find_saves(shelves: Iterable[Path]) -> list[Save]:
    """What has been saved into displaced files, oldest first. Those that need no more watching are deleted."""
    saves: list[Save] = []
    for shelf in shelves:
        with suppress(OSError):
            for folder in [] if shelf.is_symlink() else sorted(shelf.iterdir()):
                with suppress(OSError):
                    saves += _saves_in(folder)
            shelf.rmdir()
    return saves


def _saves_in(folder: Path) -> Iterator[Save]:
    age = time.time() - changed_at(folder.lstat()) / 1e9
    can_tell = _is_being_written(folder / "seal") is False
    needed = age < (_GRACE if can_tell else _BLIND_GRACE)
    for origin in _listed(folder):
        file = folder / origin.name
        # Asked before reading, so that a file that is not being written cannot change afterwards.
        is_open = bool(_is_being_written(file)) if can_tell else _changed_just_now(file)
        needed |= is_open
        try:
            data = disk.read_file(file)
        except OSError as error:
            needed |= not isinstance(error, FileNotFoundError)
            continue
        if blob_id(data) in origin.known or data == (base := disk.read_if_present(base_of(file))):
            continue
        needed = True
        is_half_written = is_open and (base or b"").startswith(data)
        if not is_half_written:
            yield Save(file, origin, base, data)
    if not needed:
        disk.discard(folder)


def _listed(folder: Path) -> list[Displaced]:
    """Empty unless burr made the folder here, since a clone may carry one too."""
    with suppress(OSError, ValueError, TypeError):
        if seals.is_sealed(folder):
            listed = [Displaced(*row) for row in json.loads(disk.read_file(folder / LIST))]
            return [each for each in listed if each.name.replace("-", "").isalnum()]
    return []


def _is_being_written(file: Path) -> bool | None:
    """Linux grants a read lease only if no process has the file open for writing. None where that cannot be asked."""
    try:
        import fcntl

        with open(os.open(file, os.O_RDONLY | disk.NO_FOLLOW), "rb", buffering=0) as opened:
            # The usual signal of a broken lease would kill the process.
            fcntl.fcntl(opened, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return True
    except (OSError, ImportError, AttributeError):
        return None
    return False


def _changed_just_now(file: Path) -> bool:
    return os.path.lexists(file) and time.time() - file.lstat().st_mtime < _GRACE
