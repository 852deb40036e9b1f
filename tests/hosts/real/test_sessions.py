"""Each assertion is on what the model received from a real host. `burr` is never on that host's PATH."""

import json
import shutil

import pytest

import burr_md
from burr_md.runtime.reports import stats
from tests.hosts.real.agents import PROGRAMS, Claude, Codex, Copilot, Gemini, OpenCode, OpenCode2, Pi
from tests.hosts.real.model import Model
from tests.support import write

pytestmark = [
    pytest.mark.skipif(
        not PROGRAMS.is_dir(),
        reason="the coding agents are not installed: npm install --prefix tests/hosts/real",
    ),
]

PINNED = "Prices are whole cents, never floats."
ERROR = "sqlite3.OperationalError: database is locked"
FIX = "Close the read cursor before writing."
BLOCKED = "burr blocked this call"
WARNED = "this looks like a loop"
EVERY = [Claude, Codex, OpenCode, OpenCode2, Pi, Copilot, Gemini]


@pytest.fixture
def start(store, home, burr):
    burr_md.add(store, "Money", body=PINNED, pin=True)
    burr_md.resolve(store, ERROR, cause="A cursor stayed open.", fix=FIX, verification="12 passed")
    write(store.root.parent / "fail.sh", f"echo ran >> fail.count\necho '{ERROR}' >&2\nexit 1\n")
    write(store.root.parent / "test.sh", "echo ran >> test.count\necho '1 failed'\nexit 1\n")
    write(store.root.parent / "app.py", "x = 1\n")
    with Model() as model:

        def connect(kind, *commands):
            for command in commands or ["init"]:
                burr(command, "--host", kind.name)
            return kind(model, home, store.root.parent)

        yield connect


def times_run(agent, name):
    return len((agent.project / f"{name}.count").read_text().split())


@pytest.mark.parametrize("kind", EVERY)
def test_a_session_is_briefed_given_the_fix_and_stopped_only_when_it_loops(start, kind, burr):
    agent = start(kind)
    fail, test = agent.shell("sh fail.sh"), agent.shell("sh test.sh")
    work = [
        agent.read("app.py"),
        test,
        agent.edit("app.py", "x = 1", "x = 2"),
        test,
        agent.edit("app.py", "x = 2", "x = 3"),
        test,
    ]
    heard = agent.run(*work, fail, fail, fail, agent.tool("add_card", title="Made over MCP"))

    assert PINNED in heard[0]
    assert "burr-resolve" in heard[0]
    assert times_run(agent, "test") == 3
    assert FIX not in heard[6]
    assert FIX in heard[7]
    assert BLOCKED not in heard[8]
    assert BLOCKED in heard[9]
    assert times_run(agent, "fail") == 2
    assert heard[-1].count(FIX) == 1
    assert "Made over MCP" in burr("read")
    doctor = burr.json("doctor")
    assert [host["host"] for host in doctor["hosts"] if host["lastFired"]] == [kind.name]


@pytest.mark.parametrize("kind", EVERY)
def test_project_and_global_hooks_act_once_and_see_failed_edits(start, kind, store):
    agent = start(kind, "init", "global")
    fail, miss = agent.shell("sh fail.sh"), agent.edit("app.py", "no such line", "y = 1")
    heard = agent.run(fail, fail, agent.read("app.py"), miss, miss, miss, agent.read("app.py"))

    assert heard[-1].count(PINNED) == heard[-1].count(FIX) == 1
    assert times_run(agent, "fail") == 2
    assert BLOCKED not in heard[5]
    assert (BLOCKED in heard[6]) == (kind is not Claude)  # which fires no hook for an edit that cannot apply
    assert stats(store).runs[0].counts["failures"] == (5 if kind is Claude else 4)


@pytest.mark.parametrize("kind", EVERY)
def test_a_teammate_without_burr_comes_to_no_harm(start, kind, home):
    agent = start(kind)
    shutil.rmtree(home / ".burr")
    heard = agent.run(*[agent.shell("sh fail.sh")] * 3)
    assert times_run(agent, "fail") == 3
    assert PINNED not in heard[-1]
    assert not (home / ".burr").exists()


