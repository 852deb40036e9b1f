import os
import re
from html import escape

import pytest
from markdown_it import MarkdownIt

import burr_md
from burr_md import add, archive, edit, move, read, remove, review, unarchive
from burr_md.cards.tidy import tidy
from burr_md.text.differences import changed_passages
from tests.support import commit, diverge, files, git, git_state, grow, write


def deeds(store, revisions=None):
    return {change.title: " ".join(change.what) for change in review(store, revisions).changes}


@pytest.fixture(params=["own", "in place"])
def tree(request, repo, vault):
    store = vault({}) if request.param == "in place" else burr_md.init_store(repo)
    grow(store, [{"Bugs": [{"Pool size": ["Leaf"]}, "Second", "Third"]}, "Done", "Old"])
    edit(store, "Pool size", body="The pool is 10 connections.")
    link = os.path.relpath(read(store, "Leaf").path, read(store, "Old").path.parent)
    edit(store, "Old", body=f"See [the leaf](<{link}>).")
    commit(repo)
    return store


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda s: add(s, "New", parent="Done"), {"New": "added"}),
        (lambda s: remove(s, "Pool size"), {"Pool size": "removed", "Leaf": "removed"}),
        (lambda s: move(s, "Bugs", to="Done"), {"Bugs": "moved"}),
        (lambda s: move(s, "Third", at=1), {"Third": "reordered"}),
        (lambda s: edit(s, "Pool size", title="Pool limit"), {"Pool limit": "retitled"}),
        (lambda s: edit(s, "Second", tags=["db"]), {"Second": "edited"}),
        (lambda s: archive(s, "Bugs"), {"Bugs": "archived"}),
        (lambda s: (archive(s, "Bugs"), unarchive(s, "Bugs")), {}),
        (lambda s: (move(s, "Old", to="Done"), edit(s, "Old", append="More")), {"Old": "moved edited"}),
    ],
)
def test_each_card_says_what_became_of_it(tree, repo, change, expected):
    change(tree)
    assert deeds(tree) == expected
    commit(repo)
    assert (deeds(tree), deeds(tree, "HEAD^"), deeds(tree, "HEAD^..HEAD")) == ({}, expected, expected)


def test_a_moved_branch_is_one_line_and_its_links_are_counted(tree, repo, burr):
    move(tree, "Pool size", to="Done")
    edit(tree, "Pool size", replace="10", with_text="20")
    before = files(tree), git_state(repo)
    assert burr("review").splitlines() == [
        f'moved "Pool size" from "Bugs" to "Done", with 1 card below it; edited it [{read(tree, "Pool size").id}]',
        "    The pool is [-10-]{+20+} connections.",
        "1 link rewritten to follow.",
    ]
    assert burr("review", "--markdown").startswith("- moved *Pool size* from *Bugs* to *Done*")
    (change,) = burr.json("review")["changes"]
    assert (change["title"], change["what"]) == ("Pool size", ["moved", "edited"])
    assert (files(tree), git_state(repo)) == before


def test_three_dots_leave_out_what_the_base_did_since(store, repo):
    diverge(repo, store, lambda s: add(s, "Ours"), lambda s: archive(s, add(s, "Theirs").id))
    assert deeds(store, "main...other") == {"Theirs": "added"}
    assert deeds(store, "other..") == {"Ours": "added", "Theirs": "removed"}


def test_before_the_first_commit_everything_is_new(store):
    add(store, "First")
    assert deeds(store) == {"First": "added"}


def test_new_file_names_alone_are_counted(store, repo):
    write(store.root / "cards/2024-03-01.md", "# Retro\n\nIt went well.\n")
    write(store.root / "cards/shot.png", b"\0")
    commit(repo)
    tidy(store)
    write(store.root / "cards/shot.png", b"\0\0")
    found = review(store)
    assert (found.changes, found.files_renamed, found.files) == (
        (),
        1,
        ((store.root / "cards/shot.png", "edited"),),
    )


def test_in_place_a_folder_moved_by_hand_is_one_line_and_other_files_are_not_listed(vault, repo):
    store = vault(
        {
            "a/x.md": "[y](../b/y.md)\nOne",
            "a/deep/z.md": "Two",
            "b/y.md": "Three",
            "a/logo.png": b"\0",
            "a/b.py": "",
        }
    )
    commit(repo)
    git(repo, "mv", "docs/a", "docs/b/a")
    assert (deeds(store), review(store).files) == ({"a": "moved"}, ())


@pytest.mark.parametrize(
    "title",
    [
        "<img src=x onerror=alert(1)>",
        "[a](http://example.com)",
        "@team fix #12",
        "`a` **b** ``c",
        "www.example.com",
        ":tada:",
    ],
)
def test_in_markdown_a_title_or_a_text_stays_text(store, repo, burr, title):
    commit(repo)
    add(store, title, body=f"```\n{title}\n```\n![x](y.png)\r<b>")
    html = MarkdownIt().render(burr("review", "--markdown"))
    assert set(re.findall(r"<(\w+)", html)) == {"ul", "li", "pre", "code"}
    assert f"added <code>{escape(title, quote=False)}</code>" in html


def test_a_review_too_long_for_a_comment_is_cut_between_cards(store, cards, repo, burr):
    commit(repo)
    for number in range(200):
        write(cards / f"{number}.md", "word " * 90)
    text = burr("review", "--markdown")
    assert len(text) < 65_536
    assert re.search(r"```\n- and \d+ more\n$", text)


def test_one_word_at_the_end_of_a_long_line_is_marked_with_a_little_of_the_rest():
    ((same, removed, added),) = changed_passages("word " * 600 + "old", "word " * 600 + "new")
    assert (len(same.text) < 50, removed, added) == (True, ("removed", "old"), ("added", "new"))


@pytest.mark.parametrize("revisions", ["nope", "HEAD..nope", "HEAD:.burr", "^HEAD", "--all"])
def test_an_unknown_revision_is_refused(store, repo, burr, revisions):
    commit(repo)
    assert "has no commit" in burr.refuses("review", "--", revisions)
