"""The story of a failing check, from its first failure until it passes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from burr_md.runtime.runs import Run, failing

_EPISODES_KEPT = 4


@dataclass
class Episode:
    """One failure of the check. `edits` and `commands` are filled in when the check gets past it."""

    mark: str  # names the failed call in the run
    command: str
    outcome: str
    error: str
    edited_before: list[str]  # the files that the agent had changed since the check last ran
    shown: str | None = None  # the id of the fix that was offered
    shown_fix: str = ""
    shown_in_vain: bool = False
    files: list[str] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)

    @property
    def deeds(self) -> list[str]:
        return [*self.edits, *self.commands]


def story_of(run: Run, check: str) -> list[Episode]:
    """Its episodes, oldest first: curing one failure often only uncovers the next."""
    return [Episode(**episode) for episode in (run.recall(failing(check)) or {}).get("episodes", ())]


def keep_story(run: Run, check: str, episodes: Sequence[Episode]) -> None:
    kept = [asdict(episode) for episode in episodes[-_EPISODES_KEPT:]]
    run.keep(failing(check), {"episodes": kept} if kept else None)
