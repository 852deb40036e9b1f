"""Where this machine stands with its remote.

Each step is noted before it is taken, so that after a kill the next run can find out whether it happened.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Self

from burr_md.store.history.repository import History
from burr_md.store.layout import disk
from burr_md.teams.sync.mirror import Mirror


@dataclass
class Bookmark:
    """`base` is the remote's newest commit whose content has been taken into the notes, or came from them."""

    address: str = ""
    branch: str = ""
    base: str = ""
    has_pushed: bool = False
    pushing: list[str] = field(default_factory=list)  # commits that the remote may or may not have taken
    pulling: str = ""  # the commit that was about to be merged into the notes
    pulling_since: str = ""

    @classmethod
    def load(cls, file: Path) -> Self:
        with suppress(ValueError, TypeError):
            return cls(**json.loads(disk.read_if_present(file) or b""))
        return cls()

    def save(self, file: Path) -> None:
        disk.replace_file(file, json.dumps(asdict(self)).encode(), 0o600)

    def catch_up(self, mirror: Mirror, tip: str, history: History) -> None:
        """If the remote has been replaced or rewritten, what it has lost does not count as removed."""
        if self.pulling:
            since = takewhile(lambda entry: entry.time >= self.pulling_since, history.entries())
            if any(entry.summary.endswith(mark_of(self.pulling)) for entry in since):
                self.base = self.pulling
        for commit in self.pushing:
            if mirror.common(commit, tip) == commit and mirror.common(commit, self.base) != commit:
                self.base = commit
        self.base, self.pulling = mirror.common(self.base, tip), ""


def mark_of(commit: str) -> str:
    """What ends the summary of the change that takes a commit in."""
    return f"({commit[:10]})"
