"""Retiring the two tools' instructions and hooks. Each file is kept as it was, and `uninstall` puts it back."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError
from burr_md.hosts import NAMES
from burr_md.setup.wiring import texts
from burr_md.setup.wiring.connect import Wiring
from burr_md.setup.wiring.draft import Draft
from burr_md.setup.wiring.entries import without_json
from burr_md.setup.wiring.site import Site
from burr_md.store.layout import disk
from burr_md.text.encoding import detect
from burr_md.text.json_file import parse_json

PLACES = {
    "Burrow": "CLAUDE.md AGENTS.md .claude/commands/burrow.md .claude/commands/burrow/*.md",
    "burr-memory": """.claude/skills/burr*/SKILL.md .agents/skills/burr*/SKILL.md .pi/skills/burr*/SKILL.md
        .pi/agent/skills/burr*/SKILL.md .opencode/command/burr*.md .opencode/plugins/burr.mjs .cursor/rules/burr.mdc
        .windsurf/rules/burr.md .config/opencode/plugins/burr.mjs .config/opencode/burr-instructions.md
        .codex/hooks.json opencode.json .opencode/opencode.json .config/opencode/opencode.json""",
}
_SHELF = "retired"
_BURR_MEMORY_NAME = re.compile(r"burr(-(search|capture|resolve|promote|audit|help|instructions))?")
_BURR_MEMORY_TEXT = re.compile(r"burr-managed:|\.burr/|\bBurr\b")
_BURR_MEMORY_ENTRY = re.compile(r'plugins/burr\.mjs"|"Burr local memory"')


def retirements(site: Site, tool: str) -> list[Draft]:
    """The tool's files, each with the text that it will have."""
    drafts = {}
    for path in sorted(path for pattern in PLACES[tool].split() for path in site.top.glob(pattern)):
        with suppress(BurrError):
            draft = site.draft(path, set())
            draft.text = _retired(tool, path, draft.text or "")
            if draft.original and draft.text != draft.original and draft.path.is_relative_to(site.top):
                drafts[draft.path] = draft
    # It always installs several texts, so one or two that are unmarked and merely mention it are the user's own.
    unmarked = [
        d for d in drafts.values() if d.path.suffix != ".json" and "burr-managed:" not in (d.original or "")
    ]
    return [d for d in drafts.values() if tool == "Burrow" or len(unmarked) > 2 or d not in unmarked]


def retire(site: Site, drafts: list[Draft]) -> None:
    for draft in drafts:
        # The copy is of the file as it would be without burr, which is how `uninstall` will find it.
        plain = site.draft(draft.path, set())
        for item in reversed(site.items(NAMES)):
            if item.path.resolve() == plain.path and plain.state_of(item) in ("current", "outdated"):
                plain.take(item)
        copy = site.state / _SHELF / draft.path.relative_to(site.top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        disk.replace_file(copy, plain.to_bytes(), 0o600)
        draft.write(site.top)


def reinstate(site: Site, done: Wiring) -> None:
    """Put back each retired file that has not been changed since."""
    shelf = site.state / _SHELF
    for copy in sorted(path for path in shelf.rglob("*") if path.is_file()):
        path, original = site.top / copy.relative_to(shelf), detect(disk.read_file(copy))[0]
        with suppress(BurrError):
            draft = site.draft(path, set())
            retired = (_retired(tool, path, original) or "" for tool in PLACES)
            if "".join((draft.text or "").split()) in ("".join(text.split()) for text in retired):
                draft.text = original
                draft.write(site.top)
                copy.unlink()
                done.written += [] if path in done.written else [path]
                done.removed = [each for each in done.removed if each != path]
                continue
        done.left[path] = f"it has changed since another tool's part of it was retired; it was {copy}"


def _retired(tool: str, path: Path, text: str) -> str | None:
    if path.name in ("CLAUDE.md", "AGENTS.md"):
        span = texts.section_span(text, "burrow")
        return (texts.cut(text, *span) or None) if span and tool == "Burrow" else text
    if path.suffix == ".json":
        return _without_entries(text) if tool == "burr-memory" else text
    if tool == "Burrow":
        return None if "burrow" in path.as_posix() and ".claude/burrow/" in text else text
    named = _BURR_MEMORY_NAME.fullmatch(path.parent.name if path.name == "SKILL.md" else path.stem)
    return None if named and _BURR_MEMORY_TEXT.search(text) and not texts.is_ours(text) else text


def _without_entries(text: str) -> str | None:
    """Its hooks in Codex's settings, and its plugin in OpenCode's."""
    while text.strip() and _BURR_MEMORY_ENTRY.search(text):
        route = next(_routes(parse_json(text.encode(errors="replace"), "")), None)
        if route is None:
            break
        text = without_json(text, route, ())
    return text if text.strip() else None


def _routes(value: Any, route: tuple[str | int, ...] = ()) -> Iterator[tuple[str | int, ...]]:
    """The way to each of its entries. A group of hooks may also hold the user's own."""
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, inner in steps:
        yield from _routes(inner, (*route, step))
        if isinstance(step, int) and _BURR_MEMORY_ENTRY.search(json.dumps(inner)):
            yield (*route, step)
