import pytest
from rich.cells import cell_len

import burr_md
from tests.support import FIXTURES

CARD_KEYS = {
    "id",
    "title",
    "created",
    "archived",
    "pinned",
    "body",
    "path",
    "children",
    "tags",
    "fields",
    "version",
}


@pytest.fixture(autouse=True)
def sample(store):
    burr_md.import_cards(store, FIXTURES / "burrow/cards.json")


def test_ages_line_up_whatever_the_width_of_the_characters(store, burr):
    burr_md.add(store, "长" * 90)
    rows = [
        row
        for row in burr("read", "--depth", "0", "--include-archived", "--width", "70").splitlines()
        if "─" in row
    ]
    assert {cell_len(row) for row in rows} == {70}
    assert rows[0].startswith("  ├─ [3f9a1c07] Bugs (4)  ")
    assert any("[a4410b9e] Version one + [archived]" in row for row in rows)


def test_a_body_is_cut_at_200_characters_unless_full(store, burr):
    burr_md.add(store, "Long", parent="Bugs", body="a" * 200 + "Z")
    assert "a" * 200 + "…" in burr("read", "Long")
    assert "aZ" in burr("read", "Long", "--full")
    assert "aaa" not in burr("read", "Bugs")
    assert "aZ" in burr("dump", "Bugs")


def test_path_and_find(burr):
    assert burr("path", "1.10") == "burr › Bugs › 1.10 [1234e567]\n"
    assert burr.json("find", "pnpm") == {
        "results": [
            {"id": "41f0c3b5", "title": "Use pnpm, never npm", "breadcrumb": "Remember › Use pnpm, never npm"}
        ]
    }


def test_one_card_is_printed_bare_and_several_under_cards(burr):
    for args in (["add", "New"], ["edit", "New", "--pin"], ["read", "Bugs"], ["dump", "Bugs"]):
        assert burr.json(*args).keys() == CARD_KEYS
    for args in (
        ["read"],
        ["move", "New", "--parent", "Bugs"],
        ["archive", "New"],
        ["unarchive", "New"],
        ["remove", "New"],
    ):
        assert burr.json(*args)["cards"][0].keys() == CARD_KEYS


def test_index_and_load(burr):
    first = {
        "id": "3f9a1c07",
        "title": "Bugs",
        "childCount": 4,
        "hasBody": False,
        "archived": False,
        "children": [],
    }
    assert burr.json("index", "--depth", "1")[0] == first
    loaded = burr.json("load")
    assert (loaded["mode"], loaded["cardCount"], loaded["data"]["cards"]) == ("index", 11, burr.json("index"))
    burr("config", "set", "loadMode", "none")
    assert burr.json("load").keys() == {"mode", "cardCount", "commands"}


def test_remove_says_how_many_went_and_how_to_undo(burr):
    assert burr("remove", "Bugs") == "Removed 5 cards: [3f9a1c07] Bugs\nTo take that back: burr undo\n"
    change = burr.json("log", "--limit", "1")["changes"][0]
    assert change.keys() == {"rev", "time", "summary", "outside", "branch", "ids"}
    assert burr("log").startswith(f'{change["rev"]}  just now  remove "Bugs"\n')
    assert "-title: Bugs" in burr("diff", change["rev"])
    assert "5 notes changed" in burr("restore", "Bugs")


def test_a_hit_shows_its_breadcrumb_snippet_and_a_line_that_an_editor_opens(burr, repo):
    heading, snippet, place = burr("search", "indented", "log").splitlines()
    assert (heading, snippet) == ("[00123456] Bugs › KeyError: 'uid' on login", "  indented log line")
    path, line = place.strip().split(":")
    assert (repo / path).read_text().splitlines()[int(line) - 1] == "    indented log line"
    keys = {"id", "kind", "store", "title", "path", "score", "confident", "snippet"}
    assert keys <= burr.json("search", "--query", "indented")["results"][0].keys()


def test_the_log_shows_a_screenful_and_says_so_but_json_has_it_all(store, burr):
    for number in range(20):
        burr_md.edit(store, "Bugs", body=str(number))
    done = burr.run("log")
    assert (len(done.stdout.splitlines()), "--limit 0" in done.stderr) == (20, True)
    assert len(burr.json("log")["changes"]) == 22
