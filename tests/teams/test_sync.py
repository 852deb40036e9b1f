import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import burr_md
from burr_md import BurrError, add, edit, move, read, remove, sync
from burr_md.memory.browsing import give_feedback
from burr_md.memory.evidence import day_here, evidence_of, note_use
from burr_md.setup.config import set_setting
from tests.support import commit, files, git, grow, shape, write

SECRET = "DB_PASSWORD=Zq7fakePw91x"


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch=trunk", "remote.git")
    git(tmp_path / "remote.git", "config", "receive.autogc", "false")  # it would outlive the push
    return tmp_path / "remote.git"


@pytest.fixture
def machines(tmp_path, monkeypatch, remote):
    """Two homes that have both synced a small tree."""
    stores = []
    for name in ("laptop", "home"):
        monkeypatch.setenv("BURR_HOME", str(tmp_path.resolve() / name))
        stores.append(burr_md.open_store(home=True))
        if name == "laptop":
            grow(stores[0], [{"A": ["A1"]}, "B"])
            edit(stores[0], "B", body="one\ntwo")
        sync(stores[-1], str(remote))
    return stores


def settle(*stores):
    return [sync(store) for store in (*stores, stores[0])]


def pushed(remote):
    return git(remote, "ls-tree", "-r", "--name-only", "HEAD").splitlines()


