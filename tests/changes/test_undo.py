import shutil

import pytest

import burr_md
from burr_md import BurrError
from burr_md.changes.log import log
from burr_md.setup.config import set_setting
from burr_md.store.layout.config import load_settings
from tests.support import commit, files, git, grow, shape, titles, write


def newest(store):
    return log(store, limit=1)[0].short_rev


def by_hand(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_removal_is_undone_with_its_children_and_place_and_a_later_hand_edit_stays(store, notices):
    grow(store, ["First", {"缓存": ["Child"]}, "Last"])
    burr_md.remove(store, "缓存")
    by_hand(burr_md.read(store, "Last").path, "Last", "Edited")
    assert burr_md.undo(store).summary == 'remove "缓存"'
    assert shape(store) == ["First", {"缓存": ["Child"]}, "Edited"]
    assert "burr undo --edit" in notices[-1]


def test_an_outside_edit_is_undone_on_request(store):
    card = burr_md.add(store, "Card", body="Good")
    card.path.write_text("oops")
    burr_md.undo(store, edit=True)
    assert burr_md.read(store, card.id).body == "Good"
    burr_md.redo(store)
    assert card.path.read_text() == "oops"


def test_undo_finds_a_card_that_has_moved_and_reverses_one_key_only(store):
    grow(store, ["Old", "Parent"])
    burr_md.edit(store, "Old", title="New")
    retitle = newest(store)
    burr_md.move(store, "New", to="Parent")
    burr_md.edit(store, "New", pin=True)
    burr_md.undo(store, retitle)
    assert shape(store) == [{"Parent": ["Old"]}]
    assert burr_md.read(store, "Old").pinned


def test_a_body_is_reversed_by_merging(store):
    card = burr_md.add(store, "Card", body="one\ntwo\nthree\nfour")
    burr_md.edit(store, card.id, body="ONE\ntwo\nthree\nfour")
    by_hand(card.path, "four", "FOUR")
    burr_md.undo(store)
    assert burr_md.read(store, card.id).body == "one\ntwo\nthree\nFOUR"


def test_a_removed_card_comes_back_below_its_parent_wherever_that_has_gone(store):
    grow(store, [{"Parent": ["Child", "Stays"]}, "Other"])
    write(burr_md.read(store, "Child").path.with_suffix("") / "shot.png", b"\x89PNG")
    burr_md.remove(store, "Child")
    removal = newest(store)
    burr_md.move(store, "Parent", to="Other")
    burr_md.undo(store, removal)
    assert shape(store) == [{"Other": [{"Parent": ["Child", "Stays"]}]}]
    assert (burr_md.read(store, "Child").path.with_suffix("") / "shot.png").read_bytes() == b"\x89PNG"


def test_undoing_a_move_takes_newer_children_along(store):
    grow(store, [{"Card": ["Old"]}, "Other"])
    burr_md.move(store, "Card", to="Other")
    moving = newest(store)
    burr_md.add(store, "New", parent="Card")
    burr_md.undo(store, moving)
    assert shape(store) == [{"Card": ["Old", "New"]}, "Other"]


@pytest.mark.parametrize(
    ("first", "later", "reason"),
    [
        (lambda s: burr_md.add(s, "X"), lambda s: burr_md.add(s, "Y", parent="X"), '"X".*gained children'),
        (lambda s: burr_md.add(s, "X"), lambda s: burr_md.edit(s, "X", body="work"), '"X".*changed since'),
        (
            lambda s: burr_md.edit(s, "A", title="X"),
            lambda s: burr_md.edit(s, "X", title="Y"),
            "title changed",
        ),
        (lambda s: burr_md.edit(s, "A", body="1"), lambda s: burr_md.edit(s, "A", body="2"), "same lines"),
        (lambda s: burr_md.edit(s, "A", body="1"), lambda s: burr_md.remove(s, "A"), "removed since"),
        (lambda s: burr_md.move(s, "C", to="A"), lambda s: burr_md.move(s, "C", to="root"), '"C"'),
        (lambda s: burr_md.remove(s, "C"), lambda s: burr_md.remove(s, "B"), 'under "B"'),
        (lambda s: burr_md.move(s, "C", to="root"), lambda s: burr_md.move(s, "B", to="C"), "own subtree"),
    ],
)
def test_undo_refuses_to_overwrite_a_later_change(store, first, later, reason):
    grow(store, ["A", {"B": ["C"]}])
    first(store)
    rev = newest(store)
    later(store)
    before = files(store)
    with pytest.raises(BurrError, match=reason):
        burr_md.undo(store, rev)
    assert files(store) == before


def test_a_command_that_was_already_reversed_by_hand_does_not_block_older_ones(store):
    grow(store, ["A", "B"])
    burr_md.read(store, "B").path.unlink()
    assert burr_md.undo(store).ids == ()
    burr_md.undo(store)
    assert shape(store) == []


def test_a_change_cannot_be_undone_twice_and_init_not_at_all(store):
    start = newest(store)
    burr_md.add(store, "A")
    rev = newest(store)
    burr_md.undo(store)
    for target, message in ((rev, "undone already"), (start, "cannot be undone"), ("--all", "no change")):
        with pytest.raises(BurrError, match=message):
            burr_md.undo(store, target)


def test_a_setting_is_undone_like_anything_else(store):
    set_setting(store, "indexDepth", 3)
    write(store.root / "cards/hand.md", "")
    burr_md.undo(store)
    assert load_settings(store).number("indexDepth") == 0


def test_after_a_switch_search_and_undo_keep_to_this_branch(store, repo):
    burr_md.add(store, "Main apple")
    commit(repo)
    git(repo, "switch", "-c", "feature")
    burr_md.add(store, "Feature apple")
    burr_md.remove(store, "Main apple")
    commit(repo)
    git(repo, "switch", "main")
    assert titles(burr_md.search(store, "apple")) == ["Main apple"]
    with pytest.raises(BurrError, match="no outside edit"):
        burr_md.undo(store, edit=True)
    assert burr_md.undo(store).summary == 'add "Main apple"'
    with pytest.raises(BurrError, match="on this branch"):
        burr_md.undo(store)
    assert shape(store) == []


def test_a_hand_edit_on_a_new_branch_is_not_taken_for_the_switch(store, repo):
    card = burr_md.add(store, "Card")
    commit(repo)
    git(repo, "switch", "-c", "feature")
    by_hand(card.path, "Card", "Typo")
    burr_md.undo(store, edit=True)
    assert shape(store) == ["Card"]


def test_a_newer_command_on_the_home_store_is_mentioned(store, notices):
    burr_md.add(store, "Here")
    burr_md.add(store.home, "At home")
    burr_md.undo(store)
    assert notices[-1].endswith('(add "At home"). To reverse it: burr undo --global')
    assert shape(store.home) == ["At home"]


def test_a_folder_deleted_by_hand_comes_back(store):
    grow(store, [{"Parent": [{"Child": ["Leaf"]}]}])
    before = files(store)
    shutil.rmtree(burr_md.read(store, "Parent").path.with_suffix(""))
    burr_md.undo(store, edit=True)
    assert files(store) == before
