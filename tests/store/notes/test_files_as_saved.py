import os
import time

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import burr_md
from burr_md import BurrError
from burr_md.store.notes.document import Document, new_note
from burr_md.store.notes.opening import read_facts
from tests.support import files, shape, titles, write

CLEAN = "---\ntitle: Größe\nid: 3f9a1c07\norder: a0\ncreated: 2026-03-07T00:00:00.000Z\n---\nZwei\n\ncafé\n"
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank line above": lambda text: f"\n{text}".encode(),
    "capital keys": lambda text: text.replace("title:", "Title:").replace("id:", "ID:").encode(),
}


def only_card(store):
    (card,) = burr_md.read(store, include_archived=True).children
    return card


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_however_it_was_saved_it_reads_the_same_and_an_edit_keeps_the_way(store, cards, save):
    path = write(cards / "x.md", save(CLEAN))
    card = only_card(store)
    assert (card.id, card.title, card.body) == ("3f9a1c07", "Größe", "Zwei\n\ncafé")
    assert [hit.line for hit in burr_md.search(store, "cafe")] == [10 if path.read_bytes()[0] == 10 else 9]
    burr_md.edit(store, card.id, title="Maß")
    assert path.read_bytes() == save(CLEAN.replace("Größe", "Maß"))


def test_text_that_the_files_encoding_cannot_hold_is_refused_with_the_cause(store, cards):
    path = write(cards / "x.md", CLEAN.encode("cp1252"))
    with pytest.raises(BurrError, match=r"cards/x\.md .* cp1252, and that has no '缓'"):
        burr_md.edit(store, "Größe", append="缓存")
    assert path.read_bytes() == CLEAN.encode("cp1252")


@pytest.mark.parametrize(
    ("encoding", "text", "more"),
    [
        (
            "shift_jis",
            "データベースの接続がタイムアウトしました。設定を確認してください。",
            "再起動で直りました。",
        ),
        (
            "euc_jp",
            "データベースの接続がタイムアウトしました。設定を確認してください。",
            "再起動で直りました。",
        ),
        ("gbk", "数据库连接超时，请检查网络设置和防火墙规则。", "重启以后恢复正常。"),
        ("big5", "資料庫連線逾時，請檢查網路設定與防火牆規則。", "重新啟動後恢復正常。"),
        ("euc_kr", "데이터베이스 연결 시간이 초과되었습니다. 설정을 확인하세요.", "다시 시작했습니다."),
        ("cp1251", "Соединение с базой данных прервано. Проверьте настройки.", "Помог перезапуск."),
        ("cp1252", "A naïve retry won’t help.", "It costs £5."),
    ],
)
def test_a_note_in_an_older_encoding_is_read_and_edited_in_it(store, cards, encoding, text, more):
    path = write(cards / "x.md", f"---\nid: 3f9a1c07\n---\n{text}\n".encode(encoding))
    assert burr_md.edit(store, "x", append=more).body == f"{text}\n{more}"
    assert path.read_bytes() == f"---\nid: 3f9a1c07\n---\n{text}\n{more}\n".encode(encoding)


@pytest.mark.parametrize(
    "text", ["naïve", "½ cup", "it’s", "5 €", "## Pestaña", "Questo è un paragrafo.", "à faire", "x × y ± 1"]
)
def test_a_short_line_of_windows_1252_reads_as_that(store, cards, text):
    write(cards / "x.md", text.encode("cp1252"))
    assert only_card(store).body == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("Größe für café ".encode() + b"\xe9!", "Größe für café \ufffd!"),
        ("\x1b[31mé\x1b[0m".encode(), "\x1b[31mé\x1b[0m"),
        ("No byte order mark".encode("utf-16-le"), "No byte order mark"),
    ],
)
def test_unicode_that_is_damaged_coloured_or_unmarked_is_still_unicode(store, cards, data, text):
    path = write(cards / "x.md", data)
    assert burr_md.edit(store, "x", pin=True).body == text
    assert path.read_bytes().endswith(data)


@pytest.mark.parametrize("card_id", ["00123456", "1234e567", "intro"])
@pytest.mark.parametrize("title", ["1.10", "no", "2026-03-01", "null", "[WIP]", "Fix #12", "!important"])
def test_scalars_are_the_text_that_was_typed(card_id, title):
    facts = read_facts(f"---\ntitle: {title}\nid: {card_id}\n---\n".encode())
    assert (facts.id, facts.title, facts.is_faulty) == (card_id, title, False)


