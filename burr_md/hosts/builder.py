"""The parts from which each host's wiring is put together, for one project or for the user.

None of them holds a path of this machine. They run `burr-md`, found first among the user's launchers.
"""

import json
import os
import shlex
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError
from burr_md.hosts.instructions import standing_instructions
from burr_md.hosts.items import ConfigEntry, OwnFile, Section, Unread
from burr_md.store.layout.location import checkout_at, home_directory
from burr_md.templates import template
from burr_md.text.encoding import decode
from burr_md.text.json_file import parse_json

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

    def places(self) -> list["Builder"]:
        """Where a host finds its settings, the prevailing place first."""
        return [self] if self.for_user else [self, replace(self, root=home_directory(), for_user=True)]

    def setting(self, path: Path, *keys: str) -> object:
        """A value in the host's own JSON or TOML, or None if it cannot be had."""
        with suppress(OSError, ValueError, BurrError, LookupError, TypeError):
            data = path.read_bytes()
            value: Any = tomllib.loads(decode(data)) if path.suffix == ".toml" else parse_json(data, "")
            for key in keys:
                value = value[key]
            return value
        return None

    def overridden(self, path: Path) -> Iterator[Unread]:
        override = path.with_name("AGENTS.override.md")
        text = decode(override.read_bytes()) if override.is_file() else ""
        if text.strip() and "burr:start" not in text:
            yield Unread(
                override,
                f"it reads {override.name} in place of {path.name}",
                f"Copy burr's section from {path.name} into it, or remove it.",
            )

    def hook_line(self, host: str) -> str:
        """Where burr is missing or broken it succeeds in silence: another exit code could deny the call."""
        return f"{_PATH} {_mark(host)} 2>/dev/null || true"

    def hook_command(self, host: str) -> str:
        return shlex.join(["sh", "-c", self.hook_line(host)])

    def hooks(
        self, path: Path, host: str, events: str, table: tuple[str, ...] = ("hooks",)
    ) -> Iterator[ConfigEntry]:
        """In Claude Code's form."""
        for event in events.split():
            timeout = 3 if event == "SessionEnd" else 10
            handler = {"type": "command", "command": self.hook_command(host), "timeout": timeout}
            yield ConfigEntry(path, (*table, event), {"hooks": [handler]}, _mark(host))

    def flat_hooks(
        self, path: Path, host: str, events: str, entry: object, *, versioned: bool = False
    ) -> Iterator[ConfigEntry]:
        """In a host's own form, with one and the same `entry` for each event."""
        for event in events.split():
            yield ConfigEntry(path, ("hooks", event), entry, _mark(host), versioned)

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
            text = (
                _as_toml(prompt["description"], body)
                if pattern.endswith(".toml")
                else _rendered({**prompt, "body": body}, header, substitutes)
            )
            yield OwnFile(folder / pattern.format(name), text)
        for name, prompt in _prompts()["skills"].items() if with_skills else ():
            yield OwnFile(folder / f"{name}.md", _rendered(prompt, {}, substitutes))


@cache
def _prompts() -> dict[str, Any]:
    return tomllib.loads(template("hosts/prompts.toml"))


def _mark(host: str) -> str:
    """The words of a hook's command by which burr knows the entry as its own."""
    return f"burr-md hook {host}"


def _rendered(prompt: dict[str, str], header: dict[str, str], substitutes: bool) -> str:
    header = {**header, "description": json.dumps(prompt["description"], ensure_ascii=False)}
    body = prompt["body"] if substitutes else prompt["body"].replace("Request: $ARGUMENTS", "")
    return "".join(
        ["---\n", *(f"{key}: {value}\n" for key, value in header.items()), f"---\n{body.strip()}\n"]
    )


def _as_toml(description: str, body: str) -> str:
    values = {"description": description, "prompt": body.strip().replace("$ARGUMENTS", "{{args}}")}
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
