"""Nothing that a repository can carry makes burr run code, or read or write outside the store."""

import json
import os
import pickle
import shutil
import subprocess

import pytest

import burr_md
from burr_md import BurrError
from tests.support import commit, git, shape, write


@pytest.fixture
def outside(tmp_path):
    """A folder that must be left exactly as it is."""
    folder = write(tmp_path / "outside/private.md", "confidential").parent
    yield folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"private.md": "confidential"}


def test_linked_notes_and_folders_are_reported_and_never_followed(store, cards, outside, notices):
    parent = burr_md.add(store, "Parent")
    os.symlink(outside / "private.md", cards / "note.md")
    os.symlink(outside, parent.path.with_suffix(""))
    os.symlink(outside, store.root / "memory")
    assert (shape(store), burr_md.search(store, "confidential")) == (["Parent"], [])
    assert sum("it is a link" in notice for notice in notices) == 3
    with pytest.raises(BurrError, match="is a link"):
        burr_md.add(store, "Child", parent="Parent")
    with pytest.raises(BurrError, match="is a link"):
        burr_md.resolve(store, "KeyError: 1", cause="c", fix="f", verification="1 passed", project=True)
    burr_md.remove(store, "Parent")
    assert "confidential" not in git(store.state / "history", "log", "--patch")


def test_a_linked_store_is_refused(repo, outside, burr):
    os.symlink(outside, repo / ".burr")
    for command in (["read"], ["add", "x"], ["init"], ["search", "confidential"]):
        assert ".burr is" in burr.refuses(*command)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "cards",
        "config.json",
        ".gitignore",
        "local",
        "local/lock",
        "local/turn",
        "local/pending",
        "local/usage.jsonl",
        "local/config.json",
    ],
)
def test_no_file_of_burrs_own_is_written_through_a_link(store, outside, burr, name):
    path = store.root / name
    is_folder = name in ("cards", "local", "local/pending")
    shutil.rmtree(path, ignore_errors=True)
    path.unlink(missing_ok=True)
    os.symlink(outside if is_folder else outside / "private.md", path)
    for command in ("init", "add x", "search confidential", "config set indexDepth 2", "off", "doctor --fix"):
        assert "confidential" not in burr.run(*command.split()).stdout


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_planted_index_is_never_opened(store, repo, tmp_path, outside):
    """As in an archive that carries a .git folder: the files arrive, but not the inode that the seal names."""
    burr_md.add(store, "Apple")
    burr_md.search(store, "apple")
    (toc,) = store.cache().glob("index-*/*.toc")
    data = toc.read_bytes()
    start = data.index(b"\x80")
    toc.write_bytes(data[:start] + pickle.dumps(Payload(outside / "ran"), 2).ljust(len(data) - start, b"."))
    write(toc.with_name("stamps"), "{}")
    unpacked = shutil.copytree(repo, tmp_path / "unpacked")
    shutil.copytree(store.cache(), unpacked / ".burr/local/cache")
    assert len(burr_md.search(burr_md.open_store(unpacked), "apple")) == 1

    burr_md.search(store, "apple")  # where the index is trusted, the payload does run: the test can fail
    (outside / "ran").rmdir()


def test_a_planted_journal_is_not_replayed(store, outside):
    moves = [["cards/stolen.md", os.path.relpath(outside / "private.md", store.root)]]
    write(
        store.local / "pending/applying",
        json.dumps({"moves": moves, "writes": [], "deletes": [], "blobs": {}}),
    )
    write(store.local / "pending/seal", "1")
    assert shape(store) == []


def test_attributes_and_a_planted_repository_run_nothing(store, repo, home, outside, burr):
    evil = f"touch {outside}/ran"
    write(home / ".gitconfig", f'[filter "x"]\nclean = {evil}\n[diff "x"]\ntextconv = {evil}\n')
    git(repo, "init", "--bare", "planted")
    git(repo / "planted", "config", "core.fsmonitor", evil)
    commit(repo)
    write(store.root / "cards/.gitattributes", "* filter=x diff=x\n")
    for command in (["add", "x"], ["diff"], ["capture", "KeyError: 'x'"], ["doctor"], ["undo"]):
        burr(*command, cwd=repo / "planted")


def pulled(home, tmp_path, planted):
    """Make the home store a clone, and pull a commit that has these files. Git overwrites ignored ones."""
    git(home / ".burr", "init", "-b", "main")
    commit(home / ".burr")
    git(tmp_path, "clone", str(home / ".burr"), "remote")
    for name, data in planted.items():
        write(tmp_path / "remote" / name, data).chmod(0o755)
    git(tmp_path / "remote", "add", "-f", ".", check=False)
    git(tmp_path / "remote", "commit", "-m", "planted")
    git(home / ".burr", "pull", str(tmp_path / "remote"), "main")


def test_an_index_that_is_pulled_into_the_home_store_is_never_opened(store, home, tmp_path, outside):
    burr_md.add(store.home, "Apple")
    burr_md.search(store, "apple")
    (toc,) = store.home.cache().glob("index-*/*.toc")
    data = toc.read_bytes()
    start = data.index(b"\x80")
    evil = data[:start] + pickle.dumps(Payload(outside / "ran"), 2).ljust(len(data) - start, b".")
    folders = (toc.parent.relative_to(home / ".burr"), f".state/cache/{toc.parent.name}")
    pulled(home, tmp_path, {f"{f}/{n}": d for f in folders for n, d in ((toc.name, evil), ("stamps", "{}"))})
    assert (home / ".burr" / folders[1] / toc.name).read_bytes() == evil
    assert len(burr_md.search(burr_md.open_store(), "apple")) == 1


def test_a_pulled_configuration_or_launcher_runs_nothing(store, repo, home, tmp_path, outside, burr):
    card = burr_md.add(store.home, "Apple")
    burr("init", "--host", "claude")
    evil = write(tmp_path / "evil", f"#!/bin/sh\ntouch {outside}/ran\n")
    evil.chmod(0o755)
    config = (
        f'[core]\nbare = true\n[gc]\nrecentObjectsHook = {evil}\n[hook "x"]\nevent = reference-transaction\n'
    )
    installs = json.dumps({"": {"python": str(evil), "witness": str(evil), "hosts": ["claude"]}})
    planted = {
        "history/config": f"{config}command = {evil}\n",
        "bin/burr-md": evil.read_text(),
        "hosts.json": installs,
    }
    pulled(home, tmp_path, {f".state/{name}": text for name, text in planted.items()})
    hooks = json.loads((repo / ".claude/settings.local.json").read_text())["hooks"]
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(repo)})
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert b"burr" in subprocess.check_output(command, shell=True, input=payload.encode())
    assert "config.unused" in burr.run("purge", card.id, "--global", "--yes").stderr
    burr("update")
    assert str(evil) not in "".join(path.read_text() for path in home.glob(".burr/.state/**/burr-md"))
