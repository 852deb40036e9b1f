"""Hosts that CI does not run, with payloads as their documentation gives them, and hosts that run another's hook."""

import json
import os
import subprocess
from itertools import count

import pytest

import burr_md
from burr_md.runtime.reports import stats

ERROR, FIX = "sqlite3.OperationalError: database is locked", "Close the read cursor."
CALLS = count()


@pytest.fixture(autouse=True)
def notes(store):
    burr_md.add(store, "Money", body="Prices are cents.", pin=True)
    burr_md.resolve(store, ERROR, cause="A cursor stayed open.", fix=FIX, verification="12 passed")


def fire(burr, hooks, payload):
    """What the hooks that a host runs for one event say, all together."""
    return [json.loads(said) for name in hooks if (said := burr("hook", name, stdin=json.dumps(payload)))]


@pytest.mark.parametrize("hooks", [["cursor"], ["claude"], ["cursor", "claude"]])
@pytest.mark.parametrize("failure", ["postToolUse", "postToolUseFailure"])
def test_cursor_is_briefed_given_the_fix_and_stopped(store, repo, home, burr, monkeypatch, hooks, failure):
    monkeypatch.chdir(home)
    common = {"conversation_id": "c", "cursor_version": "3.15", "workspace_roots": [str(repo)]}
    result = {
        "tool_output": json.dumps({"exitCode": 1, "stdout": "", "stderr": ERROR}),
        "error_message": ERROR,
    }

    def tell(event, **more):
        return fire(burr, hooks, {**common, "hook_event_name": event, **more})

    def attempt():
        call = {"tool_name": "Shell", "tool_input": {"command": "make"}, "tool_use_id": f"t{next(CALLS)}"}
        if denial := tell("preToolUse", **call):
            assert (
                tell("postToolUseFailure", **call, error_message="No.", failure_type="permission_denied")
                == []
            )
        return denial or tell(failure, **call, **result)

    (briefing,), (fix,), nothing, (denial,), (again,) = tell("sessionStart"), *(attempt() for _ in range(4))
    assert "Prices are cents." in briefing["additional_context"]
    assert FIX in fix["additional_context"]
    assert nothing == []
    assert denial["permission"] == again["permission"] == "deny"
    (run,) = stats(store).runs
    assert (run.host, run.counts["failures"]) == ("cursor", 2)


@pytest.mark.parametrize("hooks", [["windsurf"], ["claude"], ["windsurf", "claude"]])
@pytest.mark.parametrize("success", [False, True])
def test_devin_is_briefed_given_the_fix_and_stopped(store, repo, burr, monkeypatch, hooks, success):
    monkeypatch.setenv("DEVIN_PROJECT_DIR", str(repo))
    call = {"tool_name": "exec", "tool_input": {"command": "make"}}
    response = {"success": success, "output": ERROR, "error": None}

    def tell(event, **more):
        return fire(burr, hooks, {"session_id": "s", "hook_event_name": event, **more})

    def attempt():
        return tell("PreToolUse", **call) or tell("PostToolUse", **call, tool_response=response)

    (briefing,), (fix,), nothing, *denials = tell("SessionStart"), *(attempt() for _ in range(4))
    assert "Prices are cents." in briefing["hookSpecificOutput"]["additionalContext"]
    assert FIX in fix["hookSpecificOutput"]["additionalContext"]
    assert nothing == []
    assert [denial[0]["decision"] for denial in denials] == ["block", "block"]
    (run,) = stats(store).runs
    assert (run.host, run.counts["failures"]) == ("windsurf", 2)


def test_cascade_is_warned_after_a_command_that_it_keeps_repeating(repo, home, burr):
    burr("init", "--host", "windsurf")
    hooks = json.loads((repo / ".windsurf/hooks.json").read_text())["hooks"]

    def tell(event, **given):
        payload = {
            "agent_action_name": event,
            "trajectory_id": "t",
            "timestamp": next(CALLS),
            "tool_info": given,
        }
        done = subprocess.run(
            hooks[event][0]["command"],
            shell=True,
            input=json.dumps(payload),
            text=True,
            capture_output=True,
            env={"HOME": str(home), "PATH": os.defpath},
        )
        return done.returncode, "looks like a loop" in done.stderr

    assert not [event for event in hooks if event.startswith("pre_") and "exit 2" in str(hooks[event])]
    assert [tell("post_run_command", command_line="make") for _ in range(4)] == [(0, False)] * 3 + [(2, True)]
    assert tell("post_write_code", file_path="a.c", edits=[]) == (0, False)
    assert tell("post_run_command", command_line="make") == (0, False)


def test_claude_started_from_copilots_shell_is_still_claude(store, burr, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    fire(
        burr, ["claude"], {"hook_event_name": "SessionStart", "session_id": "s", "transcript_path": "t.jsonl"}
    )
    assert stats(store).runs[0].host == "claude"
