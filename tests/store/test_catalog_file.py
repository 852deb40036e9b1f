"""The catalog is saved whole now and then, and in between only what has changed."""

import pytest

import burr_md
from burr_md.store import catalog
from tests.support import settle, titles, write


@pytest.fixture
def many(store, cards):
    for number in range(200):
        write(cards / f"{number % 20}/{number}.md", f"# Note {number}\n")
    settle(store)
    (store.cache() / "catalog").unlink()
    settle(burr_md.open_store())
    return store.cache()


def found(text):
    return titles(burr_md.find(burr_md.open_store(), text))


def test_a_small_change_leaves_the_whole_one_alone_and_is_not_read_again(many, cards, monkeypatch):
    whole = (many / "catalog").read_bytes()
    write(cards / "3/3.md", "# Zeppelin\n")
    (cards / "4/4.md").unlink()
    settle(burr_md.open_store())
    assert (many / "catalog").read_bytes() == whole
    monkeypatch.delattr(catalog, "blob_id")
    assert (found("zep"), "Note 4" in found("note 4")) == (["Zeppelin"], False)


def test_a_large_change_is_saved_whole(many, cards):
    for number in range(20):
        write(cards / f"{number}/{number}.md", "# Zeppelin\n")
    assert len(found("zep")) == 20
    assert not (many / "catalog-recent").exists()


@pytest.mark.parametrize("harm", ["cut short", "left from an older whole"])
def test_recent_changes_that_cannot_be_trusted_are_found_again(many, cards, harm):
    write(cards / "3/3.md", "# Zeppelin\n")
    settle(burr_md.open_store())
    recent = (many / "catalog-recent").read_bytes()
    if harm == "cut short":
        recent = recent[:-9]
    else:
        for number in range(20, 40):
            write(cards / f"{number % 20}/{number}.md", "# Balloon\n")
        settle(burr_md.open_store())
    write(many / "catalog-recent", recent)
    assert (found("zep"), len(found("balloon"))) == (["Zeppelin"], 0 if harm == "cut short" else 20)
