import random
import unicodedata
from urllib.parse import quote

import pytest

import burr_md
from benchmarks.links.trial import trial
from burr_md.cards.tidy import tidy
from burr_md.store.write import change
from tests.support import first_and_slow, texts, write


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[b](b)", "[b](new%20place/b)"),
        ("see[a](b.md)", "see[a](new%20place/b.md)"),
        ("[a]: <b.md> 'Title'", "[a]: <new place/b.md> 'Title'"),
        ('[![i](x.png)](./b.md#top "t")', '[![i](x.png)](./new%20place/b.md#top "t")'),
        ("[a](/docs/b.md)", "[a](/docs/new%20place/b.md)"),
        ('<a href="b.html">a</a>', '<a href="new place/b.html">a</a>'),
        ("---\nup: '[a](b.md)'\n---", "---\nup: '[a](new%20place/b.md)'\n---"),
        ("[[./b#Top|label]]", "[[./new place/b#Top|label]]"),
        ("[a](b.md#one\u00a0two)", "[a](new%20place/b.md#one\u00a0two)"),
        ("!!! note\n\n    [a](b.md)\n", "!!! note\n\n    [a](new%20place/b.md)\n"),
        (
            '???+ tip\n\n    === "Ü"\n\n        [a](b)',
            '???+ tip\n\n    === "Ü"\n\n        [a](new%20place/b)',
        ),
        ("!!! note\n\n    ```\n    [a](b.md)\n    ```\n\nCode:\n\n    [a](b.md)", None),
        ("![not [a link](b.md)](x.png)", None),
        ("[[b]] ![[b]] `[a](b.md)` <!-- [a](b.md) -->", None),
    ],
)
def test_a_move_rewrites_exactly_the_links_that_it_would_break_each_in_its_style(vault, repo, before, after):
    store = vault({"a.md": f"{before}\n", "b.md": "Text.\n", "new place/c.md": ""})
    original = texts(repo)
    burr_md.move(store, "b", to="new place")
    assert (repo / "docs/a.md").read_text() == f"{after or before}\n"
    burr_md.undo(store)
    assert texts(repo) == original


def test_the_moved_notes_own_links_follow_to_files_in_and_outside_the_store(vault, repo, notices):
    write(repo / "src/app.py", "")
    store = vault(
        {"a.md": "[x](../src/app.py) ![](i.png) [b](sub/b.md) [gone](gone.md)", "i.png": "", "sub/b.md": ""}
    )
    moved = burr_md.move(store, "a", to="sub").cards[0]
    assert moved.body == "[x](../../src/app.py) ![](../i.png) [b](b.md) [gone](gone.md)"
    assert notices == ["Rewrote 3 links."]


def test_a_link_that_a_new_namesake_would_take_over_gets_a_path(vault):
    store = vault({"x/Index.md": "[[Plan]]", "old/Plan.md": "Old", "x/Draft.md": "New"})
    burr_md.edit(store, "Draft", title="Plan")
    assert burr_md.read(store, "x/Index.md").body == "[[old/Plan]]"


@pytest.mark.parametrize(
    ("text", "name", "new_text", "links"),
    [
        ("Text.\n", "Big plan.md", "Text.\n", "[[Big plan]] [[Big plan#Plan|top]] [p](Big%20plan.md#plan)"),
        ("# Plan\n", "Plan.md", "# Big plan\n", "[[Plan]] [[Plan#Big plan|top]] [p](Plan.md#big-plan)"),
    ],
)
def test_a_retitle_in_place_changes_what_held_the_title_and_links_follow(
    vault, repo, text, name, new_text, links
):
    store = vault({"Plan.md": text, "Other.md": "[[Plan]] [[Plan#Plan|top]] [p](Plan.md#plan)\r\n"})
    burr_md.edit(store, "Plan", title="Big plan")
    assert texts(repo / "docs") == {name: new_text, "Other.md": f"{links}\r\n"}


def test_tidy_keeps_a_date_as_an_alias_and_the_link_to_it_names_the_new_file(store, cards):
    write(cards / "2024-03-01.md", "# Standup\n")
    write(cards / "week.md", "[[2024-03-01]]\n")
    tidy(store)
    card = burr_md.read(store, "2024-03-01")
    assert (card.title, card.fields) == ("Standup", {"aliases": ["2024-03-01"]})
    assert burr_md.read(store, "week").body == f"[[{card.path.stem}|2024-03-01]]"


def test_an_import_keeps_links_that_leave_the_folder(store, repo):
    write(repo / "src/app.py", "")
    write(repo / "docs/a.md", "[x](../src/app.py) [b](b.md)\n")
    write(repo / "docs/b.md", "")
    burr_md.import_cards(store, repo / "docs")
    assert burr_md.read(store, "a").body == "[x](../../../src/app.py) [b](b.md)"


def test_an_import_says_when_the_copies_depend_on_files_outside_the_project(store, tmp_path, notices):
    picture = write(tmp_path.resolve() / "notes/.assets/a.png", "")
    burr_md.import_cards(store, write(tmp_path / "notes/a.md", "![](.assets/a.png)").parent)
    assert str(picture) in notices[0]


def test_remove_names_the_notes_that_linked_and_keeps_an_attachment_that_is_still_used(vault, repo, notices):
    notes = {"Old/Plan.md": "![](a.png) ![](b.png)", "Old/a.png": "a", "Old/b.png": "b"}
    burr_md.remove(vault({**notes, "Notes.md": "[[Plan]] ![[a.png]]"}), "Old")
    assert texts(repo / "docs").keys() == {"Notes.md", "Old/a.png"}
    assert 'That broke 1 link, in "Notes"' in notices[0]
    assert notices[1] == "Removed with them: docs/Old/b.png"


def generated(folder, seed):
    """Notes with twin names, spaces, brackets and both Unicode forms, which link to each other in every style."""
    dice = random.Random(seed)
    names = [
        "Plan",
        "Plan",
        "to do",
        "plan (v2)",
        "a [b]",
        "Café",
        unicodedata.normalize("NFD", "Über"),
        "100%",
    ]
    paths = sorted({"/".join(dice.choices(names, k=dice.randint(1, 3))) for _ in range(14)})
    for path in paths:
        links = []
        for number, target in enumerate(dice.choices(paths, k=6)):
            target = unicodedata.normalize(dice.choice(["NFC", "NFD"]), target)
            relative = "../" * path.count("/") + target
            styles = [
                f"[a]({quote(relative)}.md)",
                f"[a](<{relative.replace('%', '%25')}.md#top>)",
                f"[r{number}]: {quote(relative)}",
                f"![a]({quote(relative)}.png)",
                *[f"[[{target}|label]]", f"![[{target.rpartition('/')[2]}]]"] * ("[" not in target),
            ]
            links.append(dice.choice(styles))
        write(folder / f"{path}.md", "\n\n".join(links) + "\n")
        write(folder / f"{path}.png", path)
    return folder


@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize("seed", first_and_slow(range(4)))
def test_every_link_survives_random_moves_and_undo_gives_the_original_bytes(tmp_path, seed, in_place):
    outcome = trial(
        generated(tmp_path / "notes", seed), tmp_path / "project", in_place=in_place, steps=12, seed=seed
    )
    assert outcome.working > 40
    assert (outcome.broken, outcome.is_restored) == ([], True)


def test_the_checker_notices_when_links_are_not_rewritten(tmp_path, monkeypatch):
    monkeypatch.setattr(change, "keep_links", lambda plan, *_: (plan, 0))
    assert trial(
        generated(tmp_path / "notes", 0), tmp_path / "project", in_place=True, steps=4, seed=0
    ).broken
