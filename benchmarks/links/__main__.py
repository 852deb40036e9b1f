"""Move, retitle and tidy collections of notes at random, in place and copied in, and count the surviving links."""

import argparse
from pathlib import Path

from benchmarks.links.trial import trial
from benchmarks.scratch import scratch_home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each is copied, and never changed")
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options, is_sound = parser.parse_args(), True
    print(
        "| Collection | Used | Notes | Changes | Links that worked | Still do | Undone exactly | First by its name |"
    )
    print("|---|---|--:|--:|--:|--:|---|--:|")
    for folder in options.folders:
        for way in ("in place", "copied in"):
            with scratch_home() as scratch:
                got = trial(
                    folder,
                    scratch / "project",
                    in_place=way == "in place",
                    steps=options.steps,
                    seed=options.seed,
                )
            numbers = (f"{n:,}" for n in (got.notes, got.changes, got.working, got.working - len(got.broken)))
            cells = (folder.name, way, *numbers, "yes" if got.is_restored else "NO", f"{got.found_by_name:,}")
            print(f"| {' | '.join(cells)} |", *got.broken[:10], sep="\n", flush=True)
            is_sound &= got.is_restored and not got.broken
    raise SystemExit(not is_sound)


if __name__ == "__main__":
    main()
