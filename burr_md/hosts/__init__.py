"""The coding agents that burr connects to: a file for each, with what its hooks send and the files that it reads."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol, cast

from burr_md.errors import BurrError

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.events import Event, Payload, Reply
    from burr_md.hosts.items import Item, Unread

NAMES = ("claude", "codex", "opencode", "pi", "cursor", "windsurf", "copilot", "gemini")


class Host(Protocol):
    TITLE: str
    PROGRAM: str
    SIGNS: tuple[str, ...]  # files or folders, in a project or the home, that show that it is used
    BUDGET: int  # tokens for the briefing
    WARNS_BEFORE: bool  # or else a warning must wait for the call's result

    def wiring(self, builder: "Builder") -> Iterator["Item"]: ...

    def steps(self, builder: "Builder") -> Iterator[str]:
        """What is left to the user once it is wired."""

    def unread(self, builder: "Builder") -> Iterator["Unread"]:
        """Why it will not read the standing instructions, though they are in place."""

    def events(self, payload: "Payload") -> Iterator["Event"]:
        """The event that a hook's payload reports, if any, after those that were `missed` before it."""

    def answer(self, payload: "Payload", reply: "Reply") -> object:
        """What the hook prints: a text as it is, and anything else as JSON."""


def host_named(name: str) -> Host:
    if name not in NAMES:
        raise BurrError(f"There is no host {name}.", f"Choose from {', '.join(NAMES)}.")
    return cast(Host, __import__(f"{__name__}.{name}", fromlist=["TITLE"]))  # spares a hook `importlib`


def sender_of(name: str, payload: "Payload") -> str:
    """The host that has run this hook. Several run Claude Code's, each with payloads of its own."""
    if name != "claude":
        return name
    if "cursor_version" in payload:
        return "cursor"
    if os.environ.get("DEVIN_PROJECT_DIR") or payload.get("tool_name") == "exec":
        return "windsurf"
    # A Claude Code that was started from Copilot's shell has that variable too, but it names a transcript.
    is_copilot = os.environ.get("COPILOT_CLI") and "transcript_path" not in payload
    return "copilot" if is_copilot or "timestamp" in payload or "tool_result" in payload else name
