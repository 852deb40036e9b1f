import os
import time

import pytest

import burr_md
from burr_md import BurrError
from tests.support import files, titles, write


@pytest.mark.parametrize(
    "text",
    [
        "---\ntags: [db, ui/forms]\n---\n",
        "---\ntags:\n  - db\n  - '#ui/forms'\n---\n",
        "---\nTags: db, ui/forms\n---\n",
        "---\ntag: db ui/forms\n---\n",
        "---\ntags: #db #ui/forms\n---\n",
        '+++\ntags = ["db", "ui/forms"]\n+++\n',
        "About #db, and #ui/forms. Not `#code`, #12, a#b, [x](#top) or <!-- #hidden -->.\n\n    #include\n",
    ],
)
def test_tags_are_read_in_their_usual_spellings(store, cards, text):
    write(cards / "Note.md", text)
    assert burr_md.read(store, "Note").tags == ("db", "ui/forms")
    assert burr_md.tags(store) == {"db": 1, "ui": 1, "ui/forms": 1}


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("tags:\n  - a  # why\n  - b\n", {"tags": "c"}, "tags:\n  - a  # why\n  - b\n  - c\n"),
        ("tags:\n  - a  # why\n  - b\n", {"untag": "B"}, "tags:\n  - a  # why\n"),
        ("tags: [a, b]\n", {"tags": ["#c", "A"], "untag": "b"}, "tags: [a, c]\n"),
        ("tags: a b\n", {"tags": "c"}, "tags: a b c\n"),
        ("Owner: Bo\nv:   1.10\n", {"fields": {"owner": "Ann"}}, "Owner: Ann\nv:   1.10\n"),
        ("v: 1\n", {"fields": {"n": "3", "zip": "007", "a": "b: c"}}, 'v: 1\nn: 3\nzip: "007"\na: "b: c"\n'),
        ("v: 1\nlist:\n  - a\n", {"unset": "list"}, "v: 1\n"),
    ],
)
def test_an_edit_changes_only_that_keys_lines(vault, before, change, after):
    store = vault({"Note.md": f"---\n{before}---\nText.\n"})
    assert burr_md.edit(store, "Note", **change).path.read_text() == f"---\n{after}---\nText.\n"


