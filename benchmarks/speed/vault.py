"""Somebody's real folder of notes, used in place."""

import shutil
import subprocess
from pathlib import Path

from benchmarks.speed.report import Results
from benchmarks.speed.timing import Task, Timing, in_turn, timed
from benchmarks.speed.work import BURR


def measure(source: Path, folder: Path, rounds: int) -> dict[int, Results]:
    """The timings, under the number of notes. Each round is about another note, whose name is also the query."""
    shutil.copytree(source, folder, symlinks=True, ignore=shutil.ignore_patterns(".*"))
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    notes = sorted(folder.glob("**/*.md"))

    def run(*args: str | Path, expect: str = "") -> Timing:
        return timed([BURR, *args], folder, expect=expect)

    def note(number: int) -> Path:
        return notes[number * len(notes) // (rounds + 1)]

    def search(number: int) -> Timing:
        return run("search", "--", note(number).stem.replace("-", " "), expect=".md:")

    results = {"vault: init": run("init", "--cards", ".", "--no-hosts"), "vault: first index": search(0)}
    reading: dict[str, Task] = {
        "vault: read": lambda _: run("read", expect="active cards"),
        "vault: search": search,
        "vault: list": lambda _: run("list", "--limit", "20", expect="["),
        "vault: links": lambda n: run("links", note(n), expect="backlink"),
        "vault: tags": lambda _: run("tags"),
        "vault: tasks": lambda _: run("tasks"),
    }
    results |= in_turn(reading, rounds)
    writing: dict[str, Task] = {
        "vault: add": lambda n: run("add", f"Inbox {n}", expect="Added"),
        "vault: move": lambda n: run("move", note(n), "--to", f"Inbox {n}", expect="Moved"),
        "vault: undo": lambda _: run("undo"),
    }
    return {len(notes): results | in_turn(writing, rounds)}
