"""The log of how debugging memory is used in a project. It holds ids and outcomes, never a query's text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError, DiscardError
from burr_md.store.layout import logs
from burr_md.store.store import Store

_ROTATE_AT = 2 * 1024 * 1024


class Audit(NamedTuple):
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
        logs.append(path, {"command": command, **facts}, rotate_at=_ROTATE_AT)


def adopt(store: Store, old_events: Iterable[Mapping[str, object]]) -> int:
    """Take in the lines of burr-memory's log that are not here yet. It logs a search, and then its outcome."""
    known, added = (
        {(event["time"], event["command"]) for event in logs.read_rotated(_log_of(store), "command")},
        0,
    )
    for old in old_events:
        verb, time = str(old.get("verb")), str(old.get("ts"))
        command, facts = ("search", {"outcome": verb}) if verb in ("hit", "miss") else (verb, {})
        if (
            verb in ("hit", "miss", "capture", "resolve", "discard", "promote")
            and (time, command) not in known
        ):
            record(
                store, command, time=time, **facts, **({"reason": old["reason"]} if "reason" in old else {})
            )
            added += 1
    return added


@contextmanager
def logging_discards(store: Store) -> Iterator[None]:
    try:
        yield
    except DiscardError as error:
        record(store, "discard", reason=error.reason)
        raise


def logged(store: Store) -> list[logs.Event]:
    """What was asked of memory in this project or, outside any, in none."""
    path = _log_of(store)
    return [] if path.parent.is_symlink() else logs.read_rotated(path, "command")


def audit(store: Store) -> Audit:
    events = logged(store)
    commands = Counter(event["command"] for event in events)
    outcomes = Counter(str(event.get("outcome")) for event in events)
    return Audit(
        since=min((event["time"] for event in events), default=None),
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