def test_a_field_is_shown_by_read_and_in_a_snippet(store, cards, burr):
    write(cards / "Plan.md", "---\nowner: Ann\nversion: 1.10\ntags: [db]\n---\nText.\n")
    assert "tags: db\nowner: Ann\nversion: 1.10\n" in burr("read", "Plan")
    assert burr.json("read", "Plan")["fields"] == {"owner": "Ann", "version": "1.10"}
    assert [(hit.snippet, hit.line) for hit in burr_md.search(store, "ann")] == [("owner: Ann", 2)]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("edit", "Plan", "--set", "id=3"), "own keys"),
        (("edit", "Plan", "--tag", "x", "--unset", "Created"), "own keys"),
        (("add", "New", "--set", "tags=a"), "Use --tag"),
        (("add", "New", "--tag", "two words"), "cannot be a tag"),
        (("add", "New", "--template", "../config"), "no template"),
        (("edit", "Plan", "--replace", "one", "--with", "1"), "2 times"),
        (("edit", "Plan", "--replace", "three", "--with", "3"), "does not hold"),
        (("edit", "Plan", "--replace", "two"), "needs both"),
        (("list", "--since", "03/04/2026"), "ambiguous"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(store, burr, args, cause):
    burr_md.add(store, "Plan", body="one two one")
    before = files(store)
    assert cause in burr.refuses(*args)
    assert files(store) == before


@pytest.mark.parametrize(
    "change", [{"fields": {"params": "3"}}, {"unset": "params"}, {"fields": {"a": ["b"]}}]
)
def test_a_toml_table_is_not_set_and_a_list_is_no_value(vault, change):
    store = vault({"Page.md": (text := "+++\n[params]\nx = 1\n+++\n")})
    with pytest.raises(BurrError):
        burr_md.edit(store, "Page", **change)
    assert burr_md.read(store, "Page").path.read_text() == text


@pytest.mark.parametrize("value", ["Books", "[[Books]]", "[[Kinds/Books]]", "[[books-03384d9c|Books]]"])
def test_where_finds_a_value_however_a_move_has_rewritten_its_link(vault, value):
    store = vault({"Dune.md": f"---\nis: '{value}'\n---\n", "Map.md": "---\nis: Old/Books\n---\n"})
    assert titles(burr_md.list_cards(store, where={"is": "books"})) == ["Dune"]


def test_a_replacement_changes_one_passage_and_keeps_the_line_ends(vault):
    store = vault({"Plan.md": "One\r\nTwo\r\nThree\r\n"})
    assert (
        burr_md.edit(store, "Plan", replace="One\nTwo", with_text="1\n2").path.read_bytes()
        == b"1\r\n2\r\nThree\r\n"
    )


def test_an_edit_of_a_version_that_has_been_changed_since_is_refused(store):
    card = burr_md.edit(store, "Plan", append="Mine", if_version=burr_md.add(store, "Plan").version)
    write(card.path, card.path.read_text() + "Theirs\n")
    with pytest.raises(BurrError, match="has changed since"):
        burr_md.edit(store, "Plan", body="Lost", if_version=card.version)
    assert burr_md.read(store, "Plan").body == "Mine\nTheirs"


def test_a_template_is_filled_in_whatever_the_title_holds(store):
    template = "---\nid: 11111111\ntags: [meeting]\ntopic: {{title}}\n---\nOn {{date}}: {{title}}\n"
    write(store.root / "templates/meeting.md", template)
    card = burr_md.add(store, "Plan: a, b", template="meeting", body="More.", tags="q3")
    assert (card.tags, card.fields) == (("meeting", "q3"), {"topic": "Plan: a, b"})
    assert card.body == f"On {time.strftime('%Y-%m-%d')}: Plan: a, b\n\nMore."
    assert card.id != "11111111"


def test_add_can_open_the_new_card_in_the_editor(store, burr):
    card = burr.json(
        "add", "Crash", "--template", "bug", "--edit", env=os.environ | {"EDITOR": "echo Typed >>"}
    )
    assert card["body"].startswith("# Crash\n")
    assert card["body"].endswith("Typed")


@pytest.fixture
def notes(vault):
    store = vault(
        {
            "Ops/Deploy.md": "---\ntags: [ops/ci]\nowner: Ann\n---\nNote [[Pool]].\n- [x] Built\n- [ ] Ship it\n",
            "Ops/Old.md": "---\ntags: [ops]\narchived: true\n---\nNote.\n- [ ] Hidden\n",
            "Pool.md": "---\nowner: [Bo, '[[Ann]]']\n---\nNote #db\n```\n- [ ] code\n```\n1. [ ] Measure\n",
            "Idea.md": "Note #opsy\n",
        }
    )
    os.utime(store.root.parent / "docs/Idea.md", (0, time.time() - 10 * 86400))
    return store


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["Deploy", "Idea", "Pool"]),
        ({"tags": "OPS"}, ["Deploy"]),
        ({"tags": "ops", "include_archived": True}, ["Deploy", "Old"]),
        ({"no_tags": ["ops", "db"]}, ["Idea"]),
        ({"where": {"Owner": "ann"}}, ["Deploy", "Pool"]),
        ({"where": {"owner": "Ann"}, "tags": "db"}, ["Pool"]),
        ({"since": "7d"}, ["Deploy", "Pool"]),
        ({"under": "Ops"}, ["Deploy"]),
        ({"links_to": "Pool"}, ["Deploy"]),
        ({"orphans": True}, ["Deploy", "Idea"]),
    ],
)
def test_list_and_search_take_the_same_filters(notes, filters, expected):
    assert titles(burr_md.list_cards(notes, sort="title", **filters)) == expected
    assert sorted(titles(burr_md.search(notes, "note", **filters))) == expected


def test_lists_are_fit_for_other_programs(notes, burr):
    assert burr("tasks") == "docs/Ops/Deploy.md:7: Ship it\ndocs/Pool.md:8: Measure\n"
    assert burr("list", "--paths").splitlines()[-1] == "docs/Idea.md"
    assert burr("list", "--tag", "nothing") == ""
    (task,) = burr.json("tasks", "--tag", "db")["results"]
    (card,) = burr.json("list", "--tag", "db")["results"]
    assert task == {"id": card["id"], "text": "Measure", "path": card["path"], "line": 8}
    assert card.keys() == {"id", "title", "breadcrumb", "path", "tags"}


def test_lists_come_from_the_catalog_and_parse_no_note(notes, burr):
    burr("read")
    for command in (["list", "--where", "owner=Ann"], ["tags"], ["tasks"], ["links", "Pool"]):
        done = burr.run(*command, env=os.environ | {"PYTHONVERBOSE": "1"})
        assert done.stdout
        assert "import 'pyromark'" not in done.stderr
