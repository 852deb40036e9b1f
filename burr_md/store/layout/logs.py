"""JSON Lines logs that many processes append to. They are no part of history, and hold no note."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from burr_md.store.layout import disk
from burr_md.store.layout.places import HOME_STATE
from burr_md.store.layout.systems import AnyPath

Event = dict[str, Any]


def make_folder(home: AnyPath, name: str) -> None:
    """Make a folder of the home store that is no part of history."""
    if not os.path.isdir(folder := os.path.join(home, name)):
        os.makedirs(home, 0o700, exist_ok=True)
        disk.make_private_folder(os.path.join(home, HOME_STATE), 0o700, ignored=True)
        os.makedirs(folder, 0o700, exist_ok=True)


def append(path: AnyPath, event: Mapping[str, object], *, rotate_at: int = 0) -> None:
    """Add a line, stamped with the time. One write to a file in append mode is never interleaved with another."""
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | disk.NO_FOLLOW, 0o600)
    with open(descriptor, "wb", buffering=0) as file:
        file.write(json.dumps({"time": _now(), **event}).encode() + b"\n")
        full = 0 < rotate_at < file.tell()
    if full:
        os.replace(path, rotated(path))


def _now() -> str:
    """As `dates.timestamp` gives it, without the time that `datetime` takes to import."""
    seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{milliseconds:03}Z"


def rotated(path: AnyPath) -> str:
    return f"{os.path.splitext(path)[0]}.old"


def read(path: AnyPath, key: str, *, last_bytes: int = 0, last_lines: int = 0) -> list[Event]:
    """The events that have a time and `key`. Other programs' lines, and one cut short by a crash, are passed over."""
    try:
        with open(os.open(path, os.O_RDONLY | disk.NO_FOLLOW), "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - last_bytes) if last_bytes else 0)
            lines = file.read().splitlines()[-last_lines:]
    except OSError:
        return []
    return parse(lines, key)


def parse(lines: Iterable[bytes], key: str) -> list[Event]:
    events = []
    for line in lines:
        with suppress(ValueError, RecursionError):
            event = json.loads(line)
            if (
                isinstance(event, dict)
                and isinstance(event.get("time"), str)
                and isinstance(event.get(key), str)
            ):
                events.append(event)
    return events


def read_rotated(path: AnyPath, key: str) -> list[Event]:
    return [*read(rotated(path), key), *read(path, key)]
