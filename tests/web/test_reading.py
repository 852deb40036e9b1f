"""Notes, fixes, changes and runs as the dashboard shows them, in a real Chromium."""

import time

import pytest
from playwright.sync_api import expect

import burr_md
from burr_md.memory.sharing import share
from tests.support import commit, write
from tests.web.test_browsing import ERROR, PIXEL, looping_session


def open_card(page, store, title):
    page.goto(f"/cards/project/{burr_md.read(store, title).id}")


def test_a_fix_is_shown_and_copied_exactly_as_it_was_saved(store, page):
    fix = "touch billing/__init__.py\nrm -f build/*.o dist/*.o\n  echo '<b>' \\\n    # done &amp; `so`"
    saved = burr_md.resolve(store, ERROR, cause="No *package*.", fix=fix, verification="12 passed")
    for address in (f"/memory/global/{saved.id}", "/search?q=database"):
        page.goto(address)
        button = page.get_by_role("button", name="Copy the fix")
        button.click()
        assert page.evaluate("navigator.clipboard.readText()") == fix
        assert button.locator("xpath=../pre").inner_text() == fix
        for sign in ("No *package*.", "0.80", "not used yet", "pasted"):
            expect(page.locator("main")).to_contain_text(sign)


GITHUB = """\
## Setup

See https://example.com/a_b_(c). Or (www.example.org), or ann@example.com.[^why] <kbd>x</kbd> <!-- unseen -->

> [!NOTE]
> Take *care*.

> [!tip]- A title
> Folded.

1. [x] first
2. [ ] second

[again](#setup-1)

^mark

{filler}

## Setup

{filler}

[^why]: Because.
"""


def test_a_note_looks_as_it_does_on_github(store, page):
    burr_md.add(store, "Guide", body=GITHUB.format(filler="Text.\n\n" * 40))
    open_card(page, store, "Guide")
    links = page.locator(".prose p").first.locator("a[rel]")
    assert [link.get_attribute("href") for link in links.all()] == [
        "https://example.com/a_b_(c)",
        "http://www.example.org",
        "mailto:ann@example.com",
    ]
    assert page.locator(".prose p").first.inner_text().strip().endswith("<kbd>x</kbd>")
    assert [each.inner_text().split("\n\n") for each in page.locator(".alert").all()] == [
        ["Note", "Take care."],
        ["A title", "Folded."],
    ]
    expect(page.locator(".prose ol > li:has(input)").last).to_have_css("list-style-type", "decimal")
    expect(page.locator("p:has(#note-mark)")).to_have_text("")
    page.get_by_role("link", name="again").click()
    expect(page.locator(".prose h2").last).to_be_in_viewport()
    page.locator("sup a").click()
    expect(page.locator(".footnotes li")).to_be_in_viewport()
    address = page.url.partition("#")[0]
    page.goto("/tags")
    page.goto(f"{address}#setup-1")
    expect(page.locator(".prose h2").last).to_be_in_viewport()


def test_wiki_links_embeds_backlinks_tags_fields_and_tasks_can_be_followed(store, cards, page):
    write(cards / "shot.png", PIXEL)
    write(cards / "Runbook.md", "Opening.\n\n## Steps\n\nPush it. ![[Plan]]\n\n## Other\n\nNot this.\n")
    keys = '---\ntags: [ops]\nowner: Ann\nsee: "[[Runbook|the book]]"\n---\n'
    write(
        cards / "Plan.md",
        f"{keys}[[Runbook#Steps|go]] [[Nowhere]] #urgent ![[shot.png|40]]\n\n"
        "![[Runbook#Steps]]\n\n- [ ] Read [[Runbook]]\n",
    )
    for name, reached in (
        ("go", "Runbook"),
        ("the book", "Runbook"),
        ("#ops", "Search"),
        ("#urgent", "Search"),
        ("Ann", "Search"),
    ):
        open_card(page, store, "Plan")
        page.locator("main").get_by_role("link", name=name, exact=True).last.click()
        expect(page.locator("h1")).to_have_text(reached)
        expect(page.locator(".hits a, [aria-label=Backlinks] a")).to_have_text(["Plan"])
    open_card(page, store, "Plan")
    expect(page.locator(".embed")).to_have_text(["RunbookStepsPush it. Plan"])
    expect(page.locator(".dead")).to_have_text("Nowhere")
    expect(page.locator(".prose img")).to_have_js_property("width", 40)
    page.get_by_role("link", name="Tags").click()
    expect(page.locator(".cloud a")).to_have_text(["#ops 1", "#urgent 1"])
    page.get_by_role("link", name="Tasks").click()
    page.locator(".tasks").get_by_role("link", name="Runbook").click()
    expect(page.locator("h1")).to_have_text("Runbook")


def test_no_note_stalls_the_server(store, cards, page):
    table = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "|x\n" * 250
    slow = {
        "tables": "# Tables\n\n" + f"{table}\n" * 30,
        "images": "![" * 50_000,
        "fence": "```js\n" + '"\\' * 14_000 + "\n```\n",
        "fences": "".join(f"```js\n{number}" + '"\\' * 14_000 + "\n```\n" for number in range(10)),
        "embeds": "![[embeds]] ![[fences]] " * 5000,
        "address": "http://a" + ")" * 100_000,
    }
    for name, text in slow.items():
        write(cards / f"{name}.md", text)
    for name in slow:
        started = time.monotonic()
        answer = page.request.get(f"/cards/project/{burr_md.read(store, name).id}")
        assert (answer.status, time.monotonic() - started < 8, len(answer.body()) < 5_000_000) == (
            200,
            True,
            True,
        ), name
    burr_md.add(store, "Code", body="```python\ndef f(): pass\n```")
    open_card(page, store, "Code")
    expect(page.locator(".prose .k").first).to_have_text("def")


