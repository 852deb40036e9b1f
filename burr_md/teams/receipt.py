"""Remembering that `burr merge` has run at a stop, so that a second run knows who wrote what it finds."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from burr_md.store.history.entry import Entry, with_standing
from burr_md.store.history.merge.dispute import Choice
from burr_md.store.history.repository import History
from burr_md.store.layout import disk
from burr_md.store.layout.folders import Layout
from burr_md.teams.stopped import Stop


class EarlierRun(NamedTuple):
    stands: bool  # false once it has been undone
    choice: Choice | None


def note_run(store: Layout, stop: Stop, entry: Entry | None, choice: Choice | None) -> None:
    """`entry` is None if no file had to change. Such a run is undone along with the one before it."""
    runs = _runs(store, stop)
    runs.append([entry.token if entry else runs[-1][0] if runs else "", choice])
    disk.replace_file(_file(store), json.dumps({stop.stamp: runs}).encode())


def earlier_run(store: Layout, stop: Stop) -> EarlierRun | None:
    """The newest that stands or, if all have been undone, word of that."""
    if not (runs := _runs(store, stop)):
        return None
    waiting, undone = {token for token, _ in runs if token}, set()
    for entry, stands in with_standing(History(_file(store).with_name("history")).entries()):
        if not waiting:
            break
        if entry.token in waiting and not stands:
            undone.add(entry.token)
        waiting.discard(entry.token)
    standing = [choice for token, choice in runs if token not in undone]
    return EarlierRun(bool(standing), standing[-1] if standing else None)


def _runs(store: Layout, stop: Stop) -> list[Any]:
    with suppress(ValueError, LookupError, TypeError):
        return list(json.loads(disk.read_if_present(_file(store)) or b"")[stop.stamp])
    return []


def _file(store: Layout) -> Path:
    return (store.state or store.local) / "merged.json"
