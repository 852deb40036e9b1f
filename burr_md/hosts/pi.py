"""Pi. Its extension passes on each event, with the session's id and folder."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts.events import BLOCKED, Event, Payload, Reply, arguments, text_of

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM, SIGNS = "Pi", "pi", (".pi",)
BUDGET, WARNS_BEFORE = 4000, True


def wiring(builder: "Builder") -> Iterator["Item"]:
    folder = builder.folder(".pi", ".pi/agent", "PI_CODING_AGENT_DIR")
    yield builder.plugin(folder / "extensions/burr.js", "pi")
    top = folder if builder.for_user else builder.root
    yield builder.instructions(top / "AGENTS.md", hides=top / "CLAUDE.md")
    yield builder.server(folder / "mcp.json", exposure="direct")  # or the model is never told of the tools
    yield from builder.skills(builder.root / ".agents/skills")
    yield from builder.commands(folder / "prompts", "burr-{}.md", substitutes=True, with_skills=True)


def steps(builder: "Builder") -> Iterator[str]:
    if not builder.for_user:
        yield "Pi: trust this project (`/trust`), and launch Pi from its root. Otherwise Pi skips burr without a word."


def unread(builder: "Builder") -> Iterator["Unread"]:
    folder = builder.folder("", ".pi/agent", "PI_CODING_AGENT_DIR")
    yield from builder.overridden(folder / "AGENTS.md")


def events(payload: Payload) -> Iterator[Event]:
    name = payload["type"]
    event = Event("start", payload["session"], payload["cwd"], payload.get("toolCallId", ""))
    if name == "session_start":
        yield event
    elif name in ("before_agent_start", "session_shutdown"):
        yield event._replace(kind="end" if name == "session_shutdown" else "user")
    elif name in ("tool_call", "tool_result"):
        event = event._replace(kind="before", tool=payload["toolName"], args=arguments(payload["input"]))
        if name == "tool_call":
            yield event
        elif not (output := text_of(payload.get("content"))).startswith(BLOCKED):
            # Pi adds a line about the exit code, which is no part of what the command said.
            details = payload.get("structuredContent")
            said = details.get("output", output) if isinstance(details, dict) else output
            status = "failed" if payload.get("isError") else "completed"
            yield event._replace(kind="after", output=text_of(said), status=status)


def answer(payload: Payload, reply: Reply) -> object:
    return reply._asdict()
