"""What Claude Code and Codex share: hooks that are commands, with JSON in and out, and a transcript on disk."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from burr_md.hosts.events import Event, Payload, Reply, arguments, text_of

# Both cap what one hook may add at 10,000 characters, and the standing instructions need some of them.
BUDGET = 2200

_TAIL = 256 * 1024


def event_of(payload: Payload, session: str, folder: str) -> Event | None:
    """The event with all that the two hosts report alike. How a call ended is left to each."""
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


def answer(payload: Payload, reply: Reply) -> object:
    """Codex drops all of an answer that has any other key. No answer allows a call, which would skip a prompt."""
    said = (
        {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
        if reply.blocked
        else {"additionalContext": reply.text}
    )
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **said}}


class Transcript:
    """The end of a session's transcript. Its format is not promised, so what cannot be read is passed over."""

    def __init__(self, path: str | None, extra: int = 0) -> None:
        self._data = b""
        if path and os.path.isfile(path):
            with suppress(OSError), open(path, "rb") as file:
                file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL - extra))
                self._data = file.read()

    def lines_with(self, text: str) -> Iterator[Payload]:
        """The entries in whose JSON `text` stands, oldest first."""
        data, end = self._data, 0
        while text and (at := data.find(text.encode(), end)) >= 0:
            end = data.find(b"\n", at) + 1 or len(data)
            with suppress(ValueError):
                if isinstance(entry := json.loads(data[data.rfind(b"\n", 0, at) + 1 : end]), dict):
                    yield entry
