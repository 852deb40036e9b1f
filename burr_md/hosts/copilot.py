"""GitHub Copilot CLI. Copilot in VS Code reads the same hook files, and says less of how a call ended."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts import command_hooks
from burr_md.hosts.events import BLOCKED, Event, Payload, Reply, text_of

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM = "Copilot CLI", "copilot"
SIGNS = (".copilot", ".github/copilot", ".github/copilot-instructions.md")
BUDGET, WARNS_BEFORE = command_hooks.BUDGET, True

# Spelled so, the events have Claude Code's names for payloads and tools.
_HOOKS = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure SessionEnd"
_ENDED = r"<shellId: \S+ completed with exit code (-?\d+)>\s*"
_SPILLED = r"Output too large to read at once \(.*?\)\. Saved to: (.*-copilot-tool-output-[\w-]+\.txt)\n"


def wiring(builder: "Builder") -> Iterator["Item"]:
    folder = builder.folder(".github", ".copilot", "COPILOT_HOME")
    handler = {"type": "command", "bash": builder.hook_command("copilot"), "timeoutSec": 10}
    yield from builder.flat_hooks(folder / "hooks/burr.json", "copilot", _HOOKS, handler, versioned=True)
    if builder.for_user:
        yield builder.instructions(folder / "copilot-instructions.md")
        yield builder.server(folder / "mcp-config.json", type="local", tools=["*"])
    else:
        yield builder.instructions(builder.root / "AGENTS.md", hides="CLAUDE.md")
        yield builder.server(builder.root / ".mcp.json")
    yield from builder.skills(builder.root / ".agents/skills")
    yield from builder.commands(folder / "skills", "burr-{}/SKILL.md")


def steps(builder: "Builder") -> Iterator[str]:
    if not builder.for_user:
        yield "Copilot CLI: trust this folder when it asks."


def unread(builder: "Builder") -> Iterator["Unread"]:
    yield from ()


def events(payload: Payload) -> Iterator[Event]:
    payload = _in_snake_case(payload)
    event = command_hooks.event_of(payload, payload["session_id"], command_hooks.folder_of(payload))
    if event is None:
        return
    # The command line gives no id of a call, but one time to every hook of an event.
    event = event._replace(call=event.call or str(payload.get("timestamp", "")))
    if event.kind != "after":
        yield event
    elif "error" in payload:
        if BLOCKED not in event.output:
            yield event._replace(status="failed")
    elif "tool_result" not in payload:
        yield event
    else:
        yield from _ended(event, payload["tool_result"])


def _ended(event: Event, result: Payload) -> Iterator[Event]:
    """A command that fails is a success of the tool. One with no closing line is still running."""
    output = text_of(result.get("text_result_for_llm"))
    said, _, last = output.rstrip().rpartition("\n")
    if ended := re.fullmatch(_ENDED, last):
        if spilled := re.match(_SPILLED, said):
            said = command_hooks.end_of(spilled[1]).decode(errors="replace") or said
        yield event._replace(output=said, status="failed" if int(ended[1]) else "completed")
    elif event.tool != "Bash":
        yield event._replace(output=output, status="completed")


def _in_snake_case(payload: Payload) -> Payload:
    return {
        "session_id": payload.get("sessionId"),
        "hook_event_name": payload.get("hookEventName"),
        **payload,
    }


def answer(payload: Payload, reply: Reply) -> object:
    """VS Code reads only the nested form. So does the command line, before a call; otherwise only the flat one."""
    nested = command_hooks.answer(payload := _in_snake_case(payload), reply)
    return (
        nested if payload["hook_event_name"] == "PreToolUse" else {"additionalContext": reply.text, **nested}
    )
