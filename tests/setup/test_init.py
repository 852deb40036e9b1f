import json
import re
from pathlib import Path

import burr_md
from tests.support import files, git, shape, write


def test_init_makes_the_store_at_the_repositorys_root_and_twice_is_once(repo, burr):
    (repo / "src").mkdir()
    burr("init", cwd=repo / "src")
    store = burr_md.open_store(repo)
    made = files(store)
    assert git(repo, "status", "--porcelain", "-uall").split()[1::2] == [
        f".burr/{name}" for name in sorted(made)
    ]
    assert json.loads(made["config.json"]) == {"format": 1}
    assert "in order" in burr("init")
    assert files(store) == made


def test_init_makes_a_repository_where_there_is_none_but_not_on_a_dry_run(tmp_path, burr):
    assert burr.json("init", "new", "--dry-run")["created"][0] == ".git"
    assert not (tmp_path / "new").exists()
    burr("init", "new", "--yes")
    assert (tmp_path / "new/.git/HEAD").exists()


def test_the_home_store_is_never_a_projects(home, burr):
    burr("add", "Mine", "--global")
    git(home, "init")
    (home / "code").mkdir()
    assert "personal store" in burr.refuses("init", cwd=home)
    assert "burr init" in burr.refuses("read", cwd=home / "code")
    assert burr.json("init", cwd=home / "code")["root"] == str(home / "code/.burr")


def test_init_says_when_git_ignores_the_cards(repo, notices):
    write(repo / ".gitignore", "dist\n.burr/\n")
    burr_md.init_store(repo)
    assert notices == [".gitignore:2 (.burr/) keeps the cards out of git. Remove it to commit them."]


def test_the_demo_runs_the_real_thing_and_leaves_the_folder(burr, home, tmp_path):
    output = burr("demo", str(tmp_path / "tour"))
    for seen in (
        "└─ [",
        "roundHalfEven runs",
        "$ burr run python3",
        "1 backlink",
        'moved "Invoice totals drift" from',
        "Fix:   Attach UTC",
        "burr blocked this call",
        "+archived: true",
        'Undid: remove "Decisions"',
    ):
        assert seen in output
    project = Path(re.search(r"cd (\S+)", output)[1])
    assert "Decisions" in shape(burr_md.open_store(project))[1]
    assert list(home.iterdir()) == []
