import json
import os
import resource

import pytest

import burr_md
from burr_md import BurrError
from burr_md.cards.tidy import tidy
from tests.support import FIXTURES, files, shape, write

SAMPLE = FIXTURES / "burrow/cards.json"


def card(card_id, title="T", **more):
    defaults = {"created": "2026-01-01T00:00:00.000Z", "archived": False, "body": "", "children": []}
    return {"id": card_id, "title": title, **defaults, **more}


def test_import_then_export_gives_the_same_data_and_keeps_the_settings(store):
    assert burr_md.import_cards(store, SAMPLE) == burr_md.Imported(14, 0)
    assert burr_md.export_cards(burr_md.open_store()) == json.loads(SAMPLE.read_text())
    assert json.loads((store.root / "config.json").read_text()) == {
        "format": 1,
        "loadMode": "index",
        "indexDepth": 2,
        "triggerPreset": "custom",
        "triggerWords": ["jot this"],
    }


def test_only_the_card_that_was_archived_carries_the_flag(store):
    burr_md.import_cards(store, SAMPLE)
    assert sum(b"archived" in data for data in files(store).values()) == 1


def test_a_card_flagged_active_below_an_archived_one_is_hidden_and_exported_as_it_came(store, tmp_path):
    data = {
        "version": 2,
        "cards": [card("aaaaaaa1", archived=True, children=[card("aaaaaaa2", pinned=True)])],
    }
    burr_md.import_cards(store, write(tmp_path / "cards.json", json.dumps(data)))
    assert burr_md.read(store, "aaaaaaa2").archived
    assert burr_md.export_cards(store) == data


def test_repeating_an_import_adds_only_what_is_new_and_keeps_later_edits(store, tmp_path):
    burr_md.import_cards(store, SAMPLE)
    burr_md.edit(store, "Bugs", title="Defects")
    data = json.loads(SAMPLE.read_text())
    data["cards"][0]["children"].append(card("aaaaaaa1", "New"))
    assert burr_md.import_cards(store, write(tmp_path / "cards.json", json.dumps(data))) == burr_md.Imported(
        1, 14
    )
    assert shape(store, "Defects")[-1] == "New"


def test_version_one_is_understood(store, tmp_path):
    child = {"id": "aaaaaaa2", "title": "Child", "position": 0, "notes": "n"}
    top = {"id": "aaaaaaa1", "title": "Top", "children": {"ordering": "custom", "items": [child]}}
    burr_md.import_cards(store, write(tmp_path / "old.json", json.dumps({"version": 1, "items": [top]})))
    assert burr_md.read(store, "Top/Child").body == "n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_resaved_file_gives_the_same_cards(store, tmp_path, encoding):
    text = SAMPLE.read_text().replace("\n", "\r\n").replace('"version": 2,', '"version": 2, // mine')
    burr_md.import_cards(store, write(tmp_path / "cards.json", text.encode(encoding)))
    assert burr_md.export_cards(store) == json.loads(SAMPLE.read_text())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"cards": [', "cards.json:1: not valid JSON"),
        ("[]", "not a Burrow"),
        ({"version": 3, "cards": []}, "versions 1 and 2"),
        ({"cards": [card("aaaaaaa1"), 7]}, r"cards\[1\], a card is not"),
        ({"cards": [card("../../x")]}, "not eight hex digits"),
        ({"cards": [card("aaaaaaa1", children=[card("aaaaaaa1")])]}, "two cards"),
        ({"cards": [card("aaaaaaa1", title=" ")]}, "title"),
        ({"cards": [card("aaaaaaa1", body=["x"])]}, "body"),
        ({"cards": [card("aaaaaaa1", children="x")]}, "children"),
        ({"cards": [card("aaaaaaa1", created="03/04/2026")]}, "ambiguous"),
    ],
)
def test_a_malformed_file_is_refused_whole(store, tmp_path, content, message):
    before = files(store)
    with pytest.raises(BurrError, match=message):
        burr_md.import_cards(
            store,
            write(tmp_path / "cards.json", content if isinstance(content, str) else json.dumps(content)),
        )
    assert files(store) == before


