import shutil

import pytest

import burr_md
from burr_md.changes.restore import restore
from tests.support import files, grow, shape, titles, write


def path_of(store, title):
    return burr_md.read(store, title).path


@pytest.mark.parametrize("name", ["renamed.md", "BUGS.MD", "other/moved.md", "cafe\u0301.md"])
def test_a_file_renamed_or_moved_by_hand_is_the_same_card_with_the_same_children(store, cards, name):
    grow(store, [{"Bugs": ["Child"]}])
    before = burr_md.read(store, "Bugs")
    (cards / name).parent.mkdir(exist_ok=True)
    before.path.rename(cards / name)
    after = burr_md.read(store, before.id)
    assert (after.path, titles(after.children)) == (cards / name, ["Child"])
    assert [hit.path for hit in burr_md.search(store, "bugs")] == [cards / name]


@pytest.mark.parametrize("folder", ["caf\u00e9", "cafe\u0301", "CAF\u00c9"])
def test_a_folder_belongs_to_the_file_of_its_name_however_that_is_spelt(store, cards, folder):
    write(cards / "caf\u00e9.md", "")
    write(cards / folder / "child.md", "")
    assert [len(card.children) for card in burr_md.read(store, depth=0).children] == [1]


def test_a_bare_folder_is_a_card_that_gets_its_file_when_changed(store, cards):
    write(cards / "meeting-20260301/a.md", "")
    write(cards / "images/only.png", "")
    (folder,) = burr_md.read(store).children
    assert (folder.title, folder.path, folder.created) == ("meeting-20260301", None, None)
    edited = burr_md.edit(store, folder.id, title="Meeting")
    assert (edited.id, edited.path, titles(edited.children)) == (
        folder.id,
        cards / "meeting-20260301.md",
        ["a"],
    )


def test_the_children_of_a_deleted_file_stay_visible(store):
    grow(store, [{"Bugs": ["Child"]}])
    path_of(store, "Bugs").unlink()
    assert shape(store) == [{"bugs (removed)": ["Child"]}]


def test_a_loop_is_cut_at_its_smallest_id(store, cards):
    write(cards / "b-bbbbbbbb/a-aaaaaaaa.md", "")
    write(cards / "a-aaaaaaaa/b-bbbbbbbb.md", "")
    assert shape(store) == [{"a": ["b"]}]


@pytest.fixture
def copied(store, cards):
    card = burr_md.add(store, "Original", body="first")
    write(cards / "copy.md", card.path.read_text().replace("Original", "Copy").replace("first", "second"))
    return card


def test_a_copied_file_is_visible_and_can_be_changed_apart_from_its_original(store, copied):
    assert burr_md.read(store, copied.id).title == "Original"
    burr_md.edit(store, "Copy", body="third")
    assert [burr_md.read(store, title).body for title in ("Original", "Copy")] == ["first", "third"]


@pytest.mark.parametrize("bring_back", [burr_md.undo, lambda store: restore(store, "Original")])
def test_a_copy_that_took_over_an_id_is_not_mistaken_for_the_removed_original(
    store, cards, copied, bring_back
):
    write(cards / "later.md", "")
    before = files(store)
    (cards / "later.md").unlink()
    burr_md.remove(store, "Original")
    write(cards / "later.md", "")
    bring_back(store)
    assert files(store) == before


def test_a_copied_folder_keeps_its_own_children(store, cards):
    grow(store, [{"Bugs": ["Child"]}])
    path = path_of(store, "Bugs")
    shutil.copy(path, cards / f"{path.stem} copy.md")
    shutil.copytree(path.with_suffix(""), cards / f"{path.stem} copy")
    assert shape(store) == [{"Bugs": ["Child"]}] * 2
