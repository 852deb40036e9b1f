import shutil

import pytest

import burr_md
from benchmarks.damage import DAMAGE
from burr_md.changes.log import log
from tests.support import during_the_renames, files, git, shape


@pytest.fixture
def history(store):
    burr_md.add(store, "Card", body="The only copy")
    return store.state / "history"


def loose(history, name):
    digits = git(history, "rev-parse", name).strip()
    return f"objects/{digits[:2]}/{digits[2:]}"


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("part", ["blob", "main:cards", "main~1", "main~1:cards", "HEAD", "refs/heads/main"])
def test_a_card_that_is_removed_from_a_damaged_history_can_be_brought_back(
    store, history, notices, part, damage
):
    part = f"main:cards/{burr_md.read(store, 'Card').path.name}" if part == "blob" else part
    path, before = history / (loose(history, part) if part.startswith("main") else part), files(store)
    path.chmod(0o644)
    damage(path)
    burr_md.remove(store, "Card")
    burr_md.undo(store)
    assert files(store) == before
    if part.endswith(".md") or part in (
        "main:cards",
        "main~1",
        "refs/heads/main",
    ):  # the others may do no harm
        assert "has been set aside" in notices[0]


@pytest.mark.parametrize("command", ["read", "log", "diff", "add New", "search copy", "doctor --fix"])
def test_a_ref_of_nul_bytes_is_set_aside_by_any_command(history, burr, command):
    (history / "refs/heads/main").write_bytes(bytes(41))
    done = burr.run(*command.split())
    assert (done.returncode, "has been set aside" in done.stderr) == (0, True)


@pytest.mark.parametrize("part", ["", "objects", "refs", ".."])
@pytest.mark.parametrize("command", [burr_md.remove, burr_md.archive])
def test_history_that_vanishes_during_a_change_is_begun_again_just_before_it(
    store, history, notices, part, command
):
    before = files(store)
    with during_the_renames(lambda: shutil.rmtree((history / part).resolve())):
        command(store, "Card")
    assert ([entry.kind for entry in log(store)], len(notices)) == (["command", "start"], 1)
    burr_md.undo(store)
    assert files(store) == before


def test_a_file_in_the_place_of_history_is_set_aside(store, history):
    shutil.rmtree(history)
    history.write_text("?")
    burr_md.remove(store, "Card")
    burr_md.undo(store)
    assert shape(store) == ["Card"]


@pytest.mark.parametrize(
    "harm", [lambda path: path.write_text('["x", 1, 5]'), lambda path: (path.unlink(), path.mkdir())]
)
def test_a_damaged_record_of_progress_is_only_made_again(store, history, cards, harm):
    harm(history / "burr-level")
    (cards / "new.md").write_text("")
    burr_md.remove(store, "Card")
    assert [entry.kind for entry in log(store)] == ["command", "outside", "command", "start"]
