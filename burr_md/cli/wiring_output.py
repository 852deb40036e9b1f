"""What the commands that connect hosts have in common: their options, their questions and their reports."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from burr_md.cli.parameters import Option
from burr_md.cli.terminal import paint, say, short_path, show
from burr_md.hosts import NAMES, host_named
from burr_md.setup.onboarding import Choose, Onboarded
from burr_md.setup.wiring.connect import Wiring
from burr_md.text.wording import count

Hosts = Annotated[
    list[str] | None,
    Option("--host", metavar="NAME", help=f"Only this host; repeatable. One of {', '.join(NAMES)}."),
]
Yes = Annotated[bool, Option("--yes", "-y", help="Ask nothing, and accept every offer.")]


def host_names(given: list[str] | None) -> list[str] | None:
    """Checked before anything is made."""
    names = [name.strip().lower() for each in given or () for name in each.split(",")]
    for name in names:
        host_named(name)
    return names or None


def asking(unwanted: bool) -> Choose | None:
    return None if unwanted or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) else _choose


def _choose(question: str, choices: Sequence[str]) -> str:
    while True:
        typed = typer.prompt(f"{question} ({'/'.join(choices)})", choices[0], err=True).strip().lower()
        meant = [
            choice
            for choice in choices
            if choice.startswith({"y": choices[0], "n": choices[-1]}.get(typed, typed))
        ]
        if len(meant) == 1:
            return meant[0]


def wiring_json(wiring: Wiring) -> dict[str, object]:
    return {**vars(wiring), "left": [{"path": path, "reason": why} for path, why in wiring.left.items()]}


def onboarded_json(result: Onboarded) -> dict[str, object]:
    return {**wiring_json(result.connected), "done": result.done, "steps": result.steps}


def report_onboarded(result: Onboarded, dry_run: bool) -> None:
    for line in result.done:
        say(line)
    report_wiring(result.disconnected, "disconnect", dry_run)
    report_wiring(result.connected, "connect", dry_run)
    report_steps(result.steps)


def report_wiring(wiring: Wiring, verb: str, dry_run: bool) -> None:
    titles = ", ".join(host_named(name).TITLE for name in wiring.hosts) or "what was left of burr's files"
    if wiring.written or wiring.removed:
        say(f"Would {verb} {titles}:" if dry_run else f"{verb.capitalize().removesuffix('e')}ed {titles}:")
    elif wiring.hosts:
        say(f"Nothing to change for {titles}.")
    for label, paths in (
        ("write" if dry_run else "wrote", wiring.written),
        ("delete" if dry_run else "deleted", wiring.removed),
    ):
        for shelf, number in Counter(map(_shelf, paths)).items():
            say(f"  {label} {short_path(shelf)}" + ("" if shelf in paths else f"/ ({count(number, 'file')})"))
    for path, why in wiring.left.items():
        show(paint(f"  left {short_path(path)} alone: {why}", "yellow"))


def report_steps(steps: Sequence[str]) -> None:
    if steps:
        show(paint("\nLeft for you:", "bold"))
        say("\n".join(f"- {step}" for step in steps))


def _shelf(path: Path) -> Path:
    """The folder of skills or commands that a file lies in, or else the file."""
    return next(
        (p for p in path.parents[:2] if p.name in ("skills", "commands", "prompts", "workflows")), path
    )
