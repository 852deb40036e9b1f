"""What debugging memory costs when a command fails or passes, with 1,000 playbooks at home."""

import argparse
import compileall
import json
import sys
from pathlib import Path

import burr_md
from benchmarks.recall import add_crowd
from benchmarks.scratch import scratch_home
from benchmarks.speed.corpus import failures
from benchmarks.speed.timing import Task, in_turn, timed
from benchmarks.speed.work import BURR

_RATIOS = (
    ("hook after a failure", "baseline: hook after a failure"),
    ("run -- true", "read, an empty store"),
)


def tasks_of(program: Path, folder: Path) -> dict[str, Task]:
    """Each installation has a home of its own, and saves its own playbook there."""
    home, project = folder / "home", folder / "shop"
    burr = ["env", f"BURR_HOME={home}", program]
    row = next(row for row in failures() if row["family"] == "python-json-empty")
    project.mkdir(parents=True)
    timed([*burr, "init", "--no-hosts"], project)
    saving = ["--error", row["error"], "--cause", row["cause"], "--fix", row["fix"], "--verify", "3 passed"]
    timed([*burr, "resolve", *saving], project)
    add_crowd(home / ".burr/memory/playbooks/crowd", failures(), 999)
    timed([*burr, "search", "error"], project)

    def payload(number: int) -> str:
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "error": row["queries"]["paste"]}
        event = {"hook_event_name": "PostToolUseFailure", "session_id": f"s{number}", "cwd": str(project)}
        return json.dumps({**event, **call})

    failing = ["sh", "-c", '! "$@"', "sh", *burr, "run", "--", "sh", "-c", "cat; exit 1"]
    gigabyte = [
        "sh",
        "-c",
        '"$@" >/dev/null',
        "sh",
        *burr,
        "run",
        "--",
        "head",
        "-c",
        "1000000000",
        "/dev/zero",
    ]
    return {
        "hook after a failure": lambda n: timed([*burr, "hook", "claude"], project, payload(n), row["fix"]),
        "run, a failure with a fix": lambda _: timed(failing, project, row["queries"]["paste"], row["fix"]),
        "run -- true": lambda _: timed([*burr, "run", "--", "true"], project),
        "read, an empty store": lambda _: timed([*burr, "read"], project),
        "run, 1 GB of output": lambda _: timed(gigabyte, project),
        "audit": lambda _: timed([*burr, "audit"], project, expect="searches"),
        "python -c pass": lambda _: timed([sys.executable, "-c", "pass"], project),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.failing", description=__doc__)
    parser.add_argument("--baseline", type=Path, help="the program of another installation of burr")
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    compileall.compile_dir(burr_md.__path__[0], quiet=1)
    with scratch_home() as folder:
        tasks = tasks_of(BURR, folder / "ours")
        if options.baseline:
            theirs = tasks_of(options.baseline.absolute(), folder / "baseline")
            tasks["baseline: hook after a failure"] = theirs["hook after a failure"]
        slow = {name: tasks.pop(name) for name in ("run, 1 GB of output", "audit")}
        results = in_turn(tasks, options.rounds) | in_turn(slow, 3)
    for name, timing in results.items():
        print(f"{name:36}{timing.seconds * 1000:8,.0f} ms{timing.megabytes:6.0f} MB")
    for a, b in _RATIOS:
        if b in results:
            print(f"{a} ÷ {b}: {results[a].seconds / results[b].seconds:.2f}")


if __name__ == "__main__":
    main()
