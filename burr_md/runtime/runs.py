"""A session's run: its log of calls, and small marks for what must be remembered for longer than the log's tail.

Each is appended to or made in one step, so parallel calls need no lock, and no call reads more than the tail.
"""

import json
import os
import re
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from burr_md.runtime.loops import remember
from burr_md.runtime.steps import USER_MESSAGE, Step, digest
from burr_md.store.layout import disk, logs
from burr_md.store.store import Store

ENDING = ".run.jsonl"  # burr-memory keeps its runs in the same folder
_BYTES_PER_CALL, _LINES_PER_CALL = 4096, 3
_TWINS_WITHIN = 5  # seconds


def run_name(session: str) -> str:
    safe = re.fullmatch(r"[A-Za-z0-9][\w.-]{0,79}", session, re.ASCII)
    return session if safe else digest(session)


def failing(check: str) -> str:
    """The name of the mark that is kept while a check fails."""
    return f"failing {check}"


def run_files(home: Store) -> list[Path]:
    return sorted((home.root / "runs").glob(f"*{ENDING}"))


class Run:
    def __init__(self, home: Store, session: str) -> None:
        self.name = run_name(session)
        self.path = home.root / "runs" / f"{self.name}{ENDING}"
        self._home = home
        self._marks = home.local / "sessions" / self.name

    def log(self, event: str, **facts: object) -> None:
        self._home.make_log_folder("runs")
        logs.append(self.path, {"event": event, **facts})

    def tail(self, calls: int) -> list[logs.Event]:
        return logs.read(
            self.path, "event", last_bytes=calls * _BYTES_PER_CALL, last_lines=calls * _LINES_PER_CALL
        )

    def steps(self, window: int) -> list[Step]:
        steps: deque[Step] = deque(maxlen=window)
        for event in self.tail(window):
            if event["event"] == "user":
                remember(steps, USER_MESSAGE)
            elif "step" in event:
                with suppress(TypeError):
                    remember(steps, Step(*event["step"]))
        return list(steps)

    def first_time(self, what: str) -> bool:
        """True once in a session, even among parallel callers."""
        self._home.make_log_folder(f".state/sessions/{self.name}")
        try:
            os.close(os.open(self._marks / digest(what), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True

    def claim(self, kind: str, call: str, details: object) -> bool:
        """False if a twin hook, such as a global one beside the project's, has just reported this very event."""
        mine = {"token": os.urandom(6).hex(), "kind": kind, "call": call, "what": digest(f"{kind}{details}")}
        try:
            self._home.make_log_folder(f".state/sessions/{self.name}")
            logs.append(self._marks / "claims", {**mine, "at": time.time()})
        except OSError:
            return True
        claims = logs.read(self._marks / "claims", "token", last_bytes=4096)
        for other in reversed(list(takewhile(lambda claim: claim["token"] != mine["token"], claims))):
            if (other["call"], other["what"]) == (call, mine["what"]):
                return bool(time.time() - other["at"] > _TWINS_WITHIN)
            # Parallel calls interleave, so only its own call's next event parts a call from its twin.
            if other["call"] == call if call else other["kind"] not in ("start", "user"):
                break
        return True

    def recall(self, what: str) -> dict[str, Any] | None:
        data = disk.read_if_present(self._marks / digest(what))
        with suppress(ValueError):
            return dict(json.loads(data)) if data else None
        return None

    def keep(self, what: str, value: Mapping[str, object] | None) -> None:
        if value is None:
            (self._marks / digest(what)).unlink(missing_ok=True)
        else:
            self._home.make_log_folder(f".state/sessions/{self.name}")
            disk.replace_file(self._marks / digest(what), json.dumps(value).encode())


def expire_runs(home: Store, days: int, *, dry_run: bool = False, now: float | None = None) -> list[str]:
    """Delete the runs that have been idle for `days`. The evidence that they gave is kept apart, and stays."""
    expired = []
    for path in run_files(home):
        with suppress(FileNotFoundError):
            if (now or time.time()) - path.lstat().st_mtime >= days * 86400:
                expired.append(path.name.removesuffix(ENDING))
                if not dry_run:
                    disk.discard(home.local / "sessions" / expired[-1])
                    path.unlink()
    return expired


def note_activity(home: Store, event: str, run: str, **facts: object) -> None:
    """Count something for `stats`, which must outlive the runs."""
    home.make_log_folder("metrics")
    logs.append(activity_log(home), {"event": event, "run": run, **facts}, rotate_at=4 * 1024 * 1024)


def activity_log(home: Store) -> Path:
    return home.root / "metrics/activity.jsonl"
