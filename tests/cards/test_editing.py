import json
import re
import sys

import pytest

import burr_md
from burr_md import BurrError
from tests.support import commit, files, git, grow, shape, write


def changed_lines(repo):
    git(repo, "add", "-A")
    return [
        line for line in git(repo, "diff", "--cached", "-U0").splitlines() if re.match(r"[-+](?![-+])", line)
    ]


def test_a_new_card_is_one_plain_file(store, cards):
    card = burr_md.add(store, "Invoice totals drift", body="Off by a cent.")
    assert card.path == cards / f"invoice-totals-drift-{card.id}.md"
    header = f'---\ntitle: Invoice totals drift\nid: "?{card.id}"?\norder: a0\ncreated: {card.created}\n---\n'
    assert re.fullmatch(header + "Off by a cent.\n", card.path.read_text())


def test_a_retitle_a_reorder_and_an_archive_are_one_line_each(store, repo):
    grow(store, [{"Bugs": ["A", "B"]}, "Ideas"])
    commit(repo)
    burr_md.edit(store, "Bugs", title="Defects")
    assert changed_lines(repo) == ["-title: Bugs", "+title: Defects"]
    commit(repo)
    burr_md.move(store, "Defects", at=1)
    assert changed_lines(repo) == ["-order: a0", "+order: a2"]
    commit(repo)
    burr_md.archive(store, "Defects")
    assert changed_lines(repo) == ["+archived: true"]


def test_positions_count_active_siblings_only(store):
    grow(store, ["A", "B", "C"])
    burr_md.archive(store, "A")
    burr_md.add(store, "New", at=1)
    burr_md.add(store, "Last", at=99)
    assert shape(store) == ["A", "B", "New", "C", "Last"]


@pytest.mark.parametrize(
    ("card", "at", "order"), [("C", 1, "ACBD"), ("A", 1, "BACD"), ("D", 0, "DABC"), ("D", 2, "ABDC")]
)
def test_a_reorder_between_tied_keys_changes_one_line(store, repo, cards, card, at, order):
    for day, title in enumerate("ABCD", 1):
        key = "a1" if title == "D" else "a0"
        write(
            cards / f"{title}.md",
            f"---\ntitle: {title}\nid: aaaaaaa{day}\norder: {key}\ncreated: 2026-01-0{day}\n---\n",
        )
    commit(repo)
    burr_md.move(store, card, at=at)
    assert shape(store) == list(order)
    assert len(changed_lines(repo)) == 2


def test_cards_can_be_placed_among_another_tools_numbers_and_among_files_with_no_order(store, cards):
    write(cards / "ten.md", "---\norder: 10\n---\n")
    write(cards / "nine.md", "---\norder: 9\n---\n")
    write(cards / "b.md", "text\n")
    write(cards / "a.md", "---\norder: first\n---\n")
    burr_md.add(store, "Between", at=1)
    burr_md.add(store, "Appended")
    assert shape(store) == ["nine", "Between", "ten", "Appended", "a", "b"]
    burr_md.add(store, "Among", at=5)
    assert shape(store) == ["nine", "Between", "ten", "Appended", "a", "Among", "b"]
    assert (cards / "b.md").read_text() == "text\n"
    assert "previous-order: first" in (cards / "a.md").read_text()


def test_append_starts_a_line_and_pin_comes_and_goes(store):
    card = burr_md.add(store, "Rule", body="One")
    before = card.path.read_bytes()
    assert burr_md.edit(store, card.id, pin=True).pinned
    burr_md.edit(store, card.id, pin=False)
    assert card.path.read_bytes() == before
    assert burr_md.edit(store, card.id, append="Two").body == "One\nTwo"


def test_an_archived_card_stays_archived_when_moved_out(store):
    grow(store, [{"Old": ["Child"]}])
    burr_md.archive(store, "Old")
    assert burr_md.move(store, "Child", to="root").cards[0].archived


def test_several_cards_move_in_the_order_named_as_one_change(store):
    grow(store, ["A", {"B": ["B1"]}, {"To": ["X"]}])
    burr_md.move(store, "B", "B1", "A", to="To", at=0)
    assert shape(store) == [{"To": [{"B": ["B1"]}, "A", "X"]}]
    burr_md.undo(store)
    assert shape(store) == ["A", {"B": ["B1"]}, {"To": ["X"]}]


