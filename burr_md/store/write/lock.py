"""The lock that one writer at a time holds on a store. The system releases it when its holder dies."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from burr_md.errors import BusyError
from burr_md.store.layout.disk import NO_FOLLOW
from burr_md.store.layout.systems import try_lock, unlock
from burr_md.store.write.supervision import stop_if_cancelled

PATIENCE = 120.0


@contextmanager
def locked(path: Path, wait: float = PATIENCE) -> Iterator[int]:
    """Hold the lock, and yield its descriptor so that child processes can hold it too."""
    deadline = time.monotonic() + wait
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | NO_FOLLOW, 0o666)
    try:
        while not try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise BusyError(
                    f"Another burr process is holding {path}.", "Wait for it to finish, and try again."
                )
            stop_if_cancelled()
            time.sleep(0.005)
        try:
            yield descriptor
        finally:
            unlock(descriptor)
    finally:
        os.close(descriptor)
