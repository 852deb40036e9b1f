import pytest

import burr_md
from burr_md import BurrError
from tests.support import FIXTURES, titles


@pytest.fixture(autouse=True)
def sample(store):
    burr_md.import_cards(store, FIXTURES / "burrow/cards.json")


@pytest.mark.parametrize(
    ("reference", "card_id"),
    [
        ("3f9a1c07", "3f9a1c07"),
        ("3F9A", "3f9a1c07"),
        ("[3f9a1c07]", "3f9a1c07"),
        ("BUGS", "3f9a1c07"),
        ("bugs/1.10", "1234e567"),
        ("Bugs › 1.10", "1234e567"),
        ('decisions/a/b testing: "why" #1', "e0a1b2c3"),
        ("launch list/press note", "0badc0de"),
        ("/Version one/Launch list", "c9d2e7f4"),
    ],
)
def test_a_card_is_named_by_id_prefix_title_or_title_path(store, reference, card_id):
    assert burr_md.read(store, reference).id == card_id


@pytest.mark.parametrize("reference", ["3f9", "Bug", "Decisions/1.10", "/Launch list", ""])
def test_a_partial_or_wrong_name_is_unknown(store, reference):
    with pytest.raises(BurrError, match="No card"):
        burr_md.read(store, reference)


@pytest.mark.parametrize("reference", ["flaky test", "b2e4"])
def test_an_ambiguous_name_lists_the_candidates(store, reference):
    with pytest.raises(BurrError, match=r"\[b2e4d610\] Bugs › Flaky test, \[b2e4d611\]"):
        burr_md.read(store, reference)


def test_depth_one_is_the_direct_children(store):
    top = burr_md.read(store).children
    assert titles(top) == ["Bugs", "Decisions", "Remember"]
    assert top[0].children == ()
    assert len(burr_md.read(store, depth=2).children[0].children) == 4


def test_archived_only_finds_archived_cards_below_active_ones(store):
    burr_md.archive(store, "no")
    assert titles(burr_md.read(store, archived_only=True).children) == ["no", "Version one"]
    assert len(burr_md.read(store, include_archived=True).children) == 4


def test_an_archived_card_shows_its_children_as_archived(store):
    assert [(c.title, c.archived) for c in burr_md.read(store, "Version one").children] == [
        ("Launch list", True)
    ]


def test_find_looks_at_active_titles_in_tree_order(store):
    assert [m.breadcrumb for m in burr_md.find(store, "TEST")] == [
        "Bugs › Flaky test",
        "Bugs › Flaky test",
        'Decisions › a/b testing: "why" #1',
    ]
    assert burr_md.find(store, "Press") == []
