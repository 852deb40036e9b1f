"""Timing commands in turn, so that a busy moment of the machine falls on all of them alike."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    megabytes: float


# Given the number of the round, it does the work once.
Task = Callable[[int], Timing]


def timed(command: Sequence[str | Path], folder: Path, stdin: str = "", expect: str = "") -> Timing:
    """A command that fails, or does not print what is `expect`ed, has not done the work, and stops the benchmark."""
    stopwatch = [sys.executable, "-IS", Path(__file__).with_name("stopwatch.py")]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode())
        given.seek(0)
        seconds, megabytes, status = subprocess.check_output(
            [*stopwatch, *command], cwd=folder, stdin=given, stderr=printed
        ).split()
        printed.seek(0)
        output = printed.read().decode(errors="replace")
    if int(status) or expect.lower() not in output.lower():
        raise SystemExit(f"{' '.join(map(str, command))} did not do its work:\n{output[-2000:]}")
    return Timing(float(seconds), float(megabytes))


def one_after_another(*steps: Timing) -> Timing:
    return Timing(sum(step.seconds for step in steps), max(step.megabytes for step in steps))


def peak_megabytes(pid: int) -> float:
    """Of a running process, or 0 on a system other than Linux."""
    if not (status := Path(f"/proc/{pid}/status")).exists():
        return 0
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024


def in_turn(tasks: Mapping[str, Task], rounds: int) -> dict[str, Timing]:
    """The first round is not counted."""
    return summary([{name: task(number) for name, task in tasks.items()} for number in range(rounds + 1)][1:])


def summary(runs: Sequence[Mapping[str, Timing]]) -> dict[str, Timing]:
    """Each task's median time and highest peak."""
    return {
        name: Timing(
            statistics.median(run[name].seconds for run in runs), max(run[name].megabytes for run in runs)
        )
        for name in runs[0]
    }
