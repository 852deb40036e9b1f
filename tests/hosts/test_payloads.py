"""Payloads that were recorded from the real hosts, and the event that each stands for."""

import json

import pytest

from burr_md.hosts import host_named
from tests.support import FIXTURES, write


def recorded(host, name):
    return json.loads((FIXTURES / "host-payloads" / host / f"{name}.json").read_text())


def seen(host, payload):
    return [(event.kind, event.status, event.output) for event in host_named(host).events(payload)]


@pytest.mark.parametrize(
    ("name", "events"),
    [
        ("SessionStart", [("start", "", "")]),
        ("SessionStart--compact", [("start", "", "")]),
        ("UserPromptSubmit", [("user", "", "")]),
        ("UserPromptSubmit--task-notification", []),
        ("PostToolUse--bash-ok", [("after", "completed", "hello")]),
        ("PostToolUse--mcp", [("after", "completed", "no cards found")]),
        ("PostToolUse--bash-timeout-backgrounded", []),
        ("PostToolUseFailure--bash-exit1", [("after", "failed", "Exit code 1\npartial output\nError: boom")]),
        ("Stop", []),
    ],
)
def test_claude(name, events):
    assert seen("claude", recorded("claude", name)) == events


def test_a_subagent_has_a_session_of_its_own():
    payload = recorded("claude", "PostToolUseFailure--subagent")
    (event,) = host_named("claude").events(payload)
    assert event.session == f"{payload['session_id']}.{payload['agent_id']}"


def test_an_agent_that_has_left_the_project_is_still_in_its_session(monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/home/user/project")
    for cwd, folder in (("/home/user/project/sub", "/home/user/project/sub"), ("/etc", "/home/user/project")):
        (event,) = host_named("claude").events({**recorded("claude", "PreToolUse--bash"), "cwd": cwd})
        assert event.folder == folder


@pytest.mark.parametrize(
    ("name", "status"),
    [("bash-ok", "completed"), ("bash-exit1", "failed"), ("bash-exit1-code-mode", "failed")],
)
def test_codex_has_the_exit_code_only_in_its_transcript(tmp_path, name, status):
    payload = recorded("codex", f"PostToolUse--{name}")
    lines = ['cut short"}', json.dumps(recorded("codex", f"transcript-line--{name}")), '{"half']
    assert seen("codex", payload)[0][1] == ""
    payload["transcript_path"] = str(write(tmp_path / "rollout.jsonl", "\n".join(lines)))
    assert seen("codex", payload)[0][1] == status


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("bash-ok", "completed"),
        ("bash-exit1", "failed"),
        ("bash-timeout", "failed"),
        ("mcp", "completed"),
        ("edit", "completed"),
    ],
)
def test_opencode_and_pi_say_how_a_call_ended(name, status):
    opencode = {
        "hook": "tool.execute.after",
        "cwd": ".",
        **recorded("opencode", f"tool.execute.after--{name}"),
    }
    pi = {"session": "s", "cwd": ".", **recorded("pi", f"tool_result--{name}")}
    for host, payload in (("opencode", opencode), ("pi", pi)):
        ((kind, ended, output),) = seen(host, payload)
        assert (kind, ended, bool(output)) == ("after", status, True)
