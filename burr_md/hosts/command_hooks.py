"""What Claude Code shares with its followers: hooks that are commands, with JSON in and out, and files on disk."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from burr_md.hosts.events import Event, Payload, Reply, arguments, text_of

# They cap what one hook may add at 10,000 characters, and the standing instructions need some of them.
BUDGET = 2200

_TAIL = 256 * 1024


def event_of(payload: Payload, session: str, folder: str) -> Event | None:
    """The event with all that these hosts report alike. How a call ended is left to each."""
    name, event = payload["hook_event_name"], Event("start", session, folder)
    if name in ("SessionStart", "SubagentStart"):
        return event._replace(args={"source": payload.get("source")})
    if name in ("UserPromptSubmit", "SessionEnd"):
        return event._replace(kind="end" if name == "SessionEnd" else "user")
    if name not in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        return None
    return event._replace(
        kind="before" if name == "PreToolUse" else "after",
        call=payload.get("tool_use_id") or "",
        tool=payload["tool_name"],
        args=arguments(payload["tool_input"]),
        output=text_of(payload.get("error") or payload.get("tool_response")),
    )


def folder_of(payload: Payload) -> str:
    """`cwd` follows the agent's `cd`, which may leave the project."""
    folder, project = payload.get("cwd") or os.getcwd(), os.environ.get("CLAUDE_PROJECT_DIR")
    return project if project and not is_within(folder, project) else folder


def is_within(folder: str, top: str) -> bool:
    return f"{folder}{os.sep}".startswith(f"{top}{os.sep}")


def answer(payload: Payload, reply: Reply) -> dict[str, object]:
    """Codex drops all of an answer that has any other key. No answer allows a call, which would skip a prompt."""
    said = (
        {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
        if reply.blocked
        else {"additionalContext": reply.text}
    )
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **said}}


def end_of(path: str | None, extra: int = 0) -> bytes:
    """The end of a file that the host has written, or nothing."""
    if path and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL - extra))
            return file.read()
    return b""


class Transcript:
    """The end of a session's transcript. Its format is not promised, so what cannot be read is passed over."""

    def __init__(self, path: str | None, extra: int = 0) -> None:
        self._data = end_of(path, extra)

    def lines_with(self, text: str) -> Iterator[Payload]:
        """The entries in whose JSON `text` stands, oldest first."""
        data, end = self._data, 0
        while text and (at := data.find(text.encode(), end)) >= 0:
            end = data.find(b"\n", at) + 1 or len(data)
            with suppress(ValueError):
                if isinstance(entry := json.loads(data[data.rfind(b"\n", 0, at) + 1 : end]), dict):
                    yield entry
