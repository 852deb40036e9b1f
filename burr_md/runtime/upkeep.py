"""Pruning memory and runs, and bringing in burr-memory's."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from burr_md.memory import usage
from burr_md.memory.legacy import convert_notes, foreign_lines
from burr_md.memory.retention import Aged, age_notes
from burr_md.redaction import Redactor
from burr_md.runtime.reports import run_files
from burr_md.runtime.runs import ENDING, Run, marks_folder
from burr_md.runtime.steps import command_of, finished, proposed
from burr_md.store.layout import disk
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


def expire_runs(home: Store, days: int, *, dry_run: bool = False, now: float | None = None) -> list[str]:
    """Delete the runs that have been idle for `days`. The evidence that they gave is kept apart, and stays."""
    expired = []
    for path in run_files(home):
        with suppress(FileNotFoundError):
            if (now or time.time()) - path.lstat().st_mtime >= days * 86400:
                expired.append(path.name.removesuffix(ENDING))
                if not dry_run:
                    disk.discard(home.root / marks_folder(expired[-1]))
                    path.unlink()
    return expired


def import_burr_memory(store: Store) -> Converted:
    """Convert its notes, runs and usage log. Its `metrics/events.jsonl` only sums up the runs."""
    old_usage = foreign_lines(store.project.root / "usage.jsonl") if store.project else ()
    return Converted(convert_notes(store), _convert_runs(store.home), usage.adopt(store, old_usage))


def _convert_runs(home: Store) -> int:
    converted, redact = 0, Redactor(personal=True)
    for path in sorted((home.root / "runs").glob("*.jsonl")):
        run = Run(home.root, path.stem)
        if path.name.endswith(ENDING) or os.path.exists(run.path):
            continue
        for old in foreign_lines(path):
            tool, args, status = old.get("tool"), old.get("normalizedArgs"), old.get("status")
            if isinstance(tool, str) and isinstance(args, dict) and status in ("completed", "failed"):
                output = redact(str(old.get("outputSnippet") or old.get("error") or ""))
                step = finished(proposed(tool, args, redact), output, status)
                facts = {"status": status, "command": redact(command_of(args))[:1000], "output": output[:500]}
                run.log("result", time=str(old.get("timestamp")), tool=tool[:80], step=step, **facts)
        converted += os.path.exists(run.path)
    return converted
