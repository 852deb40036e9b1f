"""JSON Lines logs that many processes append to. They are no part of history, and hold no note."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from burr_md.store.layout import disk
from burr_md.text.dates import timestamp

Event = dict[str, Any]


def append(path: Path, event: Mapping[str, object], *, rotate_at: int = 0) -> None:
    """Add a line, stamped with the time. One write to a file in append mode is never interleaved with another."""
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | disk.NO_FOLLOW, 0o600)
    with open(descriptor, "wb", buffering=0) as file:
        file.write(json.dumps({"time": timestamp(), **event}).encode() + b"\n")
        full = 0 < rotate_at < file.tell()
    if full:
        os.replace(path, path.with_suffix(".old"))


def read(path: Path, key: str, *, last_bytes: int = 0, last_lines: int = 0) -> list[Event]:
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


def read_rotated(path: Path, key: str) -> list[Event]:
    return [*read(path.with_suffix(".old"), key), *read(path, key)]
