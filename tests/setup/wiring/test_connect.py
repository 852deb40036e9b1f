import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

import burr_md
from burr_md.hosts import NAMES
from burr_md.setup.wiring import texts
from burr_md.setup.wiring.installs import recording
from burr_md.text.json_file import parse_json
from tests.support import Burr, commit, first_and_slow, git, host_files, write

EVERY = [part for name in NAMES for part in ("--host", name)]
THEIR_HOOK = {"hooks": [{"type": "command", "command": "./lint.sh"}]}
THEIRS = {
    "CLAUDE.md": b"\xef\xbb\xbf# Rules\r\n\r\nNo tabs.",
    "AGENTS.md": "# Agents\n\n\n",
    ".mcp.json": '{"mcpServers":{}}',
    "opencode.jsonc": '{\n\t// ours\n\t"model": "m", // the best\n}\n',
    ".claude/settings.local.json": '{\n    "hooks": {\n        "PreToolUse": []\n    }\n}',
    ".codex/hooks.json": json.dumps({"hooks": {"PreToolUse": [THEIR_HOOK]}}, indent=2) + "\n",
    ".codex/config.toml": '# mine\n[mcp_servers.other]\ncommand = "x" # y\n\n[features]\napps = false',
    ".cursor/mcp.json": "",
    ".pi/mcp.json": "{}\n",
    ".claude.json": '{"numStartups": 3}',
}


@pytest.fixture
def theirs(repo, home):
    for top in (repo, home):
        for name, content in THEIRS.items():
            write(top / name, content).chmod(0o600)
        (top / ".agents/skills").mkdir(parents=True)


@pytest.mark.parametrize("command", ["init", "global"])
@pytest.mark.parametrize("crowded", first_and_slow([True, False]))
def test_twice_is_once_and_uninstall_gives_back_every_byte(request, repo, home, burr, command, crowded):
    if crowded:
        request.getfixturevalue("theirs")
    before = host_files(repo, home)
    burr(command, *EVERY, "--dry-run")
    assert host_files(repo, home) == before
    assert burr.json(command, *EVERY)["left"] == []
    wired = host_files(repo, home)
    assert burr.json(command)["written"] == []
    burr("update")
    assert host_files(repo, home) == wired != before
    assert all(host["wired"] for host in burr.json("doctor")["hosts"])
    burr("uninstall", *(["--global"] if command == "global" else []))
    assert host_files(repo, home) == before
    assert not any(host["wired"] for host in burr.json("doctor")["hosts"])


def test_the_users_settings_stand_beside_ours_and_later_edits_survive_uninstall(repo, theirs, burr):
    burr("init", *EVERY)
    assert json.loads((repo / ".codex/hooks.json").read_text())["hooks"]["PreToolUse"][0] == THEIR_HOOK
    assert set(tomllib.loads((repo / ".codex/config.toml").read_text())["mcp_servers"]) == {"other", "burr"}
    assert set(parse_json((repo / "opencode.jsonc").read_bytes(), "")) == {"model", "mcp"}
    assert b"\n" not in (repo / "CLAUDE.md").read_bytes().replace(b"\r\n", b"")
    write(repo / "AGENTS.md", (repo / "AGENTS.md").read_text() + "Later.\n")
    write(repo / ".mcp.json", json.dumps({**json.loads((repo / ".mcp.json").read_text()), "later": 1}))
    write(
        repo / ".codex/config.toml",
        (repo / ".codex/config.toml").read_text().replace('command = "sh"', "command='sh'"),
    )
    burr("uninstall")
    assert (repo / "AGENTS.md").read_text() == "# Agents\n\n\nLater.\n"
    assert json.loads((repo / ".mcp.json").read_text()) == {"mcpServers": {}, "later": 1}
    assert "burr" not in (repo / ".codex/config.toml").read_text()
    assert (repo / ".burr/config.json").exists()


def test_what_is_committed_names_no_path_and_approves_nothing_that_runs_commands(repo, tmp_path, burr):
    burr("init", *EVERY)
    commit(repo)
    committed = {name: (repo / name).read_text() for name in git(repo, "ls-files").split()}
    assert ".claude/settings.local.json" not in committed
    assert not [name for name, text in committed.items() if str(tmp_path) in text or sys.prefix in text]
    approved = set(re.findall(r"Bash\((.*)\)", "\n".join(committed.values())))
    assert "burr add:*" in approved
    assert all(re.fullmatch(r"burr (?!resolve|config)[a-z]+:\*", rule) for rule in approved)


def test_skills_and_commands_are_short(repo, burr):
    burr("init", "--host", "claude")
    assert len((repo / ".claude/skills/burr/SKILL.md").read_text()) / 4 < 800
    sizes = [len(path.read_text()) / 4 for path in repo.glob(".claude/commands/burr/*.md")]
    assert len(sizes) == 14
    assert max(sizes) < 110