def test_a_card_that_loses_its_last_child_keeps_its_folder_and_takes_it_along(store):
    grow(store, [{"Parent": ["Child"]}, "Other"])
    burr_md.remove(store, "Child")
    assert (burr_md.read(store, "Parent").path.with_suffix("") / ".gitkeep").exists()
    moved = burr_md.move(store, "Parent", to="Other").cards[0]
    assert (moved.path.with_suffix("") / ".gitkeep").exists()
    burr_md.remove(store, "Other")
    assert [path.name for path in (store.root / "cards").iterdir()] == [".gitkeep"]


def test_hand_made_cards_keep_their_ids_through_a_move(store, cards):
    write(cards / "docs/guide/intro.md", "# Intro\n")
    write(cards / "docs/guide/logo.png", b"\x89PNG")
    target = burr_md.add(store, "Target")
    before = {title: burr_md.read(store, title).id for title in ("docs", "guide", "Intro")}
    burr_md.move(store, "docs", to="Target")
    assert {title: burr_md.read(store, title).id for title in before} == before
    assert (target.path.with_suffix("") / "docs/guide/logo.png").read_bytes() == b"\x89PNG"


def test_moving_onto_a_taken_name_overwrites_nothing(store, cards):
    write(cards / "a/README.md", "first\n")
    write(cards / "b/readme.md", "second\n")
    burr_md.move(store, "a/README", to="b")
    assert sorted(card.body for card in burr_md.read(store, "b").children) == ["first", "second"]
    assert shape(store) == ["a", {"b": ["README", "readme"]}]


def test_a_title_taken_from_a_heading_survives_a_new_body(store, cards):
    write(cards / "x.md", "# Real title\n\nText\n")
    assert burr_md.edit(store, "Real title", body="New").title == "Real title"


def chain(path, depth):
    card = None
    for level in reversed(range(depth)):
        card = {"id": f"a{level:07x}", "title": f"Level {level}", "children": [card] if card else []}
    return write(path, json.dumps({"version": 2, "cards": [card]}))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow shorter paths")
def test_two_hundred_levels_work(store, tmp_path):
    burr_md.import_cards(store, chain(tmp_path / "cards.json", 200))
    deepest = burr_md.add(store, "Deeper", parent="Level 199")
    assert deepest.path.name == f"{deepest.id}.md"
    burr_md.move(store, "Level 1", to="root")
    assert burr_md.find(store, "Deeper")[0].breadcrumb.count("›") == 199


def test_a_path_past_the_systems_limit_is_refused_whole(store, tmp_path):
    before = files(store)
    with pytest.raises(BurrError, match="less deep"):
        burr_md.import_cards(store, chain(tmp_path / "cards.json", 460))
    assert files(store) == before
    assert burr_md.add(store, "Still works").title == "Still works"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda s: burr_md.add(s, "  \n"), "cannot be empty"),
        (lambda s: burr_md.edit(s, "A", title=""), "cannot be empty"),
        (lambda s: burr_md.add(s, "X", at=-1), "negative"),
        (lambda s: burr_md.add(s, "X", parent="nope"), "No card"),
        (lambda s: burr_md.add(s, "X", body="x" * 6_000_000), "5 MB"),
        (lambda s: burr_md.remove(s, "A", "nope"), "No card"),
        (lambda s: burr_md.archive(s, "Twin"), r"ambiguous.*A › Twin.*|ambiguous.*B › Twin"),
        (lambda s: burr_md.move(s, "A", to="A"), "own subtree"),
        (lambda s: burr_md.move(s, "B", "A", to="A/Twin"), "own subtree"),
        (lambda s: burr_md.move(s, "A/Twin", "B/Twin", at=0), "different parents"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(store, attempt, message):
    grow(store, [{"A": ["Twin"]}, {"B": ["Twin"]}])
    before = files(store)
    with pytest.raises(BurrError, match=message):
        attempt(store)
    assert files(store) == before


@pytest.mark.parametrize(
    "command", ["archive", "unarchive", "remove", "move", "move Here --to", "add New --parent"]
)
def test_a_search_hit_that_is_not_a_card_of_this_store_is_refused_with_its_whereabouts(store, burr, command):
    grow(store, ["Here"])
    mine = burr_md.add(store.home, "Mine")
    fix = burr_md.resolve(store, "KeyError: 'port'", cause="Unset.", fix="Set it.", verification="3 passed")
    for reference, remedy in (
        (mine.id, "add --global"),
        (fix.id, "memory (playbook)"),
        ("Gone", "burr find"),
    ):
        assert remedy in burr.refuses(*command.split(), reference)
    assert (shape(store), shape(store.home)) == (["Here"], ["Mine"])


def test_a_projects_card_that_is_sought_at_home_is_refused_with_its_whereabouts(store, burr):
    grow(store, ["Here"])
    assert "leave out --global" in burr.refuses("archive", "Here", "--global")