def test_claude_is_briefed_in_a_subdirectory_in_a_subagent_and_after_compaction(start, store):
    agent = start(Claude)
    (agent.project / "src").mkdir()
    task = "Agent", {"description": "Look", "prompt": "Look around.", "run_in_background": False}
    heard = agent.run(task, folder=agent.project / "src")
    assert PINNED in heard[0]
    assert "Look around." in heard[1]
    assert PINNED in heard[1]
    agent.run(agent.read("app.py"), agent.shell("ls"))
    agent.options = ["--continue"]
    agent.run()
    burr_md.edit(store, "Money", body="Prices are in euros.")
    agent.run(prompt="/compact")
    assert "Prices are in euros." in agent.run()[0]


def test_claude_expands_a_slash_command(start):
    heard = start(Claude).run(prompt="/burr:add Renew the certificate")
    assert "Run `burr add TITLE" in heard[0]
    assert "Request: Renew the certificate" in heard[0]


def test_codex_is_guarded_when_it_calls_its_tools_from_javascript(start):
    agent = start(Codex)
    agent.options = ["--model", "gpt-6.2-sol"]
    fail = "exec", 'text(await tools.exec_command({cmd: "sh fail.sh", login: false}))'
    miss = (
        "exec",
        f"text(await tools.apply_patch({json.dumps(agent.edit('app.py', 'no such line', 'y')[1])}))",
    )
    heard = agent.run(fail, miss, miss, miss)
    assert FIX in heard[1]
    assert BLOCKED not in heard[3]
    assert BLOCKED in heard[4]


def test_codex_without_a_transcript_still_gets_the_fix(start):
    agent = start(Codex)
    agent.options = ["--ephemeral"]
    assert FIX in agent.run(agent.shell("sh fail.sh"))[1]


@pytest.mark.parametrize("kind", [OpenCode2, Copilot, Gemini])
def test_wiring_for_the_user_alone_brings_instructions_skills_tools_and_warnings(start, kind, burr):
    agent = start(kind, "global")
    read = agent.shell("cat app.py")
    heard = agent.run(*[read] * 4, agent.tool("add_card", title="Made over MCP"))
    assert all(text in heard[0] for text in (PINNED, "burr-resolve", "cards and debugging memory"))
    assert WARNED not in heard[3]
    assert heard[4].count(WARNED) == 1
    assert "Made over MCP" in burr("read")


@pytest.mark.parametrize("kind", [OpenCode, OpenCode2, Copilot, Gemini])
def test_the_instructions_arrive_in_a_project_that_has_only_claudes_file(start, kind, repo):
    write(repo / "CLAUDE.md", "No tabs.\n")
    assert "cards and debugging memory" in start(kind).run()[0]


@pytest.mark.parametrize("hosts", [["claude"], ["claude", "copilot"]])
def test_copilot_is_told_apart_when_it_runs_claudes_hook(start, store, burr, hosts):
    agent = start(Copilot, "init")
    burr("uninstall")
    for host in hosts:
        burr("init", "--host", host)
    heard = agent.run(*[agent.shell("sh fail.sh")] * 4)
    assert heard[-1].count(PINNED) == heard[-1].count(FIX) == 1
    assert times_run(agent, "fail") == 2
    (run,) = stats(store).runs
    assert (run.host, run.counts["failures"], run.counts["blocks"]) == ("copilot", 2, 2)


@pytest.mark.parametrize("kind", [OpenCode2, Copilot, Gemini])
def test_the_fix_arrives_for_an_error_at_the_end_of_a_long_output(start, kind):
    agent = start(kind)
    assert FIX in agent.run(agent.shell("seq 100000; sh fail.sh 2>&1"))[1]


def test_gemini_expands_a_slash_command(start, burr):
    agent = start(Gemini)
    burr("off")  # with -p, Gemini puts a briefing before the prompt, which is then no command
    assert "Request: Renew the certificate" in agent.run(prompt="/burr:add Renew the certificate")[0]
