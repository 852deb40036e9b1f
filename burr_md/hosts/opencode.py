"""OpenCode 1 and 2. The plugin passes on a hook's name, `input` and `output`, as OpenCode 1 has them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts.events import BLOCKED, Event, Payload, Reply, arguments, text_of

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.items import Item, Unread

TITLE, PROGRAM = "OpenCode", "opencode"
SIGNS = (".opencode", "opencode.json", "opencode.jsonc", ".config/opencode")
BUDGET, WARNS_BEFORE = 4000, True


def wiring(builder: "Builder") -> Iterator["Item"]:
    folder = builder.folder(".opencode", ".config/opencode", "XDG_CONFIG_HOME", "opencode")
    yield builder.plugin(folder / "plugins/burr.js", "opencode")
    top = folder if builder.for_user else builder.root
    claudes = ".claude/CLAUDE.md" if builder.for_user else "CLAUDE.md"  # which OpenCode 2 does not read
    yield builder.instructions(top / "AGENTS.md", hides=claudes, insists=True)
    settings = top / "opencode.jsonc" if (top / "opencode.jsonc").exists() else top / "opencode.json"
    yield builder.entry(settings, ("mcp", "burr"), {"type": "local", "command": builder.server_command()})
    yield from builder.skills(builder.root / ".agents/skills")
    yield from builder.commands(folder / "commands", "burr-{}.md", substitutes=True, with_skills=True)


def steps(builder: "Builder") -> Iterator[str]:
    yield from ()


def unread(builder: "Builder") -> Iterator["Unread"]:
    yield from ()


def events(payload: Payload) -> Iterator[Event]:
    hook, given, result = payload["hook"], payload["input"], payload.get("output") or {}
    event = Event("start", given["sessionID"], payload["cwd"], given.get("callID", ""), given.get("tool", ""))
    if hook == "experimental.chat.system.transform":
        yield event
    elif hook in ("chat.message", "session.idle"):
        yield event._replace(kind="user" if hook == "chat.message" else "end")
    elif hook == "tool.execute.before":
        yield event._replace(kind="before", args=arguments(result["args"]))
    elif hook == "tool.execute.after":
        # The exit code is null on a timeout.
        failed = result.get("isError") or (result.get("metadata") or {}).get("exit", 0) != 0
        status = "failed" if failed else "completed"
        yield event._replace(
            kind="after", args=arguments(given["args"]), output=text_of(result), status=status
        )
    elif hook == "message.part.updated" and BLOCKED not in (error := given["state"]["error"]):
        yield event._replace(
            kind="after", args=arguments(given["state"]["input"]), output=error, status="failed"
        )


def answer(payload: Payload, reply: Reply) -> object:
    return reply._asdict()
