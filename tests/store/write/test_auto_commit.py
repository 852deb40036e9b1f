import os
import shutil
import subprocess
import sys

import pytest

import burr_md
from burr_md.setup.config import set_setting
from tests.support import commit, git, git_state, write

_VERSION = tuple(map(int, subprocess.check_output(["git", "--version"], text=True).split()[2].split(".")[:2]))


def needs_git(*version):
    return pytest.mark.skipif(version > _VERSION, reason=f"needs git {version[0]}.{version[1]}")


def turn_on(store, repo):
    for key, value in (("user.name", "Test"), ("user.email", "test@example.com")):
        git(repo, "config", key, value)
    set_setting(store.home, "autoCommit", True)


@pytest.fixture
def committing(store, repo):
    commit(repo)
    turn_on(store, repo)


def test_it_takes_the_stores_paths_only(store, repo, committing):
    write(repo / "app.py", "x")
    git(repo, "add", "app.py")
    write(store.root / "cards/draft.md", "Not ready")
    burr_md.add(store, "A")
    burr_md.remove(store, "A")
    assert git(repo, "log", "--format=%s", "-2") == 'burr: remove "A"\nburr: add "A"\n'
    assert git(repo, "status", "--porcelain") == "A  app.py\n?? .burr/cards/draft.md\n"
    git(repo, "fsck", "--strict")


def test_it_makes_a_repositorys_first_commit(store, repo):
    turn_on(store, repo)
    burr_md.add(store, "A")
    assert git(repo, "log", "--format=%s") == 'burr: add "A"\n'


def test_it_signs_where_the_user_signs(store, repo, committing, tmp_path):
    signer = "#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed-here\n"
    write(tmp_path / "sign", signer).chmod(0o755)
    git(repo, "config", "gpg.program", str(tmp_path / "sign"))
    git(repo, "config", "commit.gpgsign", "true")
    burr_md.add(store, "A")
    assert "gpgsig signed-here" in git(repo, "cat-file", "commit", "HEAD")


@pytest.mark.parametrize(
    "settings",
    [{"commit.gpgsign": "true", "gpg.program": "false"}, {"user.name": "", "core.splitIndex": "true"}],
    ids=["signing fails", "no name"],
)
def test_a_commit_that_fails_leaves_every_byte_of_the_repository(store, repo, committing, notices, settings):
    for key, value in settings.items():
        git(repo, "config", key, value)
    before = git_state(repo)
    burr_md.add(store, "A")
    assert (git_state(repo), notices[-1].partition(":")[0]) == (before, "Saved, but not committed")


@pytest.mark.parametrize("ref_format", ["files", pytest.param("reftable", marks=needs_git(2, 45))])
@pytest.mark.parametrize(
    "command",
    [
        "merge other",
        "rebase other",
        "cherry-pick other",
        "revert HEAD~1",
        "revert -n HEAD",
        "switch --detach",
    ],
)
def test_it_waits_out_whatever_git_is_in_the_middle_of(tmp_path, notices, ref_format, command):
    git(tmp_path, "init", "-b", "main", *["--ref-format=reftable"] * (ref_format != "files"), "project")
    store = burr_md.init_store(repo := tmp_path / "project")
    for branch, text in ((["-C", "main"], "a"), (["-c", "other"], "b"), (["main"], "c"), (["main"], "d")):
        git(repo, "switch", *branch)
        write(repo / "app.py", text)
        commit(repo)
    git(repo, *command.split(), check=False)
    git(repo, "add", "app.py")
    turn_on(store, repo)
    before = git_state(repo)
    burr_md.add(store, "A")
    assert (git_state(repo), notices[-1].partition(":")[0]) == (before, "Not committed")


@pytest.mark.parametrize("options", [[], ["--all"], ["app.py"]])
def test_in_a_pre_commit_hook_it_leaves_the_users_commit_alone(store, repo, committing, options):
    write(repo / ".git/hooks/pre-commit", f"#!/bin/sh\n'{sys.executable}' -m burr_md add A\n").chmod(0o755)
    write(repo / "app.py", "x")
    git(repo, "add", "app.py")
    git(repo, "commit", "-m", "mine", *options)
    assert git(repo, "log", "--format=%s") == "mine\nwork\n"


@pytest.mark.parametrize("configured", [False, pytest.param(True, marks=needs_git(2, 54))])
def test_it_runs_no_hook(store, repo, committing, tmp_path, configured):
    for event in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        if configured:
            git(repo, "config", "--add", "hook.my=check.event", event)
            git(repo, "config", "hook.my=check.command", f"touch {tmp_path}/ran; true")
        else:
            write(repo / ".git/hooks" / event, f"#!/bin/sh\ntouch {tmp_path}/ran\n").chmod(0o755)
    burr_md.add(store, "A")
    assert (git(repo, "log", "--format=%s", "-1"), os.path.exists(tmp_path / "ran")) == (
        'burr: add "A"\n',
        False,
    )
    commit(repo)
    assert os.path.exists(tmp_path / "ran")


def test_a_project_cannot_turn_it_on(store, repo):
    write(store.root / "config.json", '{"format": 1, "autoCommit": true}')
    shutil.copy(store.root / "config.json", store.local)
    before = git_state(repo)
    burr_md.add(store, "A")
    assert git_state(repo) == before
