"""What the runtime observed. These are counts: what would have happened without burr cannot be known."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from burr_md.errors import AmbiguousError, UnknownError
from burr_md.memory import usage
from burr_md.runtime.runs import ENDING, activity_log
from burr_md.store.layout import logs
from burr_md.store.store import Store
from burr_md.text.wording import listing

# Each event that is counted, with its name in reports.
_EVENTS = {
    "warning": "warnings",
    "block": "blocks",
    "shown": "fixesShown",
    "worked": "fixesWorked",
    "failed": "fixesFailed",
    "candidate": "candidates",
    "admitted": "lessonsAdmitted",
}


@dataclass(frozen=True)
class RunReport:
    run: str
    started: str
    ended: str
    host: str
    repository: str
    counts: dict[str, int]

    @property
    def short_name(self) -> str:
        """A subagent's run is named after its parent's, and some hosts' names start with the time."""
        session, _, agent = self.run.partition(".")
        name = session if len(session) <= 14 else f"{session[:8]}…{session[-4:]}"
        return f"{name}, subagent {agent[-6:]}" if agent else name


@dataclass(frozen=True)
class Stats:
    since: str | None
    counts: dict[str, int]
    runs: list[RunReport]  # those still kept, newest first


def stats(store: Store) -> Stats:
    events = logs.read_rotated(activity_log(store.home.root), "event")
    counts = {"sessions": len({event.get("run") for event in events}), **_counted(events)}
    return Stats(events[0]["time"] if events else None, counts, latest_runs(store)[0])


def latest_runs(store: Store, start: int = 0, limit: int | None = None) -> tuple[list[RunReport], int]:
    """Some of the runs that are kept, newest first, and how many there are."""
    files = sorted(run_files(store.home), key=lambda path: path.lstat().st_mtime_ns, reverse=True)
    return list(map(_report, files[start:][:limit])), len(files)


def by_day(store: Store, days: int) -> dict[str, Counter[str]]:
    """For each of the last days in UTC, oldest first: `searches`, `hits`, and the runtime's events by name."""
    today = datetime.now(UTC).date()
    tallies: dict[str, Counter[str]] = {
        str(today - timedelta(back)): Counter() for back in reversed(range(days))
    }
    searches = [event for event in usage.logged(store) if event["command"] == "search"]
    happened = [
        (event["time"], event["event"]) for event in logs.read_rotated(activity_log(store.home.root), "event")
    ]
    happened += [(event["time"], "searches") for event in searches]
    happened += [(event["time"], "hits") for event in searches if event.get("outcome") != "miss"]
    for time, name in happened:
        if time[:10] in tallies:
            tallies[time[:10]][name] += 1
    return tallies


def run_report(store: Store, reference: str) -> RunReport:
    """The run with this name, or the only one whose name begins so."""
    files = {path.name.removesuffix(ENDING): path for path in run_files(store.home)}
    names = [reference] if reference in files else [name for name in files if name.startswith(reference)]
    if len(names) != 1:
        cause = (
            f"{reference} is ambiguous: it matches {listing(names)}."
            if names
            else f"There is no run {reference}."
        )
        raise (AmbiguousError if names else UnknownError)(cause, "`burr stats` lists the runs that are kept.")
    return _report(files[names[0]])


def _report(path: Path) -> RunReport:
    events = logs.read(path, "event")
    results = [event for event in events if event["event"] == "result"]
    counts = {"calls": len(results), "failures": sum(event.get("status") == "failed" for event in results)}
    started, ended = (events[0]["time"], events[-1]["time"]) if events else ("", "")
    opening = next((event for event in events if event["event"] == "start"), {})
    host, repository = opening.get("host", ""), opening.get("repository", "")
    return RunReport(
        path.name.removesuffix(ENDING), started, ended, host, repository, counts | _counted(events)
    )


def _counted(events: list[logs.Event]) -> dict[str, int]:
    tally = Counter(event["event"] for event in events)
    return {name: tally[event] for event, name in _EVENTS.items()}


def run_files(home: Store) -> list[Path]:
    return sorted((home.root / "runs").glob(f"*{ENDING}"))
