"""Windsurf, now Devin Desktop: rules, workflows and MCP, for both of its agents, Cascade and Devin Local."""

from collections.abc import Iterator

from burr_md.hosts.builder import Builder
from burr_md.hosts.items import Item

TITLE, PROGRAM = "Windsurf", "windsurf"
SIGNS = (".windsurf", ".devin", ".windsurfrules", ".codeium/windsurf", ".config/devin")


def wiring(builder: Builder) -> Iterator[Item]:
    yield from builder.skills(builder.root / ".agents/skills")
    if builder.for_user:
        yield builder.server(builder.root / ".config/devin/mcp_config.json")
        if (former := builder.root / ".codeium/windsurf").is_dir():
            yield builder.server(former / "mcp_config.json")
        return
    yield builder.rule(builder.root / ".windsurf/rules/burr.md", "trigger: always_on")
    yield builder.instructions(builder.root / "AGENTS.md", hides="CLAUDE.md", insists=True)  # for Devin Local
    yield builder.server(builder.root / ".devin/mcp_config.json")
    yield from builder.commands(builder.root / ".devin/workflows", "burr-{}.md", with_skills=True)


def steps(builder: Builder) -> Iterator[str]:
    if builder.for_user:
        yield "Windsurf: run `burr init` in each project for its rules."
    else:
        yield "Windsurf: Cascade reads MCP servers only from your home. For that, run `burr global --host windsurf`."
