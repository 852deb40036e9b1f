"""Renames that never destroy a file.

An ordinary rename deletes whatever lies at its target, and that may be what an editor saved a microsecond ago.
Linux and macOS can refuse to do that, or swap the two files, but Python offers neither.
"""

import ctypes
import errno
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from burr_md.store.layout.names import folded
from burr_md.store.layout.systems import IS_MAC, patiently

_CURRENT_FOLDER = -2 if IS_MAC else -100
_NO_REPLACE, _EXCHANGE = 4 if IS_MAC else 1, 2
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


def rename_to_new(source: str | Path, target: str | Path) -> None:
    """Move a file, making the folders that it needs. Raises FileExistsError if the name is taken."""
    if not os.path.isdir(folder := os.path.dirname(target)) and os.path.lexists(source):
        os.makedirs(folder, exist_ok=True)
    if folded(str(source)) == folded(str(target)) and _is_same_entry(source, target):
        patiently(os.rename, source, target)  # only the spelling changes, on a file system that ignores case
    elif not _rename_with(_NO_REPLACE, source, target):
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
        patiently(os.rename, source, target)


def swap(own: Path, path: Path, spare: Path) -> None:
    """Put burr's `own` file at `path`, and the file that was there at `own`.

    Where the system cannot swap, this takes three renames by way of `spare`, and `path` is absent for a moment.
    """
    if not _rename_with(_EXCHANGE, own, path):
        patiently(os.rename, own, spare)
        patiently(os.rename, path, own)
        with suppress(FileExistsError):  # a save in that moment is newer than both
            rename_to_new(spare, path)


def _is_same_entry(first: str | Path, second: str | Path) -> bool:
    return os.path.lexists(second) and os.path.samestat(os.lstat(first), os.lstat(second))


def _rename_with(flag: int, source: str | Path, target: str | Path) -> bool:
    """False if the system or the file system does not know the flag."""
    if (function := _system_call()) is None:
        return False
    sys.audit("os.rename", source, target, -1, -1)
    if function(_CURRENT_FOLDER, os.fsencode(source), _CURRENT_FOLDER, os.fsencode(target), flag) == 0:
        return True
    if (number := ctypes.get_errno()) in _UNSUPPORTED:
        return False
    raise OSError(number, os.strerror(number), str(source), None, str(target))


@cache
def _system_call() -> Any:
    library = ctypes.CDLL(None, use_errno=True) if os.name == "posix" else None
    return getattr(library, "renameatx_np" if IS_MAC else "renameat2", None)
