"""Replay coding agents' runs through the loop guard, beside the rule "the same call three times in a row".

The file is JSON Lines, optionally gzipped. A run has `steps` (`tool`, `args`, `output`, `status`); `loop_at`, the
index of the first step that repeats a call which has failed twice alike with no change since, or null; and `stall`,
set if it deserves a warning. A run with neither is healthy.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from burr_md import LoopDetector

Steps = list[dict[str, Any]]


def guard(steps: Steps) -> tuple[list[int], bool]:
    """The steps that are blocked, and whether any is warned."""
    detector, verdicts = LoopDetector(), []
    for step in steps:
        verdicts.append(detector.evaluate_action(step["tool"], step["args"]))
        detector.record_action(step["tool"], step["args"], step["output"], step["status"])
    return [n for n, verdict in enumerate(verdicts) if verdict.blocked], any(
        verdict.warned for verdict in verdicts
    )


def three_in_a_row(steps: Steps) -> tuple[list[int], bool]:
    calls = [(step["tool"], step["args"]) for step in steps]
    blocks = [n for n in range(2, len(calls)) if calls[n] == calls[n - 1] == calls[n - 2]]
    return blocks, bool(blocks)


def tally(runs: Iterable[dict[str, Any]]) -> dict[str, Counter[str]]:
    tallies: dict[str, Counter[str]] = {"three in a row": Counter(), "burr": Counter()}
    for run in runs:
        label = "loops" if run["loop_at"] is not None else "stalls" if run["stall"] else "healthy runs"
        for counts, rule in zip(tallies.values(), (three_in_a_row, guard), strict=True):
            blocks, warned = rule(run["steps"])
            counts[label] += 1
            counts[f"{label} blocked"] += any(step >= (run["loop_at"] or 0) for step in blocks)
            counts[f"{label} warned"] += warned
    return tallies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        tallies = tally(map(json.loads, file))
    print(f"{'':24}" + "".join(f"{name:>18}" for name in tallies))
    for row in ("loops blocked", "stalls warned", "healthy runs blocked", "healthy runs warned"):
        whole = tallies["burr"][row.rpartition(" ")[0]]
        cells = (f"{counts[row] / (whole or 1):.0%} ({counts[row]}/{whole})" for counts in tallies.values())
        print(f"{row:24}" + "".join(f"{cell:>18}" for cell in cells))


if __name__ == "__main__":
    main()
