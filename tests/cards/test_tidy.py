import burr_md
from burr_md.cards.tidy import tidy
from tests.support import files, grow, shape, write


def test_tidy_renames_files_and_folders_to_match_titles(store, cards):
    grow(store, [{"Bugs": ["Child"]}])
    card = burr_md.edit(store, "Bugs", title="Defects")
    tidy(store)
    assert burr_md.read(store, "Child").path.parent == cards / f"defects-{card.id}"
    assert burr_md.read(store, "Defects").path == cards / f"defects-{card.id}.md"
    assert tidy(store) == []


def test_hand_made_files_keep_their_ids_titles_and_order(store, cards):
    write(cards / "guide/01.md", "# Zebra\n")
    write(cards / "guide/02.md", "# Apple\n")
    write(cards / "My Notes.MD", "text\n")
    before = [(m.id, m.breadcrumb) for m in burr_md.find(store, "e")]
    tidy(store)
    assert [(m.id, m.breadcrumb) for m in burr_md.find(store, "e")] == before
    assert shape(store) == [{"guide": ["Zebra", "Apple"]}, "My Notes"]
    assert all(burr_md.read(store, card_id).path.name.endswith(f"-{card_id}.md") for card_id, _ in before)


def test_a_dry_run_says_what_it_would_do_and_one_undo_reverses_the_real_one(store, cards, notices):
    write(cards / "a.md", "[b](b.md)\n")
    write(cards / "b.md", "")
    before = files(store)
    planned = tidy(store, dry_run=True)
    assert files(store) == before
    assert notices == ["That would rewrite 1 link."]
    assert tidy(store) == planned
    burr_md.undo(store)
    assert files(store) == before
