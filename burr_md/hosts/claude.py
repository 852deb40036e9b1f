"""Claude Code."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts import command_hooks
from burr_md.hosts.command_hooks import Transcript
from burr_md.hosts.events import BLOCKED, Event, Payload, arguments, text_of

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM, SIGNS = "Claude Code", "claude", (".claude", "CLAUDE.md")
BUDGET, WARNS_BEFORE, answer = command_hooks.BUDGET, True, command_hooks.answer

_HOOKS = "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure SessionEnd"
_EDITS = ("Edit", "MultiEdit", "Write", "NotebookEdit")


def wiring(builder: "Builder") -> Iterator["Item"]:
    folder = builder.folder(".claude", ".claude", "CLAUDE_CONFIG_DIR")
    if builder.for_user:
        yield from builder.hooks(folder / "settings.json", "claude", _HOOKS)
        yield builder.instructions(folder / "CLAUDE.md")
        yield builder.server(
            (builder.root if folder == builder.root / ".claude" else folder) / ".claude.json"
        )
    else:
        # Unlike settings.json, this file is read when Claude Code is launched in a subdirectory.
        yield from builder.hooks(folder / "settings.local.json", "claude", _HOOKS)
        yield from builder.excluded(folder / "settings.local.json")
        inner = folder / "CLAUDE.md"
        yield builder.instructions(inner if inner.exists() else builder.root / "CLAUDE.md", hides="AGENTS.md")
        yield builder.server(builder.root / ".mcp.json")
    yield from builder.skills(folder / "skills", substitutes=True)
    yield from builder.commands(folder / "commands", "burr/{}.md", substitutes=True, approves=True)


def steps(builder: "Builder") -> Iterator[str]:
    if not builder.for_user:
        yield "Claude Code: trust this folder, and accept the MCP server `burr` (the preselected answer is no)."


def unread(builder: "Builder") -> Iterator["Unread"]:
    yield from ()


def events(payload: Payload) -> Iterator[Event]:
    # A subagent has a context of its own: it has seen neither the briefing nor its parent's failures.
    agent = payload.get("agent_id")
    event = command_hooks.event_of(
        payload, payload["session_id"] + (f".{agent}" if agent else ""), command_hooks.folder_of(payload)
    )
    if event is None or str(payload.get("prompt")).startswith("<task-notification>"):
        return
    if event.kind in ("before", "user", "end") and not agent:
        yield from _failed_edits(Transcript(payload.get("transcript_path")), event)
    response = payload.get("tool_response")
    unfinished = isinstance(response, dict) and (
        response.get("backgroundTaskId") or response.get("interrupted")
    )
    if event.kind != "after":
        yield event
    elif not unfinished and not payload.get("is_interrupt"):
        yield event._replace(status="failed" if "error" in payload else "completed")


def _failed_edits(transcript: Transcript, now: Event) -> Iterator[Event]:
    """An edit whose text is not found fires no hook at all, so it can be recorded but not stopped."""

    def parts(text: str) -> list[Payload]:
        contents = ((entry.get("message") or {}).get("content") for entry in transcript.lines_with(text))
        return [part for content in contents if isinstance(content, list) for part in content]

    for result in parts("<tool_use_error>")[-5:]:
        call, output = result.get("tool_use_id", ""), text_of(result.get("content"))
        for use in parts(call) if result.get("is_error") and BLOCKED not in output else ():
            if use.get("id") == call and use.get("name") in _EDITS:
                yield Event(
                    "missed", now.session, now.folder, call, use["name"], arguments(use["input"]), output
                )
