"""Retiring the two tools' instructions and hooks. Each file is kept as it was, and `uninstall` puts it back."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError
from burr_md.setup.wiring import texts
from burr_md.setup.wiring.draft import Draft
from burr_md.setup.wiring.entries import without_json
from burr_md.setup.wiring.site import Site
from burr_md.store import disk
from burr_md.text.encoding import detect
from burr_md.text.json_file import parse_json

PLACES = {
    "Burrow": "CLAUDE.md AGENTS.md .claude/commands/burrow.md .claude/commands/burrow/*.md",
    "burr-memory": """.claude/skills/burr*/SKILL.md .agents/skills/burr*/SKILL.md .pi/skills/burr*/SKILL.md
        .pi/agent/skills/burr*/SKILL.md .opencode/command/burr*.md .opencode/plugins/burr.mjs .cursor/rules/burr.mdc
        .windsurf/rules/burr.md .config/opencode/plugins/burr.mjs .config/opencode/burr-instructions.md
        .codex/hooks.json opencode.json .opencode/opencode.json .config/opencode/opencode.json""",
}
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
    return list(drafts.values())


def retire(site: Site, drafts: list[Draft]) -> None:
    for draft in drafts:
        copy = _shelf(site) / draft.path.relative_to(site.top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # The copy is of the file as it would be without burr, which is how `uninstall` will find it.
        span = texts.section_span(draft.original or "", "burr")
        original = texts.cut(draft.original or "", *span).encode() if span else disk.read_file(draft.path)
        disk.replace_file(copy, original, 0o600)
        draft.write(site.top)


def reinstate(site: Site) -> list[Path]:
    """Put back each retired file that has not been changed since."""
    back = []
    for copy in sorted(path for path in _shelf(site).rglob("*") if path.is_file()):
        path, data = site.top / copy.relative_to(_shelf(site)), disk.read_file(copy)
        with suppress(BurrError):
            draft, original = site.draft(path, set()), detect(data)[0]
            if draft.text != original and draft.text in (_retired(tool, path, original) for tool in PLACES):
                back.append(path)
                draft.text = original
                draft.write(site.top)
                os.unlink(copy)
    return back


def _shelf(site: Site) -> Path:
    return (site.store.state or site.store.local) / "retired"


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
    settings: Any = parse_json(text.encode(errors="replace"), "") if _BURR_MEMORY_ENTRY.search(text) else None
    if not isinstance(settings, dict):
        return text
    hooks = settings.get("hooks") if isinstance(settings.get("hooks"), dict) else {}
    lists: dict[tuple[str, ...], Any] = {
        ("plugin",): settings.get("plugin"),
        **{("hooks", event): v for event, v in (hooks or {}).items()},
    }
    for keys, items in lists.items():
        for number, item in reversed(list(enumerate(items if isinstance(items, list) else ()))):
            if _BURR_MEMORY_ENTRY.search(json.dumps(item)):
                text = without_json(text, [*keys, number], ())
    return text if text.strip() else None
