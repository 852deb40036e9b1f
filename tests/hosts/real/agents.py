"""The real coding agents, each run once with an empty environment, a temporary home and a dummy key."""

import json
import os
import subprocess
from pathlib import Path

from tests.hosts.real.model import OnceOffered
from tests.support import write

PROGRAMS = Path(__file__).parent / "node_modules/.bin"


class Agent:
    options = ()
    program = ""

    def __init__(self, model, home, project):
        self.model, self.home, self.project = model, home, project

    def run(self, *script, prompt="go", folder=None):
        """What the model had been sent before each step of the script, and after the last."""
        self.model.script[:], self.model.requests[:] = script, []
        (self.home / "tmp").mkdir(exist_ok=True)
        command, variables = self.prepare(prompt)
        environment = {
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "PATH": f"{PROGRAMS}:{os.defpath}",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "dumb",
            **variables,
        }
        done = subprocess.run(
            [PROGRAMS / (self.program or self.name), *command],
            cwd=folder or self.project,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert len(self.model.requests) > len(script), done.stdout + done.stderr
        return [json.dumps(request, ensure_ascii=False) for request in self.model.requests]

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def tool(self, name, **arguments):
        return f"mcp__burr__{name}", arguments

    def _once_offered(self, tool, call):
        """For a host that connects to MCP servers in the background, which the scripted model can outrun."""
        return OnceOffered(tool, call, self.shell("sleep 0.5"))


class Claude(Agent):
    name = "claude"

    def prepare(self, prompt):
        quiet = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
        variables = {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            **dict.fromkeys(quiet, "1"),
        }
        return ["-p", prompt, *self.options, "--allowedTools", "Bash,Read,Edit,Write,mcp__burr"], variables

    def shell(self, command):
        return "Bash", {"command": command}

    def read(self, name):
        return "Read", {"file_path": str(self.project / name)}

    def edit(self, name, old, new):
        return "Edit", {"file_path": str(self.project / name), "old_string": old, "new_string": new}


class Codex(Agent):
    name = "codex"

    def prepare(self, prompt):
        settings = {
            "model": "gpt-5.5",
            "model_provider": "mock",
            "check_for_update_on_startup": False,
            "analytics.enabled": False,
            "feedback.enabled": False,
            "otel.metrics_exporter": "none",
            **{f"features.{name}": False for name in ("plugins", "apps", "daemon_auto_start")},
            "model_providers.mock.name": "mock",
            "model_providers.mock.base_url": f"{self.model.url}/v1",
            "model_providers.mock.env_key": "MOCK_KEY",
            "model_providers.mock.wire_api": "responses",
        }
        config, trust = (
            self.home / ".codex/config.toml",
            f'\n[projects."{self.project}"]\ntrust_level = "trusted"\n',
        )
        write(config, (config.read_text() if config.exists() else "").replace(trust, "") + trust)
        overrides = [part for key, value in settings.items() for part in ("-c", f"{key}={json.dumps(value)}")]
        # Codex's own sandbox needs kernel features that a container may lack.
        access = ["-s", "danger-full-access", "--dangerously-bypass-hook-trust"]
        return ["exec", *overrides, *access, *self.options, prompt], {"MOCK_KEY": "dummy"}

    def shell(self, command):
        return "exec_command", {"cmd": command, "login": False}

    def read(self, name):
        return self.shell(f"cat {name}")

    def edit(self, name, old, new):
        return "apply_patch", f"*** Begin Patch\n*** Update File: {name}\n@@\n-{old}\n+{new}\n*** End Patch\n"

    def tool(self, name, **arguments):
        return self._once_offered("mcp__burr", (f"mcp__burr.{name}", arguments))


class OpenCode(Agent):
    name, program = "opencode", "../opencode-ai/bin/opencode.exe"  # both versions claim the name

    def prepare(self, prompt):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        settings = {
            "model": "mock/m",
            "share": "disabled",
            "enabled_providers": ["mock"],
            "provider": {"mock": provider},
        }
        quiet = {
            f"OPENCODE_DISABLE_{name}": "1"
            for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        }
        return ["run", *self.options, prompt], {
            **quiet,
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "npm_config_offline": "true",
        }

    def read(self, name):
        return "read", {"filePath": str(self.project / name)}

    def edit(self, name, old, new):
        return "edit", {"filePath": str(self.project / name), "oldString": old, "newString": new}

    def tool(self, name, **arguments):
        return f"burr_{name}", arguments


class OpenCode2(OpenCode):
    program, options = "opencode2", ("--standalone", "--auto")

    def shell(self, command):
        return "shell", {"command": command}

    def read(self, name):
        return "read", {"path": name}

    def edit(self, name, old, new):
        return "edit", {"path": name, "oldString": old, "newString": new}

    def tool(self, name, **arguments):
        call = "execute", {"code": f"return await tools.burr.{name}({json.dumps(arguments)})"}
        return self._once_offered(f"tools.burr.{name}", call)


class Copilot(Agent):
    name = "copilot"

    def prepare(self, prompt):
        return ["-p", prompt], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_MODEL": "m",
        }

    def read(self, name):
        return "view", {"path": str(self.project / name)}

    def edit(self, name, old, new):
        return "edit", {"path": str(self.project / name), "old_str": old, "new_str": new}

    def tool(self, name, **arguments):
        return f"burr-{name}", arguments


class Gemini(Agent):
    name = "gemini"

    def prepare(self, prompt):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        file = self.home / ".gemini/settings.json"
        write(file, json.dumps((json.loads(file.read_text()) if file.exists() else {}) | settings))
        return ["-m", "gemini-2.5-flash", "--yolo", "-p", prompt], {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def read(self, name):
        return "read_file", {"file_path": name}

    def edit(self, name, old, new):
        return "replace", {
            "file_path": name,
            "instruction": "Change it.",
            "old_string": old,
            "new_string": new,
        }

    def tool(self, name, **arguments):
        return f"mcp_burr_{name}", arguments


class Pi(Agent):
    name = "pi"

    def prepare(self, prompt):
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "api": "openai-completions",
            "apiKey": "dummy",
            "models": [{"id": "m"}],
        }
        write(self.home / ".pi/agent/models.json", json.dumps({"providers": {"mock": provider}}))
        return ["--provider", "mock", "--model", "m", "--approve", "-p", prompt], {
            "PI_OFFLINE": "1",
            "PI_TELEMETRY": "0",
        }

    def read(self, name):
        return "read", {"path": name}

    def edit(self, name, old, new):
        return "edit", {"path": name, "edits": [{"oldText": old, "newText": new}]}
