"""Pruning memory and runs, and bringing in burr-memory's."""

from dataclasses import dataclass
from datetime import datetime

from burr_md.memory import usage
from burr_md.memory.legacy import convert_notes, foreign_lines
from burr_md.memory.retention import Aged, age_notes
from burr_md.redaction import Redactor
from burr_md.runtime.runs import ENDING, Run, expire_runs
from burr_md.runtime.steps import command_of, finished, proposed
from burr_md.store.layout.config import load_settings
from burr_md.store.store import Store


@dataclass(frozen=True)
class Pruned:
    notes: list[Aged]
    runs: list[str]


@dataclass(frozen=True)
class Converted:
    notes: int
    runs: int
    usage: int


def prune(
    store: Store, *, dry_run: bool = False, unasked: bool = False, now: datetime | None = None
) -> Pruned:
    days = load_settings(store.home).number("memory.runRetentionDays")
    runs = expire_runs(store.home, days, dry_run=dry_run, now=now.timestamp() if now else None)
    return Pruned(age_notes(store, dry_run=dry_run, unasked=unasked, now=now), runs)


def import_burr_memory(store: Store) -> Converted:
    """Convert its notes, runs and usage log. Its `metrics/events.jsonl` only sums up the runs."""
    old_usage = foreign_lines(store.project.root / "usage.jsonl") if store.project else ()
    return Converted(convert_notes(store), _convert_runs(store.home), usage.adopt(store, old_usage))


def _convert_runs(home: Store) -> int:
    converted, redact = 0, Redactor(personal=True)
    for path in sorted((home.root / "runs").glob("*.jsonl")):
        run = Run(home, path.stem)
        if path.name.endswith(ENDING) or run.path.exists():
            continue
        for old in foreign_lines(path):
            tool, args, status = old.get("tool"), old.get("normalizedArgs"), old.get("status")
            if isinstance(tool, str) and isinstance(args, dict) and status in ("completed", "failed"):
                output = redact(str(old.get("outputSnippet") or old.get("error") or ""))
                step = finished(proposed(tool, args, redact), output, status)
                facts = {"status": status, "command": redact(command_of(args))[:1000], "output": output[:500]}
                run.log("result", time=str(old.get("timestamp")), tool=tool[:80], step=step, **facts)
        converted += run.path.exists()
    return converted
