"""The parts from which each host's wiring is put together, for one project or for the user.

None of them holds a path of this machine. They run `burr-md`, found first among the user's launchers.
"""

import json
import os
import shlex
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from burr_md.hosts.instructions import standing_instructions
from burr_md.hosts.items import ConfigEntry, OwnFile, Section
from burr_md.store.layout.location import checkout_at
from burr_md.templates import template

# Below `.git`, where no `git pull` in the home store can write. The first release's wiring names the other folder.
LAUNCHERS = ".burr/.state/.git/bin"
FIRST_LAUNCHERS = ".burr/.state/bin"
# Not `burr`, which on a teammate's machine may be another program. No braces, which some hosts would expand.
_PATH = f'PATH="$BURR_HOME/{LAUNCHERS}:$HOME/{LAUNCHERS}:$PATH"'


@dataclass(frozen=True)
class Builder:
    root: Path  # the project's top, or the home
    for_user: bool
    triggers: Sequence[str]

    def folder(self, in_project: str, in_home: str, variable: str, below: str = "") -> Path:
        """The host's own folder. Its `variable` moves the user's, unless BURR_HOME stands in for the home."""
        if self.for_user and os.environ.get(variable) and not os.environ.get("BURR_HOME"):
            return Path(os.environ[variable], below).expanduser().absolute()
        return self.root / (in_home if self.for_user else in_project)

    def entry(self, path: Path, keys: tuple[str, ...], value: object) -> ConfigEntry:
        return ConfigEntry(path, keys, value)

    def hooks(self, path: Path, host: str, events: str) -> Iterator[ConfigEntry]:
        """Where burr is missing or broken they succeed in silence: an exit code of 2 would deny the call."""
        mark = f"burr-md hook {host}"
        command = shlex.join(["sh", "-c", f"{_PATH} {mark} 2>/dev/null || true"])
        for event in events.split():
            handler = {"type": "command", "command": command, "timeout": 3 if event == "SessionEnd" else 10}
            yield ConfigEntry(path, ("hooks", event), {"hooks": [handler]}, mark)

    def plugin(self, path: Path, host: str) -> OwnFile:
        caller = template("hosts/caller.js").replace("$HOST", host).replace("$LAUNCHERS", LAUNCHERS)
        return OwnFile(path, f"{caller}\n{template(f'hosts/{host}.js')}")

    def server_command(self, start_in: str = "") -> list[str]:
        line = f"{_PATH} exec burr-md mcp"
        return (
            ["sh", "-c", f'cd "$1" 2>/dev/null; {line}', "sh", start_in] if start_in else ["sh", "-c", line]
        )

    def server(self, path: Path, table: str = "mcpServers", **more: object) -> ConfigEntry:
        command, *args = self.server_command()
        return ConfigEntry(path, (table, "burr"), {"command": command, "args": args, **more})

    def excluded(self, path: Path) -> Iterator[Section]:
        if checkout := checkout_at(self.root):
            yield Section(checkout.common_dir / "info/exclude", f"/{path.relative_to(self.root).as_posix()}")

    def instructions(self, path: Path, hides: Path | str = "", *, insists: bool = False) -> Section:
        return Section(
            path, standing_instructions(self.triggers), self.root / hides if hides else None, insists
        )

    def rule(self, path: Path, always: str) -> OwnFile:
        header = f"---\ndescription: The project's cards and debugging memory\n{always}\n---\n"
        return OwnFile(path, header + standing_instructions(self.triggers))

    def skills(self, folder: Path, *, substitutes: bool = False) -> Iterator[OwnFile]:
        for name, prompt in _prompts()["skills"].items():
            yield OwnFile(folder / name / "SKILL.md", _rendered(prompt, {"name": name}, substitutes))

    def commands(
        self,
        folder: Path,
        pattern: str,
        *,
        substitutes: bool = False,
        approves: bool = False,
        with_skills: bool = False,
    ) -> Iterator[OwnFile]:
        """`substitutes` if the host fills in $ARGUMENTS; `approves` if a command can allow its own tool."""
        for name, prompt in _prompts()["commands"].items():
            header = {"name": f"burr-{name}"} if pattern.endswith("SKILL.md") else {}
            if approves:
                header["disable-model-invocation"] = "true"
            if approves and not prompt.get("asks"):
                header["allowed-tools"] = f"Bash(burr {name}:*)"
            body = _prompts()["command"].format(name=name, **{"note": "", **prompt}).replace(" \n", "\n")
            yield OwnFile(
                folder / pattern.format(name), _rendered({**prompt, "body": body}, header, substitutes)
            )
        for name, prompt in _prompts()["skills"].items() if with_skills else ():
            yield OwnFile(folder / f"{name}.md", _rendered(prompt, {}, substitutes))


@cache
def _prompts() -> dict[str, Any]:
    return tomllib.loads(template("hosts/prompts.toml"))


def _rendered(prompt: dict[str, str], header: dict[str, str], substitutes: bool) -> str:
    header = {**header, "description": json.dumps(prompt["description"], ensure_ascii=False)}
    body = prompt["body"] if substitutes else prompt["body"].replace("Request: $ARGUMENTS", "")
    return "".join(
        ["---\n", *(f"{key}: {value}\n" for key, value in header.items()), f"---\n{body.strip()}\n"]
    )