def test_a_hook_finds_burr_off_the_path_and_is_silent_without_it(repo, home, burr):
    burr("init", "--host", "codex")
    command = json.loads((repo / ".codex/hooks.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0][
        "command"
    ]
    write(repo / "json.py", "raise SystemExit('a clone must not shadow a module')")

    def fire(session):
        payload = json.dumps({"hook_event_name": "SessionStart", "session_id": session, "cwd": str(repo)})
        environment = {"HOME": str(home), "PATH": os.defpath}
        done = subprocess.run(
            command, shell=True, input=payload, text=True, capture_output=True, env=environment
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert "Here, run `burr` as" in fire("one")
    (repo / "json.py").unlink()
    shutil.rmtree(home / ".burr")
    assert fire("two") == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".mcp.json", '{"mcpServers": '),
        (".mcp.json", "[]"),
        (".mcp.json", '{"mcpServers": {"burr": {"command": "mine"}}}'),
        (".codex/hooks.json", '{"hooks": {"SessionEnd": {}}}'),
        (".codex/config.toml", "= broken"),
        (".codex/config.toml", 'mcp_servers = { other = { command = "x" } }\n'),
        ("CLAUDE.md", "<!-- burr:start -->\nNo end.\n"),
        (".claude/skills/burr/SKILL.md", "My own skill.\n"),
    ],
)
def test_a_file_that_cannot_be_merged_is_left_alone_and_named(repo, burr, name, content):
    write(repo / name, content)
    assert [left["path"] for left in burr.json("init", *EVERY)["left"]] == [str(repo / name)]
    burr("uninstall")
    assert (repo / name).read_text() == content


def test_edited_copies_are_kept_while_outdated_and_missing_ones_are_renewed(repo, burr):
    burr("init", "--host", "claude")
    wired = host_files(repo)
    edited = [repo / "CLAUDE.md", repo / ".claude/commands/burr/add.md"]
    for path in edited:
        write(path, path.read_text().replace("--pin", "--no-pin"))
    write(
        old := repo / ".claude/commands/burr/read.md",
        texts.written(texts.OwnFile(old, "An earlier version.\n")),
    )
    (repo / ".mcp.json").unlink()
    assert "Claude Code is incomplete" in burr.run("doctor").stdout
    assert "add.md alone: burr's text in it has been edited" in burr("update")
    assert [path for path, content in host_files(repo).items() if wired[path] != content] == sorted(edited)
    assert sorted(left["path"] for left in burr.json("uninstall")["left"]) == sorted(map(str, edited))
    assert all("--no-pin" in path.read_text() for path in edited)


@pytest.mark.parametrize(
    ("host", "own", "other"), [("claude", "CLAUDE.md", "AGENTS.md"), ("pi", "AGENTS.md", "CLAUDE.md")]
)
def test_a_new_instruction_file_never_hides_the_users(repo, burr, host, own, other):
    write(repo / other, "No tabs.\n")
    burr("init", "--host", host)
    assert not (repo / own).exists()
    assert "burr:start" in (repo / other).read_text()
    burr("init", "--host", "codex")
    assert ("Read @CLAUDE.md" in (repo / "AGENTS.md").read_text()) == (other == "CLAUDE.md")
    burr("uninstall")
    assert (repo / other).read_text() == "No tabs.\n"


def test_links_are_followed_inside_the_project_and_never_out_of_it(repo, tmp_path, burr):
    write(repo / "AGENTS.md", "No tabs.\n")
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "outside").mkdir()
    (repo / ".codex").symlink_to(tmp_path / "outside")
    (repo / ".opencode").symlink_to(".git/hooks")
    burr("init", *EVERY)
    assert (repo / "CLAUDE.md").is_symlink()
    assert (repo / "AGENTS.md").read_text().count("burr:start") == 1
    assert [*(tmp_path / "outside").iterdir(), *(repo / ".git/hooks").glob("plugins")] == []


@pytest.mark.slow
def test_uninstall_minds_other_worktrees_and_follows_a_moved_project(repo, theirs, tmp_path, burr):
    before = host_files(repo)
    burr("init", "--host", "claude", "--host", "cursor")
    commit(repo)
    git(repo, "worktree", "add", str(tmp_path / "other"))
    for command in ("init", "uninstall"):
        burr(command, cwd=tmp_path / "other")
    assert git(repo, "status", "--porcelain") == ""
    burr("uninstall", cwd=repo.rename(tmp_path / "moved"))
    assert host_files((tmp_path / "moved").rename(repo)) == before


@pytest.mark.slow
def test_the_launcher_passes_over_an_installation_that_is_gone(repo, home, burr):
    for command in ("global", "init"):
        burr(command, "--host", "pi")
    with recording(burr_md.open_store(home=True), str(repo)) as install:
        install.python, install.witness = shutil.which("false"), str(repo / "gone")
    assert subprocess.check_output([home / ".burr/.state/bin/burr-md", "--version"]).startswith(b"burr ")
    assert "is gone" in burr.run("doctor").stdout
    burr("doctor", "--fix")
    assert burr.json("doctor")["problems"] == []