@pytest.mark.parametrize(
    ("lines", "title", "line"),
    [
        ("id: a1b2c3d4\ntitle: KeyError: 'uid'", "KeyError: 'uid'", 3),
        ('title: "Unclosed quote\nid: a1b2c3d4', "Unclosed quote", 2),
        ("id: a1b2c3d4\n\ttitle: With a tab", "With a tab", 3),
        ("title: First\nid: a1b2c3d4\ntitle: Second", "First", 4),
        ("title: Fine\nid: a1b2c3d4\ntags: [a, b", "Fine", 4),
        ("title: Fine\nid: a1b2c3d4\ncreated: 03/07/2026", "Fine", 4),
    ],
)
def test_bad_frontmatter_costs_nothing_but_a_finding(store, cards, burr, lines, title, line):
    write(cards / "x.md", f"---\n{lines}\n---\nBody\n")
    assert (only_card(store).id, only_card(store).title, only_card(store).body) == ("a1b2c3d4", title, "Body")
    assert titles(burr_md.search(store, title)) == [title]
    assert f".burr/cards/x.md:{line}: " in burr.run("doctor").stdout


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-03-07", "2026-03-07T00:00:00.000Z"),
        ("2026-03-07 19:08", "2026-03-07T19:08:00.000Z"),
        ("March 7, 2026", "2026-03-07T00:00:00.000Z"),
        ("Sat, 7th Mar 2026 7:08pm", "2026-03-07T19:08:00.000Z"),
        ("25.12.2026", "2026-12-25T00:00:00.000Z"),
        ("2026/3/7", "2026-03-07T00:00:00.000Z"),
        ("2026-03-07 19:08:00 +0100", "2026-03-07T18:08:00.000Z"),
        ("2026年3月7日", "2026-03-07T00:00:00.000Z"),
        ("Sept 7 2026 at 19:08 UTC", "2026-09-07T19:08:00.000Z"),
        ("03/07/2026", None),
        ("March 2026", None),
        ("7 March", None),
        ("25/12/26", None),
        ("March 7, 2026 19:08 CST", None),
        ("", None),
    ],
)
def test_dates_are_understood_but_never_guessed(typed, meant):
    facts = read_facts(f"---\nARCHIVED: Yes\nCreated: {typed}\n---\n".encode())
    assert (facts.created, facts.archived, facts.is_faulty) == (meant, True, bool(typed) and not meant)


@pytest.mark.parametrize(
    ("name", "text", "title", "body"),
    [
        ("plain.md", "Just text.\n", "plain", "Just text."),
        ("h.md", "```\n# code\n```\n## Heading ##\n", "h", "```\n# code\n```\n## Heading ##"),
        ("s.md", "Setext\n======\n", "Setext", "Setext\n======"),
        ("empty.md", "", "empty", ""),
        ("bare.MD", "---\n---\nText\n", "bare", "Text"),
        ("rule.markdown", "---\nProse here.\n\n---\nMore\n", "rule", "---\nProse here.\n\n---\nMore"),
        (
            "m.md",
            "---\n# Meeting\nCreated: last week\nWe chose.\n---\n",
            "m",
            "---\n# Meeting\nCreated: last week\nWe chose.\n---",
        ),
        ("open.md", "---\ntitle: never closed\n", "open", "---\ntitle: never closed"),
        ("t.md", '+++\n# note\ntitle = "Hugo"\n+++\n', "Hugo", ""),
    ],
)
def test_any_markdown_file_is_a_card_and_keeps_its_text_and_id_when_changed(
    store, cards, name, text, title, body
):
    write(cards / name, text)
    before = only_card(store)
    assert (before.title, before.body) == (title, body)
    after = burr_md.edit(store, before.id, pin=True)
    assert (after.id, after.title, after.body) == (before.id, title, body)


def test_a_retitle_changes_only_the_titles_lines(store, cards):
    around = "---\n# mine\ntags: [a, b]\n{}\n\ncontent: x  # why\nid: 3f9a1c07\nlist:\n- 1\n---\n  Body\n\n"
    for old, new in (
        ("title: >\n  Two\n  lines", "title: New"),
        ('title: "Old"  # note', "title: New  # note"),
    ):
        path = write(cards / "x.md", around.format(old))
        burr_md.edit(store, "3f9a1c07", title="New")
        assert path.read_text() == around.format(new)


def test_an_id_that_burr_cannot_use_is_kept_under_another_key(store, cards):
    path = write(cards / "x.md", "---\nid: ../../etc\n---\n")
    card = burr_md.edit(store, "x", pin=True)
    assert Document(path.read_bytes()).values == {"id": card.id, "previous-id": "../../etc", "pinned": "true"}


@pytest.mark.parametrize("title", ["CON", "..", "a/b", "🎉", "Agents", "长" * 350, "[red]x[/]", " -x: #y "])
def test_any_title_gets_a_safe_name_even_twice(store, cards, title):
    made = [burr_md.add(store, title) for _ in range(2)]
    assert shape(store) == [title, title]
    for card in made:
        assert card.path.parent == cards
        assert card.path.name.endswith(f"{card.id}.md")
        assert len(os.fsencode(card.path.name)) <= 52


