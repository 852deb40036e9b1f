"""Cursor. It cannot be run against a scripted model, so all of this follows its documentation."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from burr_md.hosts import command_hooks
from burr_md.hosts.events import Event, Payload, Reply, arguments, text_of

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM, SIGNS = "Cursor", "cursor", (".cursor", ".cursorrules")
BUDGET, WARNS_BEFORE = command_hooks.BUDGET, False

_HOOKS = "sessionStart beforeSubmitPrompt preToolUse postToolUse postToolUseFailure sessionEnd"


def wiring(builder: "Builder") -> Iterator["Item"]:
    folder = builder.root / ".cursor"
    if not builder.for_user:
        yield builder.rule(folder / "rules/burr.mdc", "alwaysApply: true")
    command, *args = builder.server_command(start_in="${workspaceFolder}")
    yield builder.entry(folder / "mcp.json", ("mcpServers", "burr"), {"command": command, "args": args})
    handler = {"command": builder.hook_command("cursor"), "timeout": 10}
    yield from builder.flat_hooks(folder / "hooks.json", "cursor", _HOOKS, handler, versioned=True)
    yield from builder.skills(folder / "skills")
    yield from builder.commands(folder / "commands", "burr-{}.md")


def steps(builder: "Builder") -> Iterator[str]:
    yield "Cursor: turn on the MCP server `burr` in its settings. A project's hooks need a trusted workspace."
    if builder.for_user:
        yield "Cursor keeps a user's rules in its settings, so run `burr init` in each project for those."


def unread(builder: "Builder") -> Iterator["Unread"]:
    yield from ()


def events(payload: Payload) -> Iterator[Event]:
    name = payload["hook_event_name"]
    if name not in _HOOKS.split():
        return
    # A user's hook runs in ~/.cursor, and only a call has a `cwd`.
    roots, folder = payload.get("workspace_roots") or [os.getcwd()], payload.get("cwd") or ""
    root = next((root for root in roots if command_hooks.is_within(folder, root)), roots[0])
    event = Event("start", payload["conversation_id"], root, payload.get("tool_use_id") or "")
    if name == "sessionStart":
        yield event
    elif name in ("beforeSubmitPrompt", "sessionEnd"):
        yield event._replace(kind="end" if name == "sessionEnd" else "user")
    else:
        event = event._replace(kind="after", tool=payload["tool_name"], args=arguments(payload["tool_input"]))
        if name == "preToolUse":
            yield event._replace(kind="before")
        elif name == "postToolUse":
            yield _ended(event, payload.get("tool_output"))
        elif payload.get("failure_type") != "permission_denied" and not payload.get("is_interrupt"):
            yield event._replace(output=text_of(payload.get("error_message")), status="failed")


def _ended(event: Event, result: object) -> Event:
    with suppress(ValueError):
        result = json.loads(result) if isinstance(result, str) else result
    facts = result if isinstance(result, Mapping) else {}
    status = "failed" if facts.get("exitCode") or facts.get("isError") else "completed"
    is_known = "exitCode" in facts or event.tool != "Shell"
    return event._replace(output=text_of(result), status=status if is_known else "")


def answer(payload: Payload, reply: Reply) -> object:
    """With nothing to say the hook is silent, which lets the call go on. `allow` might skip a prompt."""
    if reply.blocked:
        return {"permission": "deny", "agent_message": reply.text, "user_message": reply.text}
    return {"additional_context": reply.text}
