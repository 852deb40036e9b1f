"""What hooks leave for `doctor`: when each last fired, and what went wrong."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from burr_md.redaction import Redactor
from burr_md.runtime.steps import digest
from burr_md.store.layout import logs
from burr_md.store.store import Store, open_store
from burr_md.text.dates import timestamp

_FOLDER = ".state/hooks"


class Trouble(NamedTuple):
    time: str
    host: str
    problem: str


def _stamp(host: str, store: Store) -> Path:
    return store.home.root / _FOLDER / f"{host}-{digest(str(store.root))}"


def note_firing(host: str, store: Store) -> None:
    with suppress(OSError):
        store.home.make_log_folder(_FOLDER)
        _stamp(host, store).touch()


def last_fired(host: str, store: Store) -> str | None:
    """In this project; or, asked of the home store, anywhere."""
    stamps = _stamp(host, store).parent.glob(f"{host}-*" if store.is_home else _stamp(host, store).name)
    latest = max((stamp.stat().st_mtime for stamp in stamps), default=None)
    return None if latest is None else timestamp(datetime.fromtimestamp(latest, UTC))


def trouble_log(home: Store) -> Path:
    return home.root / _FOLDER / "trouble.jsonl"


def note_trouble(host: str, event: str, problem: str) -> None:
    home = open_store(os.sep, home=True)
    home.make_log_folder(_FOLDER)
    facts = {"host": host[:40], "event": event, "problem": Redactor(personal=True)(problem[:2000])[:300]}
    logs.append(trouble_log(home), facts, rotate_at=256 * 1024)


def troubles(home: Store) -> list[Trouble]:
    events = logs.read_rotated(trouble_log(home), "problem")
    return [Trouble(event["time"], str(event.get("host")), event["problem"]) for event in events]


def forget_troubles(home: Store) -> None:
    for path in (trouble_log(home), trouble_log(home).with_suffix(".old")):
        path.unlink(missing_ok=True)
