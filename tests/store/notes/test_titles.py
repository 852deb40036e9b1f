import pytest

import burr_md
from tests.support import shape, titles, write


def test_a_note_that_opens_with_prose_is_titled_and_found_by_its_name(store, cards):
    write(cards / "Deploy runbook.md", "Read this first.\n\n## Steps\n\nBuild.\n")
    assert shape(store) == titles(burr_md.search(store, "deploy runbook")) == ["Deploy runbook"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("<!--\n# Old\n-->\n# Kept\n", "Kept"),
        ("%%\n# Old\n\nDraft\n%%\n\n# Kept\n", "Kept"),
        (
            "# Use `git rebase` *carefully* &amp; [often](x.md) \\#1 ##\n",
            "Use git rebase carefully & often #1",
        ),
        ("[![CI](ci.svg)](ci) ![[logo.png]]\n\n# ![icon](i.png) Project\n", "Project"),
        ('<p align="center"><img src="logo.png"></p>\n\nTwo\nlines\n===\n', "Two lines"),
        ("---\nowner: me\n---\n\n# Größe\n", "Größe"),
        ("---\ntitle: Stated\n---\n# Heading\n", "Stated"),
        ("## Second level\n", "name"),
        ("Prose.\n\n# Later\n", "name"),
        ("<p>Words</p>\n\n# Later\n", "name"),
        ("> # Quoted\n", "name"),
        ("    # code\n", "name"),
        ("#hashtag\n", "name"),
        ("#\n", "name"),
    ],
)
def test_only_a_level_1_heading_that_opens_the_note_is_its_title(store, cards, text, title):
    write(cards / "name.md", text)
    assert shape(store) == [title]


def test_a_heading_that_used_to_be_the_title_names_the_card_where_nothing_else_does(store, cards):
    write(cards / "guide.md", "Prose.\n\n## The `make` steps\n")
    child = write(cards / "guide/child.md", "## Details\n")
    assert (
        burr_md.read(store, "the make steps").title
        == burr_md.read(store, "The `make` steps").title
        == "guide"
    )
    assert burr_md.read(store, "the make steps/details").path == child
    assert burr_md.add(store, "Details").id == burr_md.read(store, "Details").id


def test_siblings_with_no_order_are_sorted_as_numbers_read(store, cards):
    for name in ("10-x", "2-x", "1-x", "B", "a10", "a9"):
        write(cards / f"{name}.md", "")
    assert shape(store) == ["1-x", "2-x", "10-x", "a9", "a10", "B"]


def test_the_id_that_notion_puts_in_a_name_is_no_part_of_the_title(store, cards):
    write(cards / f"Tasks {'1a2b' * 8}/Ship it {'3c4d' * 8}.md", "Text.\n")
    assert shape(store) == [{"Tasks": ["Ship it"]}]


def test_a_retitle_changes_the_heading_that_was_the_title(store, cards):
    write(cards / "plan.md", "<!-- draft -->\n# Old plan\n\nText.\n")
    card = burr_md.edit(store, "Old plan", title="New *plan*")
    assert (card.title, card.body) == ("New *plan*", "<!-- draft -->\n# New \\*plan\\*\n\nText.")


def test_a_name_that_ends_with_another_of_the_cards_names_still_names_it(store, cards):
    notes = write(cards / "notes.md", "Prose.\n\n# Release notes\n")
    write(cards / "plan.md", "# Big plan\n")
    one = write(cards / "plan/one.md", "# First\n")
    assert [burr_md.read(store, name).path for name in ("Release notes", "Big plan/one")] == [notes, one]
