"""What the runtime observed. These are counts: what would have happened without burr cannot be known."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.runtime.runs import ENDING, activity_log, run_files
from burr_md.store import logs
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
    counts: dict[str, int]


@dataclass(frozen=True)
class Stats:
    since: str | None
    counts: dict[str, int]
    runs: list[RunReport]  # those still kept, newest first


def stats(store: Store) -> Stats:
    events = logs.read_rotated(activity_log(store.home), "event")
    counts = {"sessions": len({event.get("run") for event in events}), **_counted(events)}
    runs = sorted(map(_report, run_files(store.home)), key=lambda report: report.ended, reverse=True)
    return Stats(events[0]["time"] if events else None, counts, runs)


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
        raise BurrError(cause, "`burr stats` lists the runs that are kept.")
    return _report(files[names[0]])


def _report(path: Path) -> RunReport:
    events = logs.read(path, "event")
    results = [event for event in events if event["event"] == "result"]
    counts = {"calls": len(results), "failures": sum(event.get("status") == "failed" for event in results)}
    started, ended = (events[0]["time"], events[-1]["time"]) if events else ("", "")
    return RunReport(path.name.removesuffix(ENDING), started, ended, counts | _counted(events))


def _counted(events: list[logs.Event]) -> dict[str, int]:
    tally = Counter(event["event"] for event in events)
    return {name: tally[event] for event, name in _EVENTS.items()}