@pytest.fixture
def docs(tmp_path):
    write(tmp_path / "docs/intro.md", b"\xef\xbb\xbf# Welcome\r\n")
    write(tmp_path / "docs/api/calls.markdown", "---\ntitle: Calls\nsection: 1\n---\n")
    write(tmp_path / "docs/api/flow.png", b"\x89PNG\0")
    write(tmp_path / "docs/.git/config", "")
    os.symlink(write(tmp_path / "secret.md", "private"), tmp_path / "docs/link.md")
    return tmp_path / "docs"


def test_a_folder_is_copied_as_it_is(store, docs, notices):
    parent = burr_md.add(store, "Reference")
    assert burr_md.import_cards(store, docs, parent="Reference").added == 2
    assert shape(store, "Reference") == [{"docs": [{"api": ["Calls"]}, "Welcome"]}]
    copy = parent.path.with_suffix("") / "docs"
    copied = {str(path.relative_to(copy)): path.read_bytes() for path in copy.rglob("*") if path.is_file()}
    assert copied == {
        name: (docs / name).read_bytes() for name in ("intro.md", "api/calls.markdown", "api/flow.png")
    }
    assert any("link.md: it is a link" in notice for notice in notices)


def test_a_folder_is_not_duplicated_even_after_its_cards_have_been_edited_and_renamed(store, docs):
    burr_md.import_cards(store, docs)
    burr_md.edit(store, "Welcome", append="More.")
    assert burr_md.import_cards(store, docs) == burr_md.Imported(0, 2)
    burr_md.move(store, "docs", to=burr_md.add(store, "Elsewhere").id)
    before = files(store)
    assert burr_md.import_cards(store, docs) == burr_md.Imported(0, 2)
    assert files(store) == before


def test_a_missing_path_or_a_folder_with_no_markdown_is_refused(store, tmp_path):
    with pytest.raises(BurrError, match="no file or folder"):
        burr_md.import_cards(store, tmp_path / "nope")
    with pytest.raises(BurrError, match="no Markdown"):
        burr_md.import_cards(store, write(tmp_path / "code/a.py", "").parent)


def test_a_folder_is_not_duplicated_after_its_parent_has_been_renamed(store, docs):
    burr_md.import_cards(store, docs, parent=burr_md.add(store, "Old").id)
    burr_md.edit(store, "Old", title="New")
    tidy(store)
    assert burr_md.import_cards(store, docs, parent="New") == burr_md.Imported(0, 2)


def test_another_note_with_the_same_foreign_id_is_not_taken_for_a_repeat(store, tmp_path):
    for version in ("v1", "v2"):
        write(tmp_path / version / "intro.md", f"---\nid: intro\ntitle: Intro\n---\nAbout {version}\n")
        assert burr_md.import_cards(store, tmp_path / version).added == 1


def test_an_export_with_another_tools_ids_can_be_imported(store, cards, tmp_path):
    write(cards / "ticket.md", "---\nid: JIRA-12\n---\n")
    write(cards / "ticket/kid.md", "---\nid: intro\n---\n")
    exported = burr_md.export_cards(store)
    burr_md.import_cards(store.home, write(tmp_path / "cards.json", json.dumps(exported)))
    assert burr_md.export_cards(store.home) == exported


@pytest.mark.parametrize("name", ["big.md", "big.json", ".burr/config.json"])
def test_a_file_over_its_limit_is_refused_by_its_size_unread(store, repo, burr, name):
    os.truncate(write(repo / name, ""), 2**30)

    def little_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))

    command = ["add", "x"] if "config" in name else ["import", name]
    assert "too large (1,024.0 MB" in burr.refuses(*command, preexec_fn=little_memory)