def test_on_a_phone_a_parent_opens_at_its_title_and_a_diagram_is_readable_in_the_dark(store, cards, page):
    write(
        cards / "flow.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9"/></svg>',
    )
    write(cards / "Parent.md", "![flow](flow.svg)\n\n" + "Text.\n\n" * 80)
    for number in range(30):
        write(cards / f"Parent/{number}.md", "")
    page.set_viewport_size({"width": 390, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto("/")
    page.locator(".tree").get_by_role("link", name="Parent").click()
    expect(page.locator(".tree a")).to_have_count(31)
    expect(page.get_by_role("heading", name="Parent")).to_be_in_viewport()
    expect(page.get_by_alt_text("flow")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_one_changed_word_of_a_long_line_is_marked_in_history_and_in_review(store, repo, page):
    burr_md.add(store, "Done")
    burr_md.add(store, "Long", body="word " * 600 + "before")
    commit(repo)
    page.goto("/review")
    expect(page.locator(".empty")).to_contain_text("No card has changed")
    burr_md.move(store, "Long", to="Done")
    burr_md.edit(store, "Long", replace="before", with_text="after")
    expect(page.locator(".review p")).to_have_text("moved Long from the top level to Done; edited it")
    expect(page.locator("main mark")).to_have_text(["before", "after"])
    page.get_by_label("Commits to compare").fill("nope/none")
    page.keyboard.press("Enter")
    expect(page.locator(".empty")).to_contain_text("has no commit nope/none")
    page.goto("/history")
    page.get_by_role("link", name='edit "Long"').click()
    expect(page.locator("main mark")).to_have_text(["before", "after"])


def test_each_call_of_a_run_says_what_it_was_and_a_block_is_one_click_away(store, page):
    session = burr_md.Session("0123456789abcdef-1", host="claude")
    session.start()
    for number in range(520):
        session.after_tool("Bash", {"command": f"ls {number}"}, "", "completed")
    session.before_tool("Bash", {"command": "npm run dev", "run_in_background": True})
    session.before_tool("Bash", {"command": "sleep 500"})
    for call in (
        ("Read", {"file_path": "src/app.py"}),
        ("mcp__github__create_issue", {"title": "private words"}),
        ("Task", {"description": "Find the leak", "prompt": "private words"}),
    ):
        session.before_tool(*call)
        session.after_tool(*call, "done", "completed")
    log = "compiling\n" * 200 + "error: linker `cc` not found\n" + "cleaning up\n" * 200
    while not session.before_tool("Bash", {"command": "make"}).blocked:
        session.after_tool("Bash", {"command": "make"}, log, "failed")
    burr_md.Session("0123456789abcdef-1.agent7", host="claude").start()
    page.goto("/activity")
    assert len(set(page.locator(".list code").all_inner_texts())) == 2
    page.get_by_role("link", name="1 block").click()
    expect(page.locator(".timeline .bad").last).to_be_in_viewport()
    expect(page.locator(".timeline li > div > p:first-child")).to_contain_text(
        [
            "Bash npm run dev in the background",
            "Bash sleep 500 no end reported",
            "Read file_path: src/app.py",
            "github: create_issue (title)",
            "Task Find the leak",
            "Blocked make",
        ]
    )
    expect(page.locator(".timeline pre").last).to_contain_text("linker `cc` not found")
    assert "private words" not in page.content()


def test_a_shared_playbook_is_listed_once_and_a_signal_says_how_to_close_it(store, page):
    share(store, burr_md.resolve(store, ERROR, cause="c", fix="Close it.", verification="12 passed").id)
    signal = burr_md.capture(store, "KeyError: 'uid'")
    page.goto("/memory?start=500")
    expect(page.locator(".hits > li")).to_have_count(1)
    page.goto(f"/memory/global/{signal.id}")
    expect(page.locator("main")).to_contain_text(f"burr resolve {signal.id} --cause")


@pytest.mark.parametrize("query", ["q=apple", "tag=fruit"])
def test_search_has_pages_and_one_past_the_end_is_the_last(store, cards, page, query):
    for number in range(65):
        write(cards / f"n{number}.md", "An apple. #fruit")
    page.goto(f"/search?{query}")
    seen = set(page.locator(".hits a").all_inner_texts())
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("link", name="Previous")).to_be_visible()
    seen |= set(page.locator(".hits a").all_inner_texts())
    page.goto(f"/search?{query}&start=900")
    assert len(seen | set(page.locator(".hits a").all_inner_texts())) == 65


def test_a_new_stores_history_says_what_to_do_and_has_no_page_past_its_end(store, page):
    page.goto("/history")
    expect(page.locator(".empty")).to_contain_text("burr add")
    looping_session(store, "make", ERROR)
    burr_md.add(store, "First")
    for address, row in (("/history?start=900", 'add "First"'), ("/activity?start=900", "make in shop")):
        page.goto(address)
        expect(page.get_by_role("link", name=row)).to_be_visible()
