"""An open page follows the files, and Back and Forward work as in any other site."""

import re

import pytest
from playwright.sync_api import expect

import burr_md
from tests.support import grow, retype, write
from tests.web.test_browsing import in_tree

LONG = "\n\n".join(f"Paragraph {number}." for number in range(120))


@pytest.fixture
def docs(vault, repo):
    vault({"a/Long.md": LONG, "b/Other.md": ""})
    return repo / "docs"


def test_the_card_and_the_tree_follow_the_files_and_the_reader_keeps_their_place(store, page):
    grow(store, [{"Open": ["Leaf"]}, {"Shut": ["Hidden"]}])
    card = burr_md.add(store, "Long", body=LONG)
    page.goto(f"/cards/project/{card.id}")
    page.get_by_role("button", name="Cards below Open").click()
    expect(in_tree(page, "Leaf")).to_be_visible()
    read = page.get_by_text("Paragraph 60.")
    read.evaluate("(block) => block.scrollIntoView()")
    read.select_text()
    top = read.bounding_box()["y"]
    retype(card.path, "Paragraph 0.", "A new opening.\n\n" * 20)
    burr_md.edit(store, card.id, title="Longer", append="The end.")
    burr_md.add(store, "New", parent="Open")
    expect(page.locator(".tree a")).to_have_text(["Open", "Leaf", "New", "Shut", "Longer"])
    expect(page.locator("h1")).to_have_text("Longer")
    assert abs(read.bounding_box()["y"] - top) < 2
    assert page.evaluate("getSelection().toString().trim()") == "Paragraph 60."
    burr_md.remove(store, card.id)
    expect(page.locator("h1")).to_contain_text(card.id)
    burr_md.undo(store)
    expect(page.locator("h1")).to_have_text("Longer")


def test_in_place_a_page_follows_its_note_to_another_folder(docs, page):
    page.goto(f"/cards/project/{burr_md.read(burr_md.open_store(), 'Long').id}")
    (docs / "a/Long.md").rename(docs / "b/Long.md")
    expect(page.locator(".crumbs a")).to_have_text(["Cards", "b"])
    expect(page).to_have_url(re.compile(burr_md.read(burr_md.open_store(), "Long").id))


def test_hits_and_runs_follow_too(store, page):
    page.goto("/search")
    page.get_by_role("textbox", name="Words").fill("apple")
    expect(page.locator("#hits")).to_contain_text("Nothing found")
    burr_md.add(store, "Apple")
    expect(page.locator(".hits a")).to_have_text(["Apple"])
    expect(page.get_by_role("textbox", name="Words")).to_have_value("apple")
    (session := burr_md.Session("s1")).start()
    page.goto("/activity/s1")
    session.after_tool("shell", {"command": "make"}, "Built.", "completed")
    expect(page.locator(".timeline b")).to_have_text(["Briefed", "shell"])


def test_back_goes_to_the_page_before_and_to_the_place_on_it(store, cards, page):
    for number in range(40):
        write(cards / f"n{number}.md", "An apple.")
    card = burr_md.add(store, "Long", body=LONG)
    page.goto("/")
    in_tree(page, "Long").click()
    page.get_by_text("Paragraph 90.").click()
    page.keyboard.press("/")
    page.keyboard.type("apple")
    hit = page.locator(".hits a").nth(25)
    hit.click()
    expect(page.locator(".prose")).to_have_text("An apple.")
    page.go_back()
    expect(hit).to_be_in_viewport()
    page.go_back()
    expect(page).to_have_url(re.compile(card.id))
    expect(page.get_by_text("Paragraph 90.")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Cards")
    page.go_forward()
    expect(page.locator("h1")).to_have_text("Long")
    page.go_forward()
    expect(page.get_by_role("textbox", name="Words")).to_have_value("apple")
