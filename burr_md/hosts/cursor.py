"""Cursor: rules, commands and MCP. Its hooks have no documented way to hand the agent a fix after a failure."""

from collections.abc import Iterator

from burr_md.hosts.builder import Builder
from burr_md.hosts.items import Item

TITLE, PROGRAM, SIGNS = "Cursor", "cursor", (".cursor", ".cursorrules")


def wiring(builder: Builder) -> Iterator[Item]:
    folder = builder.root / ".cursor"
    if not builder.for_user:
        yield builder.rule(folder / "rules/burr.mdc", "alwaysApply: true")
    command, *args = builder.server_command(start_in="${workspaceFolder}")
    yield builder.entry(folder / "mcp.json", ("mcpServers", "burr"), {"command": command, "args": args})
    yield from builder.skills(folder / "skills")
    yield from builder.commands(folder / "commands", "burr-{}.md")


def steps(builder: Builder) -> Iterator[str]:
    yield "Cursor: turn on the MCP server `burr` in its settings."
    if builder.for_user:
        yield "Cursor keeps a user's rules in its settings, so run `burr init` in each project for those."
