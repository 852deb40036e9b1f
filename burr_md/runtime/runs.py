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
from typing import Any

from burr_md.runtime.loops import remember
from burr_md.runtime.steps import USER_MESSAGE, Step, digest
from burr_md.store.layout import disk, logs
from burr_md.store.layout.places import HOME_STATE
from burr_md.store.layout.systems import AnyPath

ENDING = ".run.jsonl"  # burr-memory keeps its runs in the same folder
_BYTES_PER_CALL, _LINES_PER_CALL = 4096, 3
_TWINS_WITHIN = 5  # seconds


def run_name(session: str) -> str:
    safe = re.fullmatch(r"[A-Za-z0-9][\w.-]{0,79}", session, re.ASCII)
    return session if safe else digest(session)


def failing(check: str) -> str:
    """The name of the mark that is kept while a check fails."""
    return f"failing {check}"


def marks_folder(run: str) -> str:
    return f"{HOME_STATE}/sessions/{run}"


class Run:
    """`home` is the home store's root."""

    def __init__(self, home: AnyPath, session: str) -> None:
        self.name = run_name(session)
        self.path = os.path.join(home, "runs", f"{self.name}{ENDING}")
        self._home = home

    def log(self, event: str, **facts: object) -> None:
        logs.make_folder(self._home, "runs")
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
        logs.make_folder(self._home, marks_folder(self.name))
        try:
            os.close(os.open(self._mark(digest(what)), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True

    def claim(self, kind: str, call: str, details: object) -> bool:
        """False if a twin hook, such as a global one beside the project's, has just reported this very event."""
        mine = {"token": os.urandom(6).hex(), "kind": kind, "call": call, "what": digest(f"{kind}{details}")}
        try:
            logs.make_folder(self._home, marks_folder(self.name))
            logs.append(self._mark("claims"), {**mine, "at": time.time()})
        except OSError:
            return True
        claims = logs.read(self._mark("claims"), "token", last_bytes=4096)
        for other in reversed(list(takewhile(lambda claim: claim["token"] != mine["token"], claims))):
            if (other["call"], other["what"]) == (call, mine["what"]):
                return bool(time.time() - other["at"] > _TWINS_WITHIN)
            # Parallel calls interleave, so only its own call's next event parts a call from its twin.
            if other["call"] == call if call else other["kind"] not in ("start", "user"):
                break
        return True

    def recall(self, what: str) -> dict[str, Any] | None:
        data = disk.read_if_present(self._mark(digest(what)))
        with suppress(ValueError):
            return dict(json.loads(data)) if data else None
        return None

    def keep(self, what: str, value: Mapping[str, object] | None) -> None:
        if value is None:
            with suppress(FileNotFoundError):
                os.unlink(self._mark(digest(what)))
        else:
            logs.make_folder(self._home, marks_folder(self.name))
            disk.replace_file(self._mark(digest(what)), json.dumps(value).encode())

    def _mark(self, name: str) -> str:
        return os.path.join(self._home, marks_folder(self.name), name)


def note_activity(home: AnyPath, event: str, run: str, **facts: object) -> None:
    """Count something for `stats`, which must outlive the runs."""
    logs.make_folder(home, "metrics")
    logs.append(activity_log(home), {"event": event, "run": run, **facts}, rotate_at=4 * 1024 * 1024)


def activity_log(home: AnyPath) -> str:
    return os.path.join(home, "metrics", "activity.jsonl")
