import shutil

import pytest

import burr_md
from burr_md import BurrError
from burr_md.changes.log import diff, log
from burr_md.changes.restore import restore, restore_all
from tests.support import commit, files, git, grow, shape


def test_the_log_tells_commands_and_outside_edits_in_words(store):
    grow(store, ["Flaky test", "Sprint"])
    card = burr_md.move(store, "Flaky test", to="Sprint").cards[0]
    card.path.write_text(card.path.read_text() + "More.\n")
    assert [(e.summary, e.outside, e.branch, e.ids) for e in log(store, limit=2)] == [
        ('edit "Flaky test"', True, "main", (card.id,)),
        ('move "Flaky test" to "Sprint"', False, "main", (card.id,)),
    ]
    assert diff(store)[1].endswith("+More.\n")


def test_a_reading_command_records_an_outside_edit_before_the_next_one_hides_it(store):
    card = burr_md.add(store, "Card")
    original = card.path.read_text()
    card.path.write_text(original + "A passing thought.\n")
    burr_md.find(store, "card")
    card.path.write_text(original)
    assert "-A passing thought." in diff(store)[1]


def test_the_log_of_one_card_outlives_it(store):
    grow(store, ["Card", "Other"])
    card = burr_md.remove(store, "Card").cards[0]
    assert [entry.summary for entry in log(store, card.id)] == ['remove "Card"', 'add "Card"']


def test_history_is_no_part_of_the_users_repository(store, repo):
    burr_md.add(store, "Card")
    assert git(repo, "log", "--all") + git(repo, "for-each-ref") + git(repo, "ls-files") == ""
    assert git(repo, "count-objects").startswith("0 objects")


@pytest.mark.parametrize("by", ["id", "prefix", "title"])
def test_restore_brings_back_a_removed_subtree_long_after(store, by):
    grow(store, ["A", {"Gone": [{"Child": ["Leaf"]}]}])
    card = burr_md.remove(store, "Gone").cards[0]
    grow(store, ["B", "C"])
    restore(store, {"id": card.id, "prefix": card.id[:6], "title": "gone"}[by])
    assert shape(store) == ["A", {"Gone": [{"Child": ["Leaf"]}]}, "B", "C"]


def test_a_child_restored_alone_stands_in_for_its_removed_parent(store, notices):
    grow(store, [{"Parent": ["Child", "Other"]}])
    burr_md.remove(store, "Parent")
    restore(store, "Child")
    assert shape(store) == [{"parent (removed)": ["Child"]}]
    restore(store, notices[-1].split()[-1])
    assert shape(store) == [{"Parent": ["Child", "Other"]}]


def test_restore_gives_an_earlier_text_in_todays_place(store):
    grow(store, ["First"])
    card = burr_md.add(store, "Draft", body="Early")
    rev = log(store)[0].short_rev
    burr_md.edit(store, card.id, title="Final", body="Late")
    burr_md.move(store, card.id, at=0)
    with pytest.raises(BurrError, match="--rev"):
        restore(store, card.id)
    restore(store, card.id, rev)
    assert (shape(store), burr_md.read(store, card.id).body) == (["Draft", "First"], "Early")


@pytest.mark.parametrize("loss", ["git clean", "rm -rf"])
def test_uncommitted_cards_survive_the_loss_of_the_store(store, repo, notices, loss):
    burr_md.add(store, "Committed")
    commit(repo)
    grow(store, [{"Never": ["committed"]}])
    before = files(store)
    if loss == "git clean":
        git(repo, "clean", "-fdx")
    else:
        shutil.rmtree(store.root)
    again = burr_md.init_store(repo)
    assert "burr restore --all --rev" in notices[-1]
    restore_all(again, notices[-1].split()[-1])
    assert files(again) == before
