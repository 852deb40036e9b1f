"""Cursor: rules, commands and MCP. Its hooks have no documented way to hand the agent a fix after a failure."""

from collections.abc import Iterator

from burr_md.hosts.kit import Kit
from burr_md.hosts.pieces import Piece

TITLE, PROGRAM, SIGNS = "Cursor", "cursor", (".cursor", ".cursorrules")


def wiring(kit: Kit) -> Iterator[Piece]:
    folder = kit.root / ".cursor"
    if not kit.for_user:
        yield kit.rule(folder / "rules/burr.mdc", "alwaysApply: true")
    command, *args = kit.server_command(start_in="${workspaceFolder}")
    yield kit.entry(folder / "mcp.json", ("mcpServers", "burr"), {"command": command, "args": args})
    yield from kit.skills(folder / "skills")
    yield from kit.commands(folder / "commands", "burr-{}.md")


def steps(kit: Kit) -> Iterator[str]:
    yield "Cursor: turn on the MCP server `burr` in its settings."
    if kit.for_user:
        yield "Cursor keeps a user's rules in its settings, so run `burr init` in each project for those."