def hook(remote, name, script):
    write(remote / "hooks" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_changes_on_two_machines_end_up_on_both_and_a_sync_can_be_undone(machines, remote):
    first, second = machines
    move(first, "A", to="B")
    remove(first, "A1")
    add(second, "New", parent="A")
    settle(first, second)
    assert shape(first) == shape(second) == [{"B": [{"A": ["New"]}]}]
    assert files(first) == files(second)
    head = git(remote, "rev-parse", "HEAD")
    assert (sync(second).received, git(remote, "rev-parse", "HEAD")) == ((), head)
    burr_md.undo(second)
    assert shape(second) == [{"A": ["A1", "New"]}, "B"]


def test_counts_add_up_and_only_notes_and_counts_leave_the_machine(machines, remote, repo):
    saved = burr_md.resolve(
        machines[0], "KeyError: 'uid'", cause="c", fix="Set uid.", verification="3 passed"
    )
    settle(*machines)
    for store in machines:
        give_feedback(store, saved.id, worked=True)
        set_setting(store, "indexDepth", 3)
        write(store.root / "runs/a.run.jsonl", "{}")
        note_use(store, saved.id, "shown", day_here(store, "search", "2026-03-01"))
    give_feedback(machines[1], saved.id, worked=False)
    settle(*machines)
    assert [evidence_of(store, saved.id)[1:4] for store in machines] == [(2, 2, 1)] * 2
    assert {path.partition("/")[0] for path in pushed(remote)} == {"cards", "memory", "metrics"}
    assert [path for path in pushed(remote) if path.startswith("metrics")] == [
        f"metrics/evidence/{saved.id}.jsonl"
    ]


def test_it_says_what_a_first_push_sends_and_a_dry_run_sends_nothing(remote, burr):
    burr("add", "--global", "Mine")
    assert 'Would send 1 change:\n  added "Mine"' in burr("sync", str(remote), "--dry-run")
    assert (git(remote, "for-each-ref"), "no remote yet" in burr.refuses("sync")) == ("", True)
    assert "sends 1 card." in burr.run("sync", "remote.git").stderr
    burr("add", "--global", "Another")
    assert (burr.run("sync", cwd=remote).stderr, len(pushed(remote))) == ("", 2)


def test_with_no_remote_it_says_so_and_changes_nothing(burr, home):
    assert "no remote yet" in burr.refuses("sync")
    assert list(home.iterdir()) == []


def test_a_secret_is_never_pushed_and_the_rest_is(machines, remote):
    first, second = machines
    edit(first, "B", append=SECRET, redact=False)
    add(first, SECRET, redact=False)
    add(first, "Child", parent=add(first, "Keys", body=SECRET, redact=False).id)
    move(first, "B", to="A")
    write(first.root / "cards/prod.env", SECRET)
    add(first, "Harmless", parent="B")
    assert len(sync(first).withheld) == 4
    edit(second, "B", title="B2")
    settle(second, first)
    assert shape(second) == [{"A": ["A1", {"B2": ["Harmless"]}]}, {"Keys": ["Child"]}]
    edit(first, "B2", replace=SECRET, with_text="Taken out")
    settle(first, second)
    assert read(second, "B2").body == "one\ntwo\nTaken out"
    move(first, "Child", to=SECRET)
    with pytest.raises(BurrError, match="seems to hold a secret"):
        sync(first)
    assert "zq7fake" not in git(remote, "log", "--all", "--patch").lower()


def test_a_disagreement_keeps_both_versions_everywhere(machines, burr):
    for store, word in zip(machines, ("first", "second"), strict=True):
        edit(store, "B", replace="two", with_text=word)
        write(store.root / "cards/shot.png", b"\0" + word.encode())
    sync(machines[0])
    done = burr.run("sync")
    assert (done.returncode, "has two versions of one passage" in done.stdout) == (1, True)
    assert [each.kind for each in settle(*machines)[0].disagreements] == ["markers"]
    assert files(machines[0]) == files(machines[1])
    assert {"first", "second"} < set(read(machines[0], "B").body.split())
    assert {b"\0first", b"\0second"} < set(files(machines[0]).values())


def test_offline_or_refused_it_says_so_and_the_next_run_finishes(machines, remote, burr):
    add(machines[1], "New")
    away = remote.rename(remote.with_name("away"))
    assert "could not be reached" in burr.refuses("sync")
    away.rename(remote)
    hook(remote, "pre-receive", "echo over quota; exit 1")
    assert "over quota" in burr.refuses("sync")
    (remote / "hooks/pre-receive").unlink()
    settle(*machines[::-1])
    assert "New" in shape(machines[0])


def test_a_push_that_another_machine_beats_is_made_again(machines, remote, notices):
    first, second = machines
    before = git(remote, "rev-parse", "HEAD").strip()
    add(first, "First")
    sync(first)
    ahead = git(remote, "rev-parse", "HEAD").strip()
    git(remote, "update-ref", "HEAD", before)
    hook(remote, "pre-receive", f'rm "$0"; unset GIT_QUARANTINE_PATH; git update-ref HEAD {ahead}')
    add(second, "Second")
    sync(second)
    assert "Another machine pushed first" in notices[-1]
    sync(first)
    assert shape(first) == shape(second) == [{"A": ["A1"]}, "B", "First", "Second"]


def test_a_push_that_landed_as_burr_was_killed_is_not_made_twice(machines, remote, tmp_path):
    first, second = machines
    add(second, "Brief")
    hook(remote, "post-receive", f'rm "$0"; kill -9 $(cat {tmp_path}/pid)')
    command = f"echo $$ > {tmp_path}/pid; exec {sys.executable} -m burr_md sync"
    assert subprocess.run(["sh", "-c", command], capture_output=True).returncode == -9
    sync(first)
    remove(first, "Brief")
    settle(first, second)
    assert shape(first) == shape(second) == [{"A": ["A1"]}, "B"]


@pytest.mark.parametrize("lost", ["the remote's commits", "the clone", "the clone's objects"])
def test_what_the_remote_or_the_cache_has_lost_is_not_removed_here(machines, remote, lost):
    store = machines[0]
    (clone,) = store.cache().glob("remote-*")
    if lost == "the remote's commits":
        git(remote, "update-ref", "-d", "refs/heads/trunk")
    else:
        shutil.rmtree(clone if lost == "the clone" else clone / "objects/pack", ignore_errors=True)
        for path in clone.glob("objects/??"):
            shutil.rmtree(path)
    add(store, "New")
    settle(*machines)
    assert shape(store) == shape(machines[1]) == [{"A": ["A1"]}, "B", "New"]


def test_what_arrives_can_run_nothing_and_is_written_nowhere_else(machines, remote, tmp_path):
    git(tmp_path, "clone", str(remote), "other")
    other, store = tmp_path / "other", machines[1]
    for name in (".state/lock", "runs/a.jsonl", "cards/.gitattributes", "metrics/evidence/x.sh", "README.md"):
        write(other / name, "theirs")
    write(other / "config.json", '{"autoCommit": true}')
    write(other / "cards/run.sh", "#!/bin/sh").chmod(0o755)
    write(other / "cards/huge.md", "x" * 6_000_000)
    (other / "cards/link.md").symlink_to("../README.md")
    (other / "cards/out").symlink_to(tmp_path)
    commit(other)
    git(other, "push")
    before, there = files(store), pushed(remote)
    add(store, "Mine")
    sync(store)
    assert {Path(name).name[:4] for name in files(store).keys() - before.keys()} == {"mine", "run."}
    assert not os.access(store.root / "cards/run.sh", os.X_OK)
    assert not any(path.is_symlink() for path in store.root.rglob("*"))
    assert set(there) < set(pushed(remote))


@pytest.mark.parametrize("file", ["src/app.py", "app.py", "archive/2019.md", ".burr/cards/a-3f9a1c07.md"])
def test_a_repository_that_holds_something_else_is_refused(machines, repo, file):
    write(repo / file, "")
    commit(repo)
    with pytest.raises(BurrError, match="something other than a burr store"):
        sync(machines[0], str(repo))
    assert sync(machines[0]).remote.endswith("remote.git")
