import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import burr_md
from burr_md.store.write.lock import locked
from tests.support import Burr, git, write

ERROR = "sqlite3.OperationalError: database is locked"
CALLS = count()


def payload(event, **more):
    return json.dumps({"hook_event_name": event, "session_id": "s1", "cwd": os.getcwd(), **more})


def call(command="make", **more):
    return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{next(CALLS)}", **more}


def hook(text, host="claude"):
    started = time.monotonic()
    output = Burr()("hook", host, stdin=text)
    assert time.monotonic() - started < 3
    return json.loads(output)["hookSpecificOutput"] if output else {}


def troubles():
    return [
        p["problem"]
        for p in json.loads(Burr().run("doctor", "--json").stdout)["problems"]
        if p["check"] == "hook"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "bad",
    [
        "",
        "not json",
        "[]",
        "null",
        '{"hook_event_name": 3}',
        '{"hook_event_name": "PreToolUse", "session_id": "s"}',
        b"\xff\x00",
        "[" * 100_000,
        "x" * 2**24 + "x",
    ],
    ids=range(9),
)
def test_a_bad_payload_lets_the_call_through_and_leaves_a_trace(store, burr, bad):
    assert hook(bad) == {}
    assert "claude hook failed 1 time" in troubles()[0]
    burr("doctor", "--fix")
    assert troubles() == []


def test_a_host_that_never_ends_its_payload_is_not_waited_for(store):
    with subprocess.Popen([*Burr.command, "hook", "codex"], stdin=subprocess.PIPE) as process:
        assert process.wait(3) == 0
    assert "gave up" in troubles()[0]


def test_a_held_lock_delays_no_briefing_and_no_call_for_long(store):
    burr_md.add(store, "Money", body="Whole cents.", pin=True)
    hook(payload("PostToolUseFailure", **call(error=ERROR)))
    hook(payload("PostToolUse", **call("pip install -U sqlite-utils", tool_response={"stdout": ""})))
    with locked(store.local / "lock"), locked(store.home.local / "lock"):
        assert "Whole cents." in hook(payload("SessionStart"))["additionalContext"]
        assert hook(payload("PostToolUse", **call(tool_response={"stdout": "3 passed"}))) == {}
    assert "gave up" in troubles()[0]


def test_what_a_hook_has_no_time_for_is_finished_for_the_next(store, cards, tmp_path, monkeypatch):
    write(cards / "by-hand.md", "# Money\n")
    write(
        tmp_path / "slow/git", f'#!/bin/sh\n[ "$1" = version ] || sleep 2\nexec {shutil.which("git")} "$@"\n'
    ).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path / 'slow'}:{os.environ['PATH']}")
    assert "burr load" in hook(payload("SessionStart"))["additionalContext"]
    deadline = time.monotonic() + 60
    while not list(store.state.glob("cache/index-*/*.seg")):
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.parametrize("text", ["plain words ", "数据库连接超时"])
def test_the_briefing_fits_the_hosts_cap_in_any_script(store, cards, text):
    for number in range(150):
        write(cards / f"{number}.md", f"# {number} {text * 8}\n")
    store.refresh()
    briefing = hook(payload("SessionStart"), "codex")["additionalContext"]
    assert 6000 < len(briefing.encode()) < 10_000
    assert "Left out" in briefing


def test_twin_hooks_act_once_even_in_parallel(store):
    burr_md.add(store, "Money")

    def twice(text):
        with ThreadPoolExecutor(2) as pool:
            return sorted(pool.map(hook, [text, text]), key=bool)

    assert [bool(answer) for answer in twice(payload("SessionStart"))] == [False, True]
    decisions = []
    for _ in range(3):
        this = call()
        decisions.append(twice(payload("PreToolUse", **this))[1].get("permissionDecision"))
        twice(payload("PostToolUseFailure", **this, error=ERROR))
    assert decisions == [None, None, "deny"]


def test_a_message_lifts_a_block_and_a_task_notice_does_not(store):
    for _ in range(2):
        hook(payload("PostToolUseFailure", **call(error=ERROR)))
    hook(payload("UserPromptSubmit", prompt="<task-notification>…"))
    assert hook(payload("PreToolUse", **call()))["permissionDecision"] == "deny"
    hook(payload("UserPromptSubmit", prompt="Try again."))
    assert hook(payload("PreToolUse", **call())) == {}


def test_the_briefing_follows_the_mode_and_the_trigger_words(store, burr):
    def briefing(source):
        return hook(payload("SessionStart", source=source)).get("additionalContext", "")

    assert '"remember"' in briefing("a")
    burr("config", "set", "triggerWords", "jot this", "--global")
    burr("strict")
    assert '"jot this", save' in (strict := briefing("b"))
    assert "Before you debug" in strict
    burr("off")
    assert briefing("c") == ""


def test_a_hook_creates_nothing_in_a_project_that_has_no_store(repo):
    before = sorted(repo.rglob("*"))
    burr_md.resolve(
        burr_md.open_store(home=True), ERROR, cause="A cursor.", fix="Close it.", verification="3 passed"
    )
    hook(payload("SessionStart"))
    assert "Close it." in hook(payload("PostToolUseFailure", **call(error=ERROR)))["additionalContext"]
    hook(payload("SessionEnd"))
    assert sorted(repo.rglob("*")) == before
    assert git(repo, "status", "--porcelain", "--ignored") == ""
