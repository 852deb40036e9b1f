"""The log of how debugging memory is used in a project. It holds ids and outcomes, never a query's text."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError, DiscardError
from burr_md.store import disk
from burr_md.store.store import Store
from burr_md.text.dates import timestamp

_ROTATE_AT = 2 * 1024 * 1024


@dataclass(frozen=True)
class Audit:
    since: str | None
    searches: int
    hits: int
    confident: int
    misses: int
    captures: int
    resolves: int
    shares: int
    promotes: int
    discards: dict[str, int]


def _log_of(store: Store) -> Path:
    return (store.project or store).local / "usage.jsonl"


def record(store: Store, command: str, **facts: object) -> None:
    """Append a line, if that can be done. Using burr never fails for want of a log, nor makes a store for one."""
    holder, path = store.project or store, _log_of(store)
    if not holder.root.is_dir():
        return
    with suppress(OSError, BurrError):
        holder.make_private_folder(holder.local)
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | disk.NO_FOLLOW, 0o600)
        with open(
            descriptor, "wb", buffering=0
        ) as file:  # one write to a file in append mode is never interleaved
            file.write(json.dumps({"time": timestamp(), "command": command, **facts}).encode() + b"\n")
            full = file.tell() > _ROTATE_AT
        if full:
            os.replace(path, path.with_suffix(".old"))


@contextmanager
def logging_discards(store: Store) -> Iterator[None]:
    try:
        yield
    except DiscardError as error:
        record(store, "discard", reason=error.reason)
        raise


def audit(store: Store) -> Audit:
    """What was asked of memory in this project or, outside any, in none."""
    path = _log_of(store)
    events = [] if path.parent.is_symlink() else [*_events(path.with_suffix(".old")), *_events(path)]
    commands = Counter(event["command"] for event in events)
    outcomes = Counter(str(event.get("outcome")) for event in events)
    return Audit(
        since=events[0]["time"] if events else None,
        searches=commands["search"],
        hits=outcomes["hit"] + outcomes["confident"],
        confident=outcomes["confident"],
        misses=outcomes["miss"],
        captures=commands["capture"],
        resolves=commands["resolve"],
        shares=commands["share"],
        promotes=commands["promote"],
        discards=dict(Counter(str(event.get("reason")) for event in events if event["command"] == "discard")),
    )


def _events(path: Path) -> Iterator[dict[str, Any]]:
    for line in (disk.read_if_present(path) or b"").splitlines():
        with suppress(ValueError, RecursionError):
            event = json.loads(line)
            if isinstance(event, dict) and all(
                isinstance(event.get(key), str) for key in ("time", "command")
            ):
                yield event
