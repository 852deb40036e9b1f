import json
import os
import sys

import pytest

import burr_md
from burr_md import BurrError
from burr_md.cards.tidy import tidy
from burr_md.changes.log import log
from burr_md.store.layout import names
from tests.support import commit, git, shape, texts, titles, write

SITE = {
    "README.md": "# Shop\n",
    "docs/guide/README.md": "# The guide\n\n![](flow.png) [conf](conf.py)\n",
    "docs/guide/Setup.md": "Install it.\n",
    "docs/guide/flow.png": "picture",
    "docs/guide/unused.png": "unused",
    "docs/guide/conf.py": "code",
    "docs/guide/.draft.md": "hidden",
    "docs/guide/build/out.md": "built",
    "docs/Later/Ideas.md": "Some.\n",
    ".gitignore": "build/\n",
}


@pytest.fixture
def site(repo):
    for path, text in SITE.items():
        write(repo / path, text)
    return repo


@pytest.fixture
def docs(site):
    return burr_md.init_store(site, cards="docs")


@pytest.mark.parametrize("folder", ["docs", "."])
def test_init_and_every_reading_command_change_no_file(site, burr, folder):
    burr("init", "--cards", folder)
    for command in (
        ["dump"],
        ["search", "install"],
        ["list"],
        ["log"],
        ["tidy"],
        ["doctor", "--fix"],
        ["export"],
    ):
        burr(*command)
    assert texts(site) == SITE
    assert json.loads((site / ".burr/config.json").read_text()) == {"format": 2, "cardsFolder": folder}


def test_a_plain_init_stays_at_format_1_and_suggests_the_folder(site, burr):
    assert "burr init --cards docs" in burr("init", "--no-hosts")
    assert json.loads((site / ".burr/config.json").read_text()) == {"format": 1}
    assert f"now has its cards in {site / 'docs'}" in burr("init", "--no-hosts", "--cards", "docs")


def test_a_readme_is_its_folders_card_and_hidden_or_ignored_notes_are_none(docs):
    assert shape(docs) == [{"The guide": ["Setup"]}, {"Later": ["Ideas"]}]


def test_a_change_to_what_git_ignores_is_seen_at_once(docs, site):
    docs.refresh()
    write(site / ".gitignore", "Later/\n")
    assert sorted(titles(burr_md.list_cards(docs))) == ["Setup", "The guide", "out"]


def test_an_ignored_folder_is_not_entered(site, burr):
    burr("init", "--cards", ".")
    write(site / "docs/guide/build/new.md", "")
    spy = "import os, burr_md; real = os.open\nos.open = lambda path, *a, **k: print(path) or real(path, *a, **k)\n"
    burr.command = (sys.executable, "-c", f"{spy}burr_md.read(burr_md.open_store())")
    assert "docs/Later" in (opened := burr())
    assert "guide/build" not in opened


def test_an_attachment_that_goes_during_a_scan_does_not_hide_its_folder(docs, site, monkeypatch):
    def delete_then_answer(name, real=names.is_attachment_name):
        if name == "brief.png":
            (site / "docs/guide" / name).unlink(missing_ok=True)
        return real(name)

    write(site / "docs/guide/brief.png", "")
    monkeypatch.setattr(names, "is_attachment_name", delete_then_answer)
    assert shape(docs)[0] == {"The guide": ["Setup"]}
    assert not (site / "docs/guide/brief.png").exists()


def test_history_holds_only_notes_and_the_attachments_that_they_link_to(docs, site):
    docs.refresh()
    held = git(site / ".git/burr/main/history", "ls-tree", "-r", "--name-only", "main", "cards").split()
    assert held == [
        "cards/Later/Ideas.md",
        "cards/guide/README.md",
        "cards/guide/Setup.md",
        "cards/guide/flow.png",
    ]


def test_other_files_are_neither_removed_nor_moved_with_their_folder(docs, site):
    ours = {"docs/guide/README.md", "docs/guide/Setup.md", "docs/guide/flow.png"}
    burr_md.remove(docs, "The guide")
    assert texts(site).keys() == SITE.keys() - ours
    burr_md.undo(docs)
    assert texts(site) == SITE
    moved = burr_md.move(docs, "The guide", to="Later").cards[0]
    assert texts(site).keys() == SITE.keys() - ours | {path.replace("docs", "docs/Later") for path in ours}
    assert "![](flow.png) [conf](../../guide/conf.py)" in moved.body


