"""Windsurf, now Devin Desktop: rules, workflows and MCP, for both of its agents, Cascade and Devin Local."""

from collections.abc import Iterator

from burr_md.hosts.kit import Kit
from burr_md.hosts.pieces import Piece

TITLE, PROGRAM = "Windsurf", "windsurf"
SIGNS = (".windsurf", ".devin", ".windsurfrules", ".codeium/windsurf", ".config/devin")


def wiring(kit: Kit) -> Iterator[Piece]:
    yield from kit.skills(kit.root / ".agents/skills")
    if kit.for_user:
        yield kit.server(kit.root / ".config/devin/mcp_config.json")
        if (former := kit.root / ".codeium/windsurf").is_dir():
            yield kit.server(former / "mcp_config.json")
        return
    yield kit.rule(kit.root / ".windsurf/rules/burr.md", "trigger: always_on")
    yield kit.instructions(kit.root / "AGENTS.md", hides="CLAUDE.md", insists=True)  # for Devin Local
    yield kit.server(kit.root / ".devin/mcp_config.json")
    yield from kit.commands(kit.root / ".devin/workflows", "burr-{}.md", with_skills=True)


def steps(kit: Kit) -> Iterator[str]:
    if kit.for_user:
        yield "Windsurf: run `burr init` in each project for its rules."
    else:
        yield "Windsurf: Cascade reads MCP servers only from your home. For that, run `burr global --host windsurf`."
