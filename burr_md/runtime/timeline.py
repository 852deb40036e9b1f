"""A run's log as a list of what happened, with each call told once."""

import re
from contextlib import suppress
from dataclasses import dataclass

from burr_md.finding import Found
from burr_md.memory.browsing import MemoryRow, listed
from burr_md.runtime.runs import Run
from burr_md.runtime.steps import Step
from burr_md.store.layout import logs
from burr_md.store.store import Store

_TEXT_ARGUMENT = r'"([^"]+)": "((?:[^"\\]|\\.)+)'


@dataclass(frozen=True)
class RunEvent:
    """Its `subject` is what a call was about, or the id of a note that is gone.

    The `event` is `call` only for a call whose end the host has not reported.
    """

    time: str
    event: str
    tool: str
    subject: str
    failed: bool
    in_background: bool
    output: str
    score: int
    reasons: list[str]
    note: MemoryRow | None


def timeline(store: Store, run: str) -> list[RunEvent]:
    sources, events = store.refresh_both(), logs.read(Run(store.home.root, run).path, "event")
    waiting: dict[str, list[int]] = {}
    ended = set()
    for number, event in enumerate(events):
        if event["event"] == "call":
            waiting.setdefault(_step(event).call, []).append(number)
        elif event["event"] == "result" and (begun := waiting.get(_step(event).call)):
            ended.add(begun.pop())

    def told(event: logs.Event) -> RunEvent:
        note_id = event.get("note", "")
        held = (
            Found(*source, note)
            for source in sources
            if note_id and (note := source[1].tree.with_id(note_id))
        )
        return RunEvent(
            time=event["time"],
            event=event["event"],
            tool=re.sub(r"^mcp__(.+?)__", r"\1: ", event.get("tool", "")),
            subject=event.get("command") or ", ".join(event.get("files", ())) or _subject(event) or note_id,
            failed=event.get("status") == "failed",
            in_background=_step(event).detaches,
            output=event.get("output", ""),
            score=event.get("score", 0),
            reasons=event.get("reasons", []),
            note=next(map(listed, held), None),
        )

    return [told(event) for number, event in enumerate(events) if number not in ended]


def _step(event: logs.Event) -> Step:
    with suppress(KeyError, TypeError):
        return Step(*event["step"])
    return Step("", "", "")


def _subject(event: logs.Event) -> str:
    """The guard keeps a command, the start of other arguments as JSON, or for an unknown tool only a digest."""
    gist = str(event.get("call") or _step(event).gist)
    if "about" in event or re.fullmatch("[0-9a-f]{16}", gist):
        return str(event.get("about", ""))
    if gist.startswith(('{"', "{}")):
        return ", ".join(f"{name}: {value}" for name, value in re.findall(_TEXT_ARGUMENT, gist))
    return gist
