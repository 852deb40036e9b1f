"""YAML, TOML and JSON frontmatter are read alike, and each is edited in place."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import burr_md
from burr_md import BurrError
from burr_md.store.notes.document import Document
from tests.support import files, write

TOML = """+++
# mine
Title = {}  # why
weight = 1.10
created = 2026-03-07T19:08:00Z
tags = [
  "a",  # first
]

[extra]
title = 'Not this one'
+++

Body
"""
JSON = (
    '{{\n    "title" : {},\n    "weight": 1.10,\n    "created": "2026-03-07T19:08:00Z", "tags": ["a"]\n}}\n'
)
FORMS = {
    "toml": TOML,
    "toml after dashes": TOML.replace("+++", "---toml", 1).replace("+++", "---"),
    "json": f"{JSON}\nBody\n",
    "json between dashes": f"---\n{JSON}---\n\nBody\n",
    "json, named": f"---json\n{JSON}---\n\nBody\n",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_it_is_read_as_typed_and_a_retitle_changes_only_the_title(store, cards, burr, form, newline):
    path = write(cards / "page.md", form.format('"Old"').replace("\n", newline))
    card = burr_md.read(store, "Old")
    assert (card.created, card.body) == ("2026-03-07T19:08:00Z", "\nBody")
    assert Document(path.read_bytes()).values.items() >= {"weight": "1.10"}.items()
    burr("doctor")
    burr_md.edit(store, "Old", title='A "new" one')
    document = Document(path.read_bytes())
    assert document.get("id") == card.id
    document.unset("id")
    assert document.to_bytes().decode() == form.format(r'"A \"new\" one"').replace("\n", newline)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_commands_write_their_keys_in_the_notes_own_language_and_can_be_undone_later(store, cards, form):
    burr_md.add(store, "Parent")
    path = write(cards / "page.md", form.format('"Old"'))
    burr_md.move(store, "Old", to="Parent")
    burr_md.archive(store, "Old")
    (path,) = cards.glob("*/page.md")
    text = path.read_text()
    block = text[text.index("{") : text.rindex("}") + 1] if "{" in text else text.split("\n", 1)[1][:-10]
    values = json.loads(block) if "{" in text else tomllib.loads(block)
    assert (values["archived"], values["order"], values["weight"]) == (True, "a0", 1.1)
    write(path, text + "More\n")
    burr_md.undo(store)
    card = burr_md.read(store, "Old")
    assert (card.archived, card.body) == (False, "\nBody\nMore")


@pytest.mark.parametrize("form", ["+++\n+++\n", "---\n{}\n---\n", '{\n"a": 1\n}'])
@given(title=st.text(min_size=1), body=st.text())
def test_any_title_and_body_can_be_put_in_it(form, title, body):
    document = Document(form.encode())
    document.set("title", title)
    document.body = body
    again = Document(document.to_bytes())
    assert (again.get("title"), again.body, again.faults) == (title, body, [])


def test_a_broken_line_of_toml_costs_only_its_own_key(store, cards, burr):
    write(cards / "page.md", '+++\ntitle = Not quoted\nid = "3f9a1c07"\n+++\n')
    assert burr_md.read(store, "3f9a1c07").title == "Not quoted"
    assert "page.md:2: " in burr.run("doctor").stdout
    burr("doctor", "--fix")


@pytest.mark.parametrize("text", ["{\n  not: json\n}\nText", "+++\nJust prose\n+++\nText", "{\n"])
def test_what_only_looks_like_frontmatter_is_body(text):
    assert Document(text.encode()).text == text
    assert Document(text.encode()).header_length == 0


@pytest.mark.parametrize("header", ["---js\n{ title: 'X' }\n---\n", "---\n{title: page, a: b}\n---\n"])
def test_frontmatter_that_cannot_be_edited_is_refused_rather_than_given_a_second_block(store, cards, header):
    write(cards / "page.md", f"{header}Body\n")
    before = files(store)
    with pytest.raises(BurrError, match="cannot edit frontmatter"):
        burr_md.edit(store, "page", pin=True)
    assert (burr_md.read(store, "page").body, files(store)) == ("Body", before)


@pytest.mark.parametrize(
    ("typed", "created"),
    [
        ("1700000000123", "2023-11-14T22:13:20.123Z"),
        ("1700000000", "2023-11-14T22:13:20.000Z"),
        ("{{date}}", None),
        ('"{{date:YYYY-MM-DD}}"', None),
        ("<% tp.file.creation_date() %>", None),
        ("${CURRENT_YEAR}-${CURRENT_MONTH}", None),
    ],
)
def test_a_timestamp_is_a_date_and_a_templates_placeholder_is_no_fault(store, cards, burr, typed, created):
    write(cards / "page.md", f"---\ncreated: {typed}\ntopics:\n  - {{{{topic}}}}\n---\nBody\n")
    assert (burr_md.read(store, "page").created, burr_md.read(store, "page").body) == (created, "Body")
    assert burr.json("doctor")["problems"] == []


@settings(max_examples=500)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["id", "title", "tags", "no", "a-b"]),
            st.sampled_from(["{}", '"{}"', "a{}"]),
            st.text(st.sampled_from([*"a1 :#'\"\\{}[]<>,-?|&*!%@`~.é\t\x85\xa0\u2028\ufeff"]), max_size=5),
            st.sampled_from(["\n", "\r\n"]),
        ),
        max_size=2,
    )
)
def test_plain_values_are_read_as_the_yaml_parser_reads_them(lines):
    block = "".join(f"{key}: {form.format(value)}{end}" for key, form, value, end in lines)
    header = Document(f"---\nid: a1\n{block}---\n".encode())._header
    assert header._read() == header._parse()
