import os

import pytest

import burr_md
from burr_md import BurrError
from burr_md.changes.log import diff, log
from tests.support import commit, diverge, files, git, git_state, grow, shape, write


def test_the_git_that_tests_run_leaves_no_maintenance_running_behind_it(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_TRACE", str(trace := tmp_path / "trace"))
    commit(repo)
    assert "git commit" in trace.read_text()
    assert "git maintenance run" not in trace.read_text()


def test_branches_that_add_reorder_retitle_and_archive_merge_to_one_order_either_way(store, repo):
    grow(store, [{"P": ["A", "B", "C"]}])

    def ours(s):
        burr_md.add(s, "Same", parent="P", body="ours")
        burr_md.edit(s, "C", title="C2")
        burr_md.archive(s, "B")

    def theirs(s):
        burr_md.add(s, "Same", parent="P", body="theirs")
        burr_md.move(s, "C", at=0)
        burr_md.move(s, "B", at=0)

    diverge(repo, store, ours, theirs)
    orders = []
    for name, first, second in (("x", "main", "other"), ("y", "other", "main")):
        git(repo, "switch", "-c", name, first)
        git(repo, "merge", "--no-edit", second)
        orders.append([(c.title, c.body) for c in burr_md.read(store, "P", include_archived=True).children])
    assert orders[0] == orders[1] == [("B", ""), ("C2", ""), ("A", ""), ("Same", "theirs"), ("Same", "ours")]


def test_emptying_a_card_merges_with_adding_a_child_to_it(store, repo):
    grow(store, [{"P": ["A", "B"]}, "Q"])
    diverge(
        repo, store, lambda s: burr_md.move(s, "A", "B", to="Q"), lambda s: burr_md.add(s, "New", parent="P")
    )
    git(repo, "merge", "--no-edit", "other")
    assert shape(store) == [{"P": ["New"]}, {"Q": ["A", "B"]}]


@pytest.mark.parametrize("follow_the_rename", ["true", "false"])
def test_wherever_git_puts_the_new_child_of_a_moved_card_the_tree_is_right(store, repo, follow_the_rename):
    grow(store, [{"P": ["A"]}, "Q"])
    diverge(repo, store, lambda s: burr_md.move(s, "P", to="Q"), lambda s: burr_md.add(s, "New", parent="P"))
    git(repo, "-c", f"merge.directoryRenames={follow_the_rename}", "merge", "--no-edit", "other")
    assert shape(store) == [{"Q": [{"P": ["A", "New"]}]}]


def test_the_new_child_of_a_removed_card_is_visible_and_reported(store, repo, burr):
    grow(store, [{"P": ["A"]}])
    diverge(repo, store, lambda s: burr_md.remove(s, "P"), lambda s: burr_md.add(s, "New", parent="P"))
    git(repo, "merge", "--no-edit", "other")
    assert shape(store) == [{"p (removed)": ["New"]}]
    assert "has been removed" in burr.run("doctor").stdout


def clash(repo, store):
    diverge(repo, store, lambda _: write(repo / "app.py", "ours"), lambda _: write(repo / "app.py", "theirs"))


SITUATIONS = {
    "no commit yet": lambda repo, store: None,
    "staged": lambda repo, store: (write(repo / "app.py", "x"), git(repo, "add", "app.py")),
    "detached": lambda repo, store: (commit(repo), git(repo, "switch", "--detach")),
    "merging": lambda repo, store: (clash(repo, store), git(repo, "merge", "other", check=False)),
    "rebasing": lambda repo, store: (clash(repo, store), git(repo, "rebase", "other", check=False)),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_commands_work_and_leave_the_users_repository_alone(store, repo, situation):
    SITUATIONS[situation](repo, store)
    before = git_state(repo)
    grow(store, ["A", "B"])
    burr_md.remove(store, "A")
    burr_md.undo(store)
    assert shape(store) == ["A", "B"]
    assert git_state(repo) == before


def test_the_users_git_settings_and_variables_have_no_effect_on_history(store, repo, home, burr, tmp_path):
    hook = write(tmp_path / "hooks/reference-transaction", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    settings = (
        f"[commit]\ngpgsign=true\n[core]\nautocrlf=true\nhooksPath={hook.parent}\n[diff]\nexternal=false\n"
    )
    write(home / ".gitconfig", settings + "[init]\ndefaultObjectFormat=sha256\n")
    write(store.root / "cards/.gitattributes", "* text eol=lf -diff\n")
    write(store.root / "cards/.gitignore", "*\n")
    note = write(store.root / "cards/crlf.md", "one\r\ntwo\r\n")
    inside_a_hook = {
        "GIT_DIR": ".git",
        "GIT_INDEX_FILE": ".git/index",
        "GIT_OBJECT_DIRECTORY": str(repo / ".git/objects"),
    }
    before = git_state(repo)
    for command in (["remove", "crlf"], ["undo"]):
        burr(*command, env={**os.environ, **inside_a_hook})
    assert note.read_bytes() == b"one\r\ntwo\r\n"
    assert "+two" in diff(store)[1]
    assert git_state(repo) == before


def test_each_checkout_has_its_own_store_and_history(store, repo, tmp_path):
    burr_md.add(store, "Shared")
    commit(repo)
    git(repo, "worktree", "add", "inner")
    git(tmp_path, "clone", str(repo), "lib")
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", str(tmp_path / "lib"), "vendor")
    for name in ("inner", "vendor"):
        (repo / name / "src").mkdir()
        other = burr_md.open_store(repo / name / "src")
        burr_md.add(other, name)
        assert (other.root, shape(other)) == (repo / name / ".burr", ["Shared", name])
        assert list((repo / name / "src").iterdir()) == []
    assert [entry.summary for entry in log(store)] == ['add "Shared"', "init"]
    history = burr_md.open_store(repo / "inner").state / "history"
    git(repo, "worktree", "remove", "--force", "inner")
    assert 'add "inner"' in git(history, "log")


def test_a_worktree_with_no_store_does_not_borrow_the_main_checkouts(repo):
    commit(repo)
    git(repo, "worktree", "add", "inner")
    burr_md.init_store(repo)
    with pytest.raises(BurrError, match="burr init"):
        burr_md.open_store(repo / "inner")


def test_history_follows_a_renamed_project_folder(store, repo, tmp_path):
    grow(store, ["A", "B"])
    moved = burr_md.open_store(repo.rename(tmp_path / "renamed"))
    burr_md.undo(moved)
    assert shape(moved) == ["A"]


def test_two_detached_heads_are_two_branches(store, repo):
    diverge(repo, store, lambda s: None, lambda s: burr_md.add(s, "Theirs"))
    for name in ("other", "main"):
        git(repo, "switch", "--detach", name)
        burr_md.read(store)
    with pytest.raises(BurrError, match="no outside edit"):
        burr_md.undo(store, edit=True)


def test_reading_leaves_git_status_as_it_was_even_in_a_fresh_clone(store, repo, burr, tmp_path):
    burr_md.add(store, "Apple")
    write(store.root / "cards/hand.md", "apple")
    (store.root / ".gitignore").unlink()
    commit(repo)
    git(tmp_path, "clone", str(repo), "clone")
    for command in (
        "read",
        "search apple",
        "find a",
        "index",
        "load",
        "export",
        "log",
        "diff",
        "doctor",
        "status",
    ):
        burr(*command.split(), cwd=tmp_path / "clone")
    assert git(tmp_path / "clone", "status", "--porcelain", "-uall") == ""


@pytest.mark.parametrize("damage", ["objects", "ref", "HEAD", "no ref"])
def test_a_damaged_history_is_set_aside_and_reported(store, notices, damage):
    burr_md.add(store, "A")
    history = store.state / "history"
    if damage == "objects":
        for path in history.glob("objects/??/*"):
            path.unlink()
            path.write_bytes(b"garbage")
    elif damage == "no ref":
        (history / "refs/heads/main").unlink()
    else:
        write(history / ("HEAD" if damage == "HEAD" else "refs/heads/main"), "garbage")
    grow(store, ["B", "C"])
    burr_md.undo(store)
    assert shape(store) == ["A", "B"]
    (aside,) = store.state.glob("history.damaged-*")
    assert str(aside) in notices[0]


@pytest.mark.slow
def test_history_packs_itself(store):
    card = burr_md.add(store, "Counter")
    for number in range(500):
        burr_md.edit(store, card.id, body=str(number))
    loose = len(list(store.state.glob("history/objects/??/*")))
    assert loose < 1500  # of the 2,000 that were made
    assert len(log(store)) == 502


def test_a_home_store_that_is_a_repository_gets_the_same_care(store, home):
    write(home / ".burr/other-program/data.md", "not ours")
    git(home / ".burr", "init")
    before = git_state(home / ".burr")
    burr_md.add(store.home, "Mine")
    assert git_state(home / ".burr") == before
    assert ".state" not in git(home / ".burr", "status", "--porcelain", "-uall")
    assert "other-program" not in git(store.home.state / "history", "log", "--stat")
    assert files(store.home)["other-program/data.md"] == b"not ours"
