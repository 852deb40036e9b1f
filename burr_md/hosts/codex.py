"""Codex."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts import command_hooks
from burr_md.hosts.command_hooks import Transcript
from burr_md.hosts.events import Event, Payload, text_of

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM, SIGNS = "Codex", "codex", (".codex",)
BUDGET, WARNS_BEFORE, answer = command_hooks.BUDGET, True, command_hooks.answer

# Any change to a handler, or to its position, revokes the user's trust in it.
_HOOKS = "SessionStart UserPromptSubmit PreToolUse PostToolUse SessionEnd"
_PATCH_FAILED = "apply_patch verification failed"


def wiring(builder: "Builder") -> Iterator["Item"]:
    folder = builder.folder(".codex", ".codex", "CODEX_HOME")
    yield from builder.hooks(folder / "hooks.json", "codex", _HOOKS)
    top = folder if builder.for_user else builder.root
    yield builder.instructions(top / "AGENTS.md", hides=top / "CLAUDE.md", insists=True)
    # `codex exec` cancels a call to a tool that writes, unless it is approved. These three only add notes.
    tools = {name: {"approval_mode": "approve"} for name in ("add_card", "capture", "resolve")}
    yield builder.server(folder / "config.toml", "mcp_servers", env_vars=["BURR_HOME"], tools=tools)
    yield from builder.skills(builder.root / ".agents/skills")
    yield from builder.commands(folder / "skills", "burr-{}/SKILL.md")


def steps(builder: "Builder") -> Iterator[str]:
    what = "burr's hooks" if builder.for_user else "this project and then burr's hooks"
    yield f"Codex: start `codex` and trust {what} when it asks. Until then it skips them without a word."


def unread(builder: "Builder") -> Iterator["Unread"]:
    from burr_md.hosts.items import Unread

    file = builder.folder("", ".codex", "CODEX_HOME") / "AGENTS.md"
    yield from builder.overridden(file)
    settings = (place.folder(".codex", ".codex", "CODEX_HOME") / "config.toml" for place in builder.places())
    stated = (builder.setting(path, "project_doc_max_bytes") for path in settings)
    limit = next((each for each in stated if isinstance(each, int)), 32 * 1024)
    if not builder.for_user and file.is_file() and (end := file.read_bytes().find(b"<!-- burr:end")) > limit:
        yield Unread(
            file,
            f"it reads only the first {limit:,} bytes of AGENTS.md, and burr's section ends at byte {end:,}",
            "Move burr's section to the top of the file, or raise `project_doc_max_bytes` in its config.toml.",
        )


def events(payload: Payload) -> Iterator[Event]:
    event = command_hooks.event_of(payload, payload["session_id"], payload.get("cwd") or os.getcwd())
    if event is None:
        return
    path = payload.get("transcript_path")
    if event.kind in ("before", "user"):
        yield from _failed_patches(Transcript(path), event)
    if event.kind == "after" and event.tool == "Bash":
        # The entry holds the whole output, in several forms, and the payload at most 40,000 characters of it.
        event = event._replace(
            status=_status(Transcript(path, 0 if len(event.output) < 20_000 else 2**23), event)
        )
    elif event.kind == "after":
        response = payload.get("tool_response")
        failed = isinstance(response, dict) and response.get("isError")
        event = event._replace(status="failed" if failed else "completed")
    yield event


def _status(transcript: Transcript, event: Event) -> str:
    """A command's failure has the same payload as its success. Only the transcript has the exit code."""
    for entry in transcript.lines_with(event.call and f'"{event.call}"'):
        item = (entry.get("payload") or {}).get("item") or {}
        if item.get("id") == event.call and isinstance(item.get("exit_code"), int):
            return "failed" if item["exit_code"] else "completed"
    return ""


def _failed_patches(transcript: Transcript, now: Event) -> Iterator[Event]:
    """A patch that does not apply fires no hook after it."""
    for entry in list(transcript.lines_with(_PATCH_FAILED))[-1:]:
        result = entry.get("payload") or {}
        _, failed, reason = text_of(result.get("output")).partition(_PATCH_FAILED)
        if failed and "call_id" in result:
            yield Event(
                "missed", now.session, now.folder, result["call_id"], "apply_patch", {}, failed + reason
            )
