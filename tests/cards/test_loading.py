import pytest

import burr_md
from burr_md.cards.loading import briefing, load
from burr_md.setup.config import set_setting
from tests.support import grow


def test_auto_is_full_until_the_data_passes_the_threshold(store):
    burr_md.add(store, "Small", body="text")
    assert load(store).full["cards"][0]["body"] == "text"
    burr_md.add(store, "Large", body="x" * 16_000)
    loaded = load(store)
    assert (loaded.mode, loaded.card_count, loaded.full) == ("index", 2, None)


def test_index_depth_limits_the_outline(store):
    grow(store, [{"A": ["B"]}])
    set_setting(store, "loadMode", "index")
    set_setting(store, "indexDepth", 1)
    assert [(card.child_count, card.children) for card in load(store).outline] == [(1, ())]
    assert "] B" not in briefing(store, 500)


@pytest.fixture
def garden(store):
    grow(
        store, [{f"Area {n}": [f"Task {n}.{m} with a fairly long title" for m in range(4)]} for n in range(3)]
    )
    burr_md.add(store, "Use pnpm", body="The lock file\nbelongs to it.", pin=True, parent="Area 2")
    burr_md.add(store.home, "Be brief", body="Everywhere.", pin=True)
    burr_md.archive(store, burr_md.add(store, "Retired rule", pin=True).id)
    return store


def test_a_briefing_never_exceeds_its_budget(garden):
    assert all(len(briefing(garden, budget)) < budget * 4 for budget in range(1, 320, 7))


def test_a_budget_too_small_for_any_card_is_cut_between_words_and_shows_it(garden):
    assert briefing(garden, 1) == "…"
    assert briefing(garden, 3) == "Left out:…"


def test_a_briefing_has_pinned_cards_whole_then_the_top_of_the_tree_then_what_was_left_out(garden):
    text = briefing(garden, 115)
    assert "The lock file\n  belongs to it." in text
    assert "Everywhere." in text
    assert "Retired" not in text
    assert text.index("Be brief") < text.index("Area 0") < text.index("Area 2") < text.index("Left out:")
    assert "Task 2.3" not in text
    assert "Left out" not in briefing(garden, 2000)


def test_with_load_mode_none_a_briefing_still_has_the_pinned_cards(garden):
    set_setting(garden, "loadMode", "none")
    text = briefing(garden, 2000)
    assert "Use pnpm" in text
    assert "Area 0" not in text