def test_removing_one_host_keeps_what_another_needs(repo, burr):
    burr("init", "--host", "pi")
    only_pi = host_files(repo)
    burr("init", "--host", "codex")
    burr("uninstall", "--host", "codex")
    assert host_files(repo) == only_pi


def test_the_instructions_follow_the_projects_trigger_words_but_not_one_persons(repo, burr):
    burr("init", "--host", "cursor", "--host", "claude")
    burr("config", "set", "triggerWords", "jot this, <!-- burr:end -->")
    burr("config", "set", "triggerWords", "only mine", "--global")
    burr("strict")
    assert burr.json("update")["updated"][0]["written"] == []
    for text in ((repo / name).read_text() for name in ("CLAUDE.md", ".cursor/rules/burr.mdc")):
        assert '"jot this"' in text
        assert "remember" not in text
        assert "only mine" not in text


def test_hosts_are_detected_and_an_unknown_one_changes_nothing(repo, home, burr):
    assert "Choose from" in burr.refuses("init", "--host", "emacs")
    assert not (repo / ".burr").exists()
    assert "No coding agent was found" in burr("init")
    (home / ".codex").mkdir()
    (repo / ".cursor").mkdir()
    assert burr.json("init", "--no-hosts")["hosts"] == []
    done = burr.json("init")
    assert done["hosts"] == ["codex", "cursor"]
    assert "trust" in done["steps"][0]
    assert list((home / ".codex").iterdir()) == []


def test_on_a_terminal_it_offers_install_repair_and_removal(repo):
    def answer(typed):
        ours, theirs = pty.openpty()
        os.write(ours, typed.encode())
        done = subprocess.run([*Burr.command, "init"], stdin=theirs, stderr=theirs, stdout=theirs, timeout=60)
        shown = os.read(ours, 65536).decode()
        os.close(ours)
        os.close(theirs)
        assert done.returncode == 0, shown
        return shown

    (repo / ".pi").mkdir()
    assert "Pi is not wired. (install/skip)" in answer("n\n")
    assert list((repo / ".pi").iterdir()) == []
    answer("\n")
    (repo / ".pi/extensions/burr.js").unlink()
    assert "Pi is incomplete. (repair/remove/skip)" in answer("what\nrep\n")
    assert (repo / ".pi/extensions/burr.js").exists()
    answer("remove\n")
    assert list(repo.glob(".pi/**/*.*")) == []


@pytest.mark.parametrize("command", ["update", "uninstall"])
def test_the_first_releases_wiring_is_brought_forward_or_taken_out(store, repo, burr, command):
    bare = host_files(repo)
    burr("init", *EVERY)
    wired = host_files(repo)
    for path, (data, _) in wired.items():
        if path.suffix in (".json", ".toml"):
            path.write_bytes(data.replace(b".state/.git/bin", b".state/bin"))
    assert host_files(repo) != wired
    burr(command)
    assert host_files(repo) == (wired if command == "update" else bare)


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    ["{}\n", '{"version": 1}', '{"version": 1, "hooks": {}}', '{"hooks": {"stop": [{"command": "./a.sh"}]}}'],
)
def test_the_version_of_a_hooks_file_stays_only_if_it_was_the_users(repo, burr, content):
    file = write(repo / ".cursor/hooks.json", content)
    burr("init", "--host", "cursor", "--host", "copilot")
    assert json.loads((repo / ".github/hooks/burr.json").read_text())["version"] == 1
    assert ("version" in json.loads(file.read_text())) == ("stop" not in content)
    burr("uninstall")
    assert file.read_text() == content
    assert not (repo / ".github").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "name", "content", "reason"),
    [
        ("codex", "AGENTS.override.md", "Mine.\n", "reads AGENTS.override.md in place of AGENTS.md"),
        ("pi", "AGENTS.override.md", "Mine.\n", "reads AGENTS.override.md in place of AGENTS.md"),
        ("codex", "AGENTS.md", "A rule.\n" * 5000, "only the first 32,768 bytes"),
        ("codex", ".codex/config.toml", "project_doc_max_bytes = 100\n", "only the first 100 bytes"),
        (
            "gemini",
            ".gemini/settings.json",
            '{"context": {"fileName": "AGENTS.md"}}',
            "does not name GEMINI.md",
        ),
    ],
    ids=range(5),
)
def test_doctor_says_why_a_host_will_not_read_the_instructions(repo, burr, host, name, content, reason):
    write(repo / name, content)
    burr("init", "--host", host)
    assert reason in burr.run("doctor", "--fix").stdout
    (repo / name).unlink()
    burr("update")
    assert burr.json("doctor")["problems"] == []


def test_a_long_file_is_no_problem_once_burrs_section_is_at_its_top(repo, burr):
    burr("init", "--host", "codex")
    write(repo / "AGENTS.md", (repo / "AGENTS.md").read_text() + "A rule.\n" * 5000)
    assert burr.json("doctor")["problems"] == []