def test_a_command_writes_only_the_key_that_it_needs(docs, site):
    burr_md.edit(docs, "Setup", append="Run it.")
    burr_md.move(docs, "Setup", to="Later")
    burr_md.archive(docs, "Ideas")
    burr_md.add(docs, "Plan", parent="Later", body="Text.")
    burr_md.add(docs, "plan", parent="Later")
    burr_md.add(docs, "Why a/b?", parent="Later", at=0)
    assert tidy(docs) == []
    assert texts(site / "docs/Later") == {
        "Ideas.md": "---\narchived: true\n---\nSome.\n",
        "Plan.md": "Text.\n",
        "Setup.md": "Install it.\nRun it.\n",
        "Why a b.md": "---\norder: a0\n---\n# Why a/b?\n",
        "plan 2.md": "# plan\n",
    }
    burr_md.unarchive(docs, "Ideas")
    assert texts(site)["docs/Later/Ideas.md"] == "Some.\n"


def test_a_move_can_be_undone_after_a_later_edit_by_hand(docs, site):
    path = burr_md.move(docs, "Setup", to="Later").cards[0].path
    write(path, "Install it.\nBy hand.\n")
    burr_md.undo(docs)
    assert texts(site) == SITE | {"docs/guide/Setup.md": "Install it.\nBy hand.\n"}


def test_history_follows_a_note_that_was_moved_by_hand(store, cards):
    write(cards / "Plan.md", "One\nTwo\nThree\n")
    store.refresh()
    (cards / "Plan.md").unlink()
    write(cards / "2026/Plan.md", "One\nTwo\nThree\nFour\n")
    summaries = [change.summary for change in log(store, "Plan")]
    assert [summary.split(" (")[0] for summary in summaries] == ['move "Plan"', 'add "Plan"']
    burr_md.undo(store, edit=True)
    assert (cards / "Plan.md").read_text() == "One\nTwo\nThree\n"


def test_a_clone_uses_the_same_folder(docs, site, tmp_path):
    commit(site)
    git(tmp_path, "clone", site, "clone")
    assert shape(burr_md.open_store(tmp_path / "clone")) == shape(docs)


@pytest.mark.parametrize(
    "folder", ["..", "../other", "/", ".git", ".GIT/hooks", ".burr", "link", "README.md", ""]
)
def test_a_folder_that_is_not_the_repositorys_own_is_refused_typed_or_cloned(site, burr, tmp_path, folder):
    os.symlink(write(tmp_path / "other/Secret.md", "").parent, site / "link")
    burr.refuses("init", "--cards", folder)
    assert not (site / ".burr").exists()
    write(site / ".burr/config.json", json.dumps({"format": 2, "cardsFolder": folder}))
    assert "Correct cardsFolder" in burr.refuses("add", "x")
    assert "Correct cardsFolder" in burr.refuses("dump")


def test_a_store_that_has_cards_is_not_pointed_away_from_them(site, store):
    burr_md.add(store, "Mine")
    with pytest.raises(BurrError, match="would no longer be read"):
        burr_md.init_store(site, cards="docs")
    assert shape(store) == ["Mine"]


def test_a_card_is_not_put_where_git_would_hide_it(docs):
    with pytest.raises(BurrError, match="ignored by git"):
        burr_md.add(docs, "Notes", parent=burr_md.add(docs, "build").id)


def test_a_folder_that_is_missing_is_named(docs, site, burr, notices):
    (site / "docs").rename(site / "manual")
    assert shape(docs) == []
    assert f"{site / 'docs'} is missing" in notices[0]
    assert "burr init --cards" in burr.run("doctor").stdout
    assert shape(burr_md.init_store(site, cards="manual"))[0] == {"The guide": ["Setup"]}


def test_linking_a_picture_is_no_outside_edit_and_the_diff_has_the_repositorys_paths(docs, site, burr):
    burr("edit", "Setup", "--append", "![](unused.png)")
    assert "+++ b/docs/guide/Setup.md\n" in burr("diff")
    assert burr.run("undo").stderr == ""
    assert texts(site) == SITE


def test_the_notes_that_a_folder_had_are_no_edit_to_be_undone(vault):
    store = vault({"a.md": "A", "b.md": "B"})
    with pytest.raises(BurrError, match="no outside edit"):
        burr_md.undo(store, edit=True)


@pytest.mark.parametrize("reversing", [["undo"], ["restore", "Guide"]])
@pytest.mark.parametrize(("first", "second"), [(".", "docs"), ("docs", ".")])
def test_a_change_in_an_earlier_cards_folder_is_reversed_only_there(repo, burr, first, second, reversing):
    write(repo / "docs/Other.md", "Stays.\n")
    write(repo / first / "Guide.md", "Goes.\n")
    before = texts(repo)
    burr_md.remove(burr_md.init_store(repo, cards=first), "Guide")
    burr_md.init_store(repo, cards=second)
    assert f"`burr init --cards {first}`" in burr.refuses(*reversing)
    assert texts(repo) == {"docs/Other.md": "Stays.\n"}
    burr_md.init_store(repo, cards=first)
    burr(*reversing)
    assert texts(repo) == before
