"""The other tools, each given the same cards in its own format."""

import json
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.speed.corpus import QUERIES, Card
from benchmarks.speed.timing import Task, Timing, one_after_another, timed


def query(number: int) -> str:
    return QUERIES[number % len(QUERIES)]


def burrow(checkout: Path, folder: Path, cards_file: Path) -> dict[str, Task]:
    (data := folder / ".planning/burrow").mkdir(parents=True)
    shutil.copy(cards_file, data / "cards.json")
    (data / ".update-check").write_text(json.dumps({"lastCheck": datetime.now(UTC).isoformat()}))
    tool = ["node", checkout / ".claude/burrow/burrow-tools.cjs"]
    return {
        "Burrow read": lambda _: timed([*tool, "read"], folder),
        "Burrow find": lambda _: timed([*tool, "find", "socket"], folder, expect="socket"),
        "Burrow add": lambda n: timed(
            [*tool, "add", "--title", f"Retry get_user() #{n}"], folder, expect="Retry"
        ),
    }


def build_baseline(program: Path, folder: Path, cards_file: Path) -> dict[str, Timing]:
    """Another installation of burr, such as the last release."""
    folder.mkdir()
    timed([program, "init", "--no-hosts"], folder)
    imported = timed([program, "import", cards_file], folder, expect="Imported")
    indexed = timed([program, "search", query(0)], folder, expect=".md:")
    return {"baseline import and first index": one_after_another(imported, indexed)}


def baseline(program: Path, folder: Path) -> dict[str, Task]:
    return {
        "baseline read": lambda _: timed([program, "read"], folder, expect="active cards"),
        "baseline search": lambda n: timed([program, "search", query(n)], folder, expect=".md:"),
        "baseline add": lambda n: timed([program, "add", f"Retry get_user() #{n}"], folder, expect="Added"),
    }


def qmd(program: Path, folder: Path, notes: Path) -> dict[str, Task]:
    """Its keyword search, on an index that is built beforehand and not checked for freshness."""
    folder.mkdir()
    tool = ["env", "-u", "XDG_CACHE_HOME", "-u", "XDG_CONFIG_HOME", f"HOME={folder}", program]
    timed([*tool, "collection", "add", notes, "--name", "notes"], folder)
    return {"qmd search": lambda n: timed([*tool, "search", query(n)], folder, expect="qmd://")}


def backlog(program: Path, folder: Path, cards: list[Card]) -> dict[str, Task]:
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    tool = ["env", f"HOME={folder}", program]
    timed([*tool, "init", "benchmark", "--defaults", "--integration-mode", "none"], folder)
    for number, card in enumerate(cards, 1):
        header = f"id: TASK-{number}\ntitle: {json.dumps(card['title'])}\nstatus: To Do\ncreated_date: '2026-01-05'"
        text = f"---\n{header}\n---\n\n## Description\n\n{card['body']}\n"
        (folder / f"backlog/tasks/task-{number} - card.md").write_text(text)
    return {
        "Backlog.md search": lambda n: timed([*tool, "search", query(n), "--plain"], folder, expect="TASK-")
    }


def ripgrep(notes: Path) -> dict[str, Task]:
    if not shutil.which("rg"):
        return {}
    return {"ripgrep": lambda n: timed(["rg", "--no-ignore", "-il", query(n).split()[0], "."], notes)}