def test_droppings_are_not_cards_and_are_never_deleted_unrecoverably(store, notices):
    parent = burr_md.add(store, "Parent")
    for name in (".obsidian/a.md", ".DS_Store", "x.md~", ".x.md.swp", "#x.md#", "shot.png"):
        write(parent.path.with_suffix("") / name, "kept")
    target = burr_md.add(store, "Target")
    before = files(store)
    burr_md.move(store, "Parent", to="Target")
    assert sum(name.startswith(f"cards/{target.path.stem}/") for name in files(store)) == 7
    burr_md.remove(store, "Parent")
    assert shape(store) == ["Target"]
    burr_md.undo(store)
    burr_md.undo(store)
    assert (files(store), notices) == (before, [])


def test_a_card_with_conflict_markers_is_flagged_and_cannot_be_changed(store, cards, burr):
    write(
        cards / "x.md",
        "---\n<<<<<<< HEAD\ntitle: Ours\n=======\ntitle: Theirs\n>>>>>>> b\nid: 3f9a1c07\n---\n",
    )
    burr_md.add(store, "Quoting one", body="```\n<<<<<<< a\n=======\n>>>>>>> b\n```")
    burr_md.edit(store, "Quoting one", pin=True)
    assert "[3f9a1c07] Ours [conflict]" in burr("read")
    for attempt in (burr_md.archive, burr_md.remove, lambda s, c: burr_md.move(s, c, to="Quoting one")):
        with pytest.raises(BurrError, match=r"conflict markers, at cards/x\.md:2"):
            attempt(store, "Ours")


def test_what_cannot_be_a_note_is_skipped_quickly_with_a_notice(store, cards, notices):
    bomb = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9))
    write(cards / "bomb.md", f"---\na0: &a0 x\n{bomb}---\n")
    write(cards / "deep.md", f"---\ntitle: {'[' * 500}{']' * 500}\n---\n")
    write(cards / "binary.md", b"\x89PNG\r\n\x1a\n\0\0\0")
    os.truncate(write(cards / "huge.md", ""), 50 * 2**20)
    os.mkfifo(cards / "pipe.md")
    write(cards / "good.md", "apple")
    started = time.process_time()
    assert titles(burr_md.search(store, "apple")) == shape(store) == ["good"]
    assert time.process_time() - started < 5
    assert [notice.split(".md: ")[0].rpartition("/")[2] for notice in notices] == [
        "binary",
        "bomb",
        "deep",
        "huge",
        "pipe",
    ]


awkward = st.lists(
    st.sampled_from([*"\n\r\t \"'\\#:-[{&*!|>%\0\x85\u2028\ufeffa1é缓", "---\n", "...", "no"])
).map("".join)
any_text = st.text() | awkward


@settings(max_examples=600)
@given(any_text.filter(str.strip), any_text)
def test_any_title_and_body_survive_a_write_and_a_read(title, body):
    data = new_note({"title": title, "id": "00123456"}, body)
    facts = read_facts(data)
    assert (facts.title, facts.id, facts.is_faulty, Document(data).body) == (title, "00123456", False, body)
    assert yaml.safe_load(data.decode()[4:].split("\n---\n")[0]) == {"title": title, "id": "00123456"}


@settings(max_examples=30)
@given(any_text.filter(str.strip), any_text)
def test_any_title_and_body_survive_the_whole_store(store, title, body):
    card = burr_md.add(store, title, body=body, redact=False)
    again = burr_md.read(burr_md.open_store(), card.id)
    assert (again.title, again.body) == (title, body)


HEADER_LINES = [
    "# comment",
    "",
    "tags: [a, b]",
    "list:\n- x\n- y",
    "note: |\n  title: no\n\n  # kept",
    "bad: a: b",
    "k: 'v'  # c",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(HEADER_LINES), unique=True),
    st.integers(0, 7),
    st.sampled_from(["Old", '"Old"', ">-\n  Old\n  one", "'Old\n  one'", "Bad: old"]),
    st.text(st.characters(codec="cp1252", exclude_characters="\r")),
    st.sampled_from(["bom", "crlf", "utf-16", "windows-1252", "blank line above"]),
)
def test_an_edit_leaves_every_other_byte_alone(lines, at, old, body, way):
    def note(title):
        header = "\n".join([*lines[:at], f"title: {title}", *lines[at:], "id: 3f9a1c07"])
        return SAVED_AS[way](f"---\n{header}\n---\n{body}")

    document = Document(note(old))
    document.set("title", "New")
    document.set("archived", True)
    document.unset("archived")
    assert document.to_bytes() == note("New")


@settings(max_examples=400)
@given(st.binary() | awkward.map(lambda text: f"---\ntitle: {text}\n---\n{text}".encode()))
def test_any_bytes_can_be_read_and_come_back_unchanged(data):
    read_facts(data)
    assert Document(data).to_bytes() == data
