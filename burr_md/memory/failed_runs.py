"""What `burr run` has seen in one project: its latest failures, and the commands run since. All of it is redacted.

It is private to this machine and no part of history. Every `burr run` reads it, so this module imports little.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from burr_md.store.layout import disk, logs
from burr_md.store.layout.names import hashed_id
from burr_md.store.store import Store

_KEPT, _KEPT_DAYS = 10, 7
_FAILING, _PASSED = ".failing", ".passed"


class FailedRun(NamedTuple):
    command: str
    folder: str
    time: str
    error: str
    shown: str = ""  # the id of the fix that was offered
    earlier: str = ""  # what was done while the same failure kept coming back, as Markdown
    files: Any = None  # the checkout as it was, from `worktree.state_of`
    # These two are filled in when the command passes.
    changes: str = ""
    proof: str = ""


class FailedRuns:
    """Each command has a file of its own, so that commands which run side by side do not disturb each other."""

    def __init__(self, store: Store) -> None:
        self._home = store.home
        self._folder = (
            self._home.local / "failures" / hashed_id(store.project_key() or str(store.opened_from))
        )

    def has_failures(self) -> bool:
        return any(path.suffix == _FAILING for path in self._files())

    def failure_of(self, key: str) -> FailedRun | None:
        """The failure of the command with this key, unless it has passed since."""
        path = self._folder / f"{key}{_FAILING}"
        return _read(path) if path in self._files() else None

    def last(self) -> FailedRun | None:
        """The one that most lately failed, or passed after failing."""
        return next(filter(None, map(_read, self._files())), None)

    def keep(self, key: str, run: FailedRun) -> None:
        logs.make_folder(self._home.root, str(self._folder.relative_to(self._home.root)))
        path = self._folder / f"{key}{_PASSED if run.proof else _FAILING}"
        disk.replace_file(path, json.dumps(run._asdict()).encode(), 0o600)
        kept = {path, *[each for each in self._files() if each.stem != key][: _KEPT - 1]}
        for each in self._folder.iterdir():
            if each.suffix in (_FAILING, _PASSED) and each not in kept:
                each.unlink(missing_ok=True)

    def bring_forward(self, key: str) -> None:
        """A command that was fixed has passed once more, and so is the last again."""
        if (path := self._folder / f"{key}{_PASSED}") in self._files():
            with suppress(OSError):
                os.utime(path)

    def note_command(self, command: str) -> None:
        logs.append(self._folder / "commands.jsonl", {"command": command}, rotate_at=100_000)

    def commands_since(self, moment: str) -> list[str]:
        events = logs.read_rotated(self._folder / "commands.jsonl", "command")
        return list(dict.fromkeys(event["command"] for event in events if event["time"] > moment))

    def _files(self) -> list[Path]:
        """Newest first."""
        ages = {}
        with suppress(FileNotFoundError):
            for name in os.listdir(self._folder):
                if name.endswith((_FAILING, _PASSED)):
                    with suppress(FileNotFoundError):
                        ages[self._folder / name] = os.stat(self._folder / name).st_mtime
        oldest = time.time() - _KEPT_DAYS * 86400
        return sorted((path for path in ages if ages[path] > oldest), key=ages.__getitem__, reverse=True)


def _read(path: Path) -> FailedRun | None:
    try:
        return FailedRun(**json.loads(disk.read_file(path)))
    except (OSError, ValueError, TypeError):
        return None
