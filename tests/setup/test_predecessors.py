import json
import shutil

import pytest

import burr_md
from tests.support import FIXTURES, git, host_files, titles, write

SECTION = "<!-- burrow:start -->\nRun node .claude/burrow/burrow-tools.cjs load\n<!-- burrow:end -->"


@pytest.fixture
def burrow(repo):
    shutil.copytree(next((FIXTURES / "burrow").rglob("cards.json")).parent, repo / ".planning/burrow")
    write(repo / "CLAUDE.md", f"# Rules\n\n{SECTION}\n")
    write(repo / ".claude/commands/burrow/add.md", "Run node .claude/burrow/burrow-tools.cjs add\n")


@pytest.fixture
def burr_memory(repo, home):
    shutil.copytree(FIXTURES / "burr-memory/project", repo, dirs_exist_ok=True)
    playbooks = FIXTURES / "burr-memory/home/.burr/memory/playbooks"
    write(repo / ".burr/memory/playbooks/vite.md", next(playbooks.glob("vite-*")).read_text())
    write(repo / ".burr/memory/signals/by-hand.md", "# The zeppelin test hangs\n")
    write(repo / ".burr/tracker/log", "another program's")
    write(repo / ".gitignore", "dist\r\n.burr/\r\n*.log")
    write(repo / ".burr/memory/index.json", "{}")
    write(repo / "pkg/.burr/usage.jsonl", "")
    for name in ("burr", "burr-search", "burr-help"):
        write(repo / f".claude/skills/{name}/SKILL.md", "Search Burr memory first.\n")
    hooks = [
        {"hooks": [{"command": "node old", "statusMessage": "Burr local memory"}, {"command": "mine.sh"}]}
    ]
    write(repo / ".codex/hooks.json", json.dumps({"hooks": {"PreToolUse": hooks}}))


def test_without_a_yes_nothing_of_theirs_is_touched_and_the_steps_are_named(repo, burrow, burr_memory, burr):
    steps = "\n".join(burr.json("init", "--host", "claude")["steps"])
    for named in ("Import Burrow's cards", "Bring in burr-memory's notes", "keeps the cards out of git"):
        assert named in steps
    assert SECTION in (repo / "CLAUDE.md").read_text()
    assert ".burr" not in git(repo, "status", "--porcelain")


def test_burrow_is_imported_once_and_retired_until_uninstall(repo, burrow, burr):
    before = host_files(repo)
    burr("init", "--yes")
    assert "burrow" not in (repo / "CLAUDE.md").read_text()
    assert not (repo / ".claude/commands/burrow").exists()
    burr("remove", *(card["id"] for card in burr.json("read", "--include-archived")["cards"]))
    assert burr.json("init", "--yes")["done"] == []
    burr("uninstall")
    assert host_files(repo) == before


@pytest.mark.slow
@pytest.mark.parametrize("first", [["--yes"], []])
def test_the_cards_reach_git_and_burr_memorys_records_do_not(repo, home, burr_memory, burr, first):
    before = host_files(repo / ".claude", repo / ".codex")
    burr("init", *first)
    assert burr.run("init", "--yes").stderr == ""
    assert "mine.sh" in (repo / ".codex/hooks.json").read_text()
    assert (repo / ".gitignore").read_bytes() == b"dist\r\n*.log\r\n\r\n/pkg/.burr"
    exposed = [
        name for name in git(repo, "ls-files", "--others", "--exclude-standard").split() if ".burr" in name
    ]
    assert exposed == [".burr/.gitignore", ".burr/cards/.gitkeep", ".burr/config.json"]
    assert (repo / ".burr/local/burr-memory/usage.jsonl").exists()
    store = burr_md.open_store(repo)
    assert [hit.store for query in ("rollup", "zeppelin") for hit in burr_md.search(store, query)] == [
        "global"
    ] * 2
    assert titles(burr_md.search(store, "zeppelin")) == ["The zeppelin test hangs"]
    assert (
        "Burr"
        not in (repo / ".codex/hooks.json").read_text() + (repo / ".claude/skills/burr/SKILL.md").read_text()
    )
    assert burr.json("init", "--yes")["done"] == []
    burr("uninstall")
    assert host_files(repo / ".claude", repo / ".codex") == before


def test_a_lone_skill_that_mentions_burr_is_the_users_own(repo, burr):
    own = write(repo / ".claude/skills/burr-help/SKILL.md", "Our Burr cards are in .burr/cards\n")
    burr("init", "--yes")
    assert own.read_text().startswith("Our")


def test_a_wider_rule_is_only_named(repo, burr):
    write(repo / ".gitignore", ".*\n")
    assert ".gitignore:1 (.*) keeps the cards out of git" in burr("init", "--yes")
    assert (repo / ".gitignore").read_text() == ".*\n"
