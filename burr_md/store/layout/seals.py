"""Telling a cache that burr made on this machine, and left whole, from any other."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from burr_md.store.layout import systems
from burr_md.store.layout.disk import NO_FOLLOW, read_file

_CHUNK = 256 * 1024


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
