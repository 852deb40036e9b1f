"""Windsurf, now Devin Desktop, with its two agents. Neither has been run, so all follows their documentation.

Devin Local has hooks much like Claude Code's. Cascade never says how a command ended, so it can only be warned.
"""

import os
import shlex
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from burr_md.hosts import command_hooks
from burr_md.hosts.events import Event, Payload, Reply, text_of

if TYPE_CHECKING:
    from pathlib import Path

    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM = "Windsurf", "windsurf"
SIGNS = (".windsurf", ".devin", ".windsurfrules", ".codeium/windsurf", ".config/devin")
BUDGET, WARNS_BEFORE = command_hooks.BUDGET, False

# One event that Devin Local does not know is said to disable its whole file.
_HOOKS = "SessionStart UserPromptSubmit PreToolUse PostToolUse SessionEnd"


def wiring(builder: "Builder") -> Iterator["Item"]:
    root = builder.root
    yield from builder.skills(root / ".agents/skills")
    if builder.for_user:
        yield builder.server(root / ".config/devin/mcp_config.json")
        if (former := root / ".codeium/windsurf").is_dir():
            yield builder.server(former / "mcp_config.json")
            yield from _cascade_hooks(builder, former / "hooks.json")
        return
    yield builder.rule(root / ".windsurf/rules/burr.md", "trigger: always_on")
    yield builder.instructions(root / "AGENTS.md", hides="CLAUDE.md", insists=True)  # for Devin Local
    yield builder.server(root / ".devin/mcp_config.json")
    yield from builder.hooks(root / ".devin/hooks.v1.json", "windsurf", _HOOKS, table=())
    preferred = root / ".devin/hooks.json"
    yield from _cascade_hooks(builder, preferred if preferred.exists() else root / ".windsurf/hooks.json")
    yield from builder.commands(root / ".devin/workflows", "burr-{}.md", with_skills=True)


def _cascade_hooks(builder: "Builder", path: "Path") -> Iterator["Item"]:
    """Cascade hears only what a hook writes to stderr as it exits with 2. After a call, that blocks nothing."""
    quiet = {"command": builder.hook_command("windsurf")}
    yield from builder.flat_hooks(
        path, "windsurf", "pre_user_prompt post_write_code post_mcp_tool_use", quiet
    )
    line = f'said=$({builder.hook_line("windsurf")}); [ -z "$said" ] || (echo "$said" >&2; exit 2)'
    yield from builder.flat_hooks(
        path, "windsurf", "post_run_command", {"command": shlex.join(["sh", "-c", line])}
    )


def steps(builder: "Builder") -> Iterator[str]:
    if builder.for_user:
        yield "Windsurf: run `burr init` in each project for its rules, and for Devin Local's hooks."
    else:
        yield "Windsurf: Cascade reads MCP servers only from your home. For that, run `burr global --host windsurf`."


def unread(builder: "Builder") -> Iterator["Unread"]:
    yield from ()


def events(payload: Payload) -> Iterator[Event]:
    if "agent_action_name" in payload:
        yield from _cascade_events(payload)
        return
    folder = os.environ.get("DEVIN_PROJECT_DIR") or payload.get("cwd") or os.getcwd()
    event = command_hooks.event_of(payload, payload["session_id"], folder)
    if event is None:
        return
    response = payload.get("tool_response")
    if event.kind == "after" and isinstance(response, Mapping):
        # `success` may only mean that the tool ran, so a command's output has the last word.
        status = "failed" if response.get("success") is False else "" if event.tool == "exec" else "completed"
        event = event._replace(output=text_of([response.get("output"), response.get("error")]), status=status)
    yield event


def _cascade_events(payload: Payload) -> Iterator[Event]:
    name, given = payload["agent_action_name"], payload.get("tool_info") or {}
    event = Event("user", payload["trajectory_id"], os.getcwd(), str(payload.get("timestamp", "")))
    if name == "pre_user_prompt":
        yield event
    elif name == "post_run_command":
        yield event._replace(
            kind="ran", tool="shell", args={"command": given["command_line"], "cwd": given.get("cwd")}
        )
    elif name in ("post_write_code", "post_mcp_tool_use"):
        tool = "edit" if name == "post_write_code" else str(given.get("mcp_tool_name"))
        yield event._replace(kind="after", tool=tool, args=given, status="completed")


def answer(payload: Payload, reply: Reply) -> object:
    if "agent_action_name" in payload:
        return reply.text
    return (
        {"decision": "block", "reason": reply.text} if reply.blocked else command_hooks.answer(payload, reply)
    )
