"""What the first release, commit 4ae7906, promised and stored. Never regenerate its fixtures to make these pass."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import burr_md
from tests.contract.surface import surface
from tests.support import FIXTURES, ROOT, files, git, shape, titles, write

RELEASE = FIXTURES / "release-0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def stored(repo):
    shutil.copytree(RELEASE / "store", repo / ".burr")
    git(repo, "init", "--bare", "--initial-branch=main", history := repo / ".git/burr/main/history")
    stream = (RELEASE / "history.fast-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=history, input=stream, check=True)
    shutil.copy(RELEASE / "burr-level", history)
    return burr_md.open_store(repo)


@pytest.fixture
def released(tmp_path):
    """Runs that release's own code, taken from this repository's history."""
    archive = git(ROOT, "archive", "4ae7906", "burr_md", "templates", check=False, binary=True)
    if not archive:
        pytest.skip("this clone lacks the release's commit")
    (folder := tmp_path / "released").mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)

    def run(*args):
        environment = {**os.environ, "PYTHONPATH": str(folder)}
        return subprocess.check_output([sys.executable, *args], env=environment, text=True)

    assert run("-c", "import burr_md; print(burr_md.__file__)").startswith(str(folder))
    return lambda *args: run("-m", "burr_md", *args)


def test_every_command_flag_json_key_python_name_mcp_argument_and_route_is_still_there(repo):
    promised = json.loads((RELEASE / "surface.json").read_text())
    assert set(promised) - set(surface()) == set()


def test_its_store_opens_whole_and_each_card_answers_to_the_title_that_it_had(stored):
    before, cards = files(stored), [(card, "") for card in EXPECTED["cards"]]
    for expected, parent in cards:
        card = burr_md.read(stored, f"{parent}/{expected['title']}", include_archived=True)
        assert {
            key: getattr(card, key) for key in ("id", "created", "archived", "body")
        }.items() <= expected.items()
        assert [child.id for child in card.children] == [child["id"] for child in expected["children"]]
        cards += [(child, expected["title"]) for child in expected["children"]]
    hit = burr_md.search(stored, "make: *** No rule to make target")[0]
    assert (hit.cause, "make clean" in hit.fix, "passed" in hit.fix) == ("A stale <!-- build.", True, False)
    assert (len(cards), files(stored)) == (5, before)


def test_each_of_its_commands_can_be_undone_to_the_byte(stored):
    for blobs in reversed(EXPECTED["before each command"]):
        burr_md.undo(stored)
        assert {path: git(stored.root, "hash-object", path).strip() for path in files(stored)} == blobs


def test_that_release_can_still_write_to_a_store_that_this_one_has_used(store, cards, released, burr):
    write(cards / "page.md", '+++\ntitle = "Page"\n+++\n')
    burr_md.add(store, "New", body="apple")
    burr_md.edit(store, "New", append="pear")
    assert titles(burr_md.search(store, "pear")) == ["New"]
    released("undo")
    released("add", "Old", "--parent", "New", "--body", "pear")
    assert "Old" in released("search", "pear")
    assert (shape(store), titles(burr_md.search(store, "pear"))) == ([{"New": ["Old"]}, "Page"], ["Old"])
    burr_md.undo(store)
    assert (shape(store), json.loads(released("doctor", "--json"))["problems"]) == (["New", "Page"], [])


def test_it_does_not_write_to_a_store_that_is_used_in_place(vault, released):
    store = vault({"Plan.md": "Text.\n"})
    before = files(store)
    with pytest.raises(subprocess.CalledProcessError):
        released("add", "New")
    assert (files(store), shape(store)) == (before, ["Plan"])
