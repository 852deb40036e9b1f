"""Gemini CLI."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts import command_hooks
from burr_md.hosts.events import Event, Payload, Reply, arguments, text_of

if TYPE_CHECKING:
    from pathlib import Path

    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM, SIGNS = "Gemini CLI", "gemini", (".gemini", "GEMINI.md")
BUDGET, WARNS_BEFORE = 4000, False

_HOOKS = "SessionStart BeforeAgent BeforeTool AfterTool SessionEnd"
_CLOSING = r"(?:\n(?:Exit Code|Signal|Error|Background PIDs|Process Group PGID): .*)+\Z"


def _folder(builder: "Builder") -> "Path":
    return builder.folder(".gemini", ".gemini", "GEMINI_CLI_HOME", ".gemini")


def wiring(builder: "Builder") -> Iterator["Item"]:
    settings = (folder := _folder(builder)) / "settings.json"
    # Gemini fills in $HOME itself, so inside single quotes an apostrophe in it would end the command.
    handler = {"name": "burr", "type": "command", "command": builder.hook_line("gemini"), "timeout": 10_000}
    yield from builder.flat_hooks(settings, "gemini", _HOOKS, {"hooks": [handler]})
    yield builder.server(settings)
    yield builder.instructions((folder if builder.for_user else builder.root) / "GEMINI.md")
    yield from builder.skills(builder.root / ".agents/skills")
    yield from builder.commands(folder / "commands", "burr/{}.toml", substitutes=True)


def steps(builder: "Builder") -> Iterator[str]:
    if not builder.for_user:
        yield "Gemini CLI: trust this folder, and launch it from the project's root."


def unread(builder: "Builder") -> Iterator["Unread"]:
    from burr_md.hosts.items import Unread

    for file in (_folder(place) / "settings.json" for place in builder.places()):
        if names := builder.setting(file, "context", "fileName"):
            if "GEMINI.md" not in (names if isinstance(names, list) else [names]):
                yield Unread(
                    file, "`context.fileName` does not name GEMINI.md", "Add GEMINI.md to that list."
                )
            return


def events(payload: Payload) -> Iterator[Event]:
    name, folder = payload["hook_event_name"], payload.get("cwd") or os.getcwd()
    event = Event("start", payload["session_id"], folder, str(payload.get("timestamp", "")))
    if name == "SessionStart":
        yield event
    elif name in ("BeforeAgent", "SessionEnd"):
        yield event._replace(kind="end" if name == "SessionEnd" else "user")
    elif name in ("BeforeTool", "AfterTool"):
        event = event._replace(
            kind="before", tool=payload["tool_name"], args=arguments(payload["tool_input"])
        )
        if name == "BeforeTool":
            yield event
        elif not event.args.get("is_background"):
            yield from _ended(event._replace(kind="after"), payload["tool_response"])


def _ended(event: Event, response: Payload) -> Iterator[Event]:
    """Only the text for the model has a command's exit code, after its output."""
    output, failed = text_of(response.get("llmContent")).strip(), bool(response.get("error"))
    output = output.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if event.tool == "run_shell_command":
        if closing := re.search(_CLOSING, output[-1000:]):
            failed = failed or re.search(r"\n(?:Exit Code: -?[1-9]|Signal: \w)", closing[0]) is not None
            last = re.sub(r"\A(?:\nError: .*)*", "", closing[0])  # those lines may be the command's own
            output = output.removesuffix(last).removeprefix("Output: ").removeprefix("(empty)")
        elif not failed:  # cancelled, or timed out
            return
    yield event._replace(output=output, status="failed" if failed else "completed")


def answer(payload: Payload, reply: Reply) -> object:
    return (
        {"decision": "deny", "reason": reply.text} if reply.blocked else command_hooks.answer(payload, reply)
    )
