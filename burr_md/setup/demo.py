"""The tour: real commands, run one by one in a scratch project with a scratch home."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.store.history.git import NOWHERE, require_git
from burr_md.templates import template, template_path


@dataclass(frozen=True)
class TourStep:
    """A command line; with `append`, a line added to the file that `run` names; with `agent`, an agent's try at it."""

    run: str
    stdin: str = ""
    append: str = ""
    agent: bool = False
    fails: bool = False
    project: str = "shop"

    @property
    def shown(self) -> str:
        if self.agent:
            return f"(the agent runs {self.run})"
        if self.append:
            return f"$ echo {shlex.quote(self.append)} >> {self.run}"
        return "$ " + self.run.strip() + (f" < ../{self.stdin}" if self.stdin else "")


@dataclass(frozen=True)
class Scene:
    caption: str
    steps: list[TourStep]


def scenes() -> list[Scene]:
    script = tomllib.loads(template("demo/tour.toml"))
    return [
        Scene(scene["caption"], [TourStep(**step) for step in scene["steps"]]) for scene in script["scene"]
    ]


def prepare(folder: str | None) -> Path:
    require_git()
    scratch = Path(folder or tempfile.mkdtemp(prefix="burr-demo-")).resolve()
    if scratch.exists() and any(scratch.iterdir()):
        raise BurrError(f"{scratch} is not empty.", "Name an empty folder, or none for a temporary one.")
    shutil.copytree(template_path("demo/files"), scratch, dirs_exist_ok=True)
    (scratch / "home").mkdir()
    for project in ("shop", "blog"):
        (scratch / project).mkdir()
        perform(scratch, TourStep("git init --quiet --initial-branch=main", project=project))
    return scratch


def perform(scratch: Path, step: TourStep) -> str:
    """Run one step, with its output going where ours does. Of an agent's, it returns what the agent is told."""
    project = scratch / step.project
    if step.agent:
        return _as_agent(scratch, step)
    if step.append:
        with open(project / step.run, "a", encoding="utf-8") as file:
            file.write(step.append + "\n")
        return ""
    program, *arguments = shlex.split(step.run.replace("\\\n", " "))
    arguments = [sys.executable if word == "python3" else word for word in arguments]
    command = [sys.executable, "-m", "burr_md"] if program == "burr" else [program]
    stdin = (scratch / step.stdin).read_bytes() if step.stdin else b""
    sys.stdout.flush()
    done = subprocess.run([*command, *arguments], cwd=project, env=_environment(scratch), input=stdin)
    if bool(done.returncode) != step.fails:
        raise BurrError(f"The tour stopped at: {step.shown}", f"What it had made is in {scratch}.")
    return ""


def _as_agent(scratch: Path, step: TourStep) -> str:
    """Report a failing call to the real hook, as Claude Code would."""
    call = {"tool_name": "Bash", "tool_input": {"command": step.run}, "tool_use_id": os.urandom(4).hex()}

    def told(event: str, **more: object) -> str:
        payload = {"hook_event_name": event, "session_id": "demo", "cwd": str(scratch / step.project), **more}
        command = [sys.executable, "-m", "burr_md", "hook", "claude"]
        answer = subprocess.check_output(
            command, env=_environment(scratch), input=json.dumps(payload).encode()
        )
        said = json.loads(answer)["hookSpecificOutput"] if answer else {}
        return str(said.get("permissionDecisionReason") or said.get("additionalContext", ""))

    if not (scratch / "home/.burr/runs").exists():
        told("SessionStart")
    failure = (scratch / step.stdin).read_text(encoding="utf-8")
    return (
        told("PreToolUse", **call) or told("PostToolUseFailure", **call, error=failure) or "It fails again."
    )


def way_in(scratch: Path) -> str:
    """The shell line that lets a person carry on where the tour left off."""
    line = f"cd {shlex.quote(str(scratch / 'shop'))} && export BURR_HOME={shlex.quote(str(scratch / 'home'))}"
    scripts = shlex.quote(os.path.dirname(sys.executable))
    return line if shutil.which("burr") else f'{line} PATH={scripts}:"$PATH"'


def _environment(scratch: Path) -> dict[str, str]:
    inherited = {
        k: v
        for k, v in os.environ.items()
        if not k.startswith(("GIT_", "BURR_", "CLAUDE_")) or k == "GIT_EXEC_PATH"
    }
    identity = {"NAME": "burr demo", "EMAIL": "demo@example.com"}
    return {
        **inherited,
        **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()},
        "BURR_HOME": str(scratch / "home"),
        "GIT_CONFIG_GLOBAL": NOWHERE,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_PAGER": "cat",
    }
