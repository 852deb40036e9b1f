"""OpenCode. Its plugin passes on each hook's `input` and `output`, with the hook's name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.hosts.events import BLOCKED, Event, Payload, Reply, arguments, text_of

if TYPE_CHECKING:
    from burr_md.hosts.kit import Kit
    from burr_md.hosts.pieces import Piece

TITLE, PROGRAM = "OpenCode", "opencode"
SIGNS = (".opencode", "opencode.json", "opencode.jsonc", ".config/opencode")
BUDGET = 4000


def wiring(kit: "Kit") -> Iterator["Piece"]:
    folder = kit.folder(".opencode", ".config/opencode", "XDG_CONFIG_HOME", "opencode")
    yield kit.plugin(folder / "plugins/burr.js", "opencode")
    top = folder if kit.for_user else kit.root
    yield kit.instructions(top / "AGENTS.md", hides=".claude/CLAUDE.md" if kit.for_user else "CLAUDE.md")
    settings = top / "opencode.jsonc" if (top / "opencode.jsonc").exists() else top / "opencode.json"
    yield kit.entry(settings, ("mcp", "burr"), {"type": "local", "command": kit.server_command()})
    yield from kit.skills(kit.root / ".agents/skills")
    yield from kit.commands(folder / "commands", "burr-{}.md", substitutes=True, with_skills=True)


def steps(kit: "Kit") -> Iterator[str]:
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
        failed = (
            result.get("isError") or (result.get("metadata") or {}).get("exit", 0) != 0
        )  # null on a timeout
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
