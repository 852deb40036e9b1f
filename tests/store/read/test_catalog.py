"""The catalog is a cache: whatever befalls it costs time, and never an answer."""

import os
import sqlite3
from contextlib import closing

import pytest

import burr_md
from burr_md.cards import outlines
from burr_md.store.notes import opening
from burr_md.store.read import reader
from tests.support import settle, shape, titles, write


@pytest.fixture
def saved(store, cards):
    for number in range(200):
        write(cards / f"{number % 20}/{number}.md", f"# Note {number}\n")
    settle(store)
    return store.cache() / "catalog.sqlite"


def found(text):
    return titles(burr_md.find(burr_md.open_store(), text))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_what_has_been_read_once_is_not_read_again_and_a_plain_read_saves_nothing(saved, cards, monkeypatch):
    write(cards / "3/3.md", "# Zeppelin\n")
    (cards / "4/4.md").unlink()
    settle(burr_md.open_store())
    before = saved.stat().st_ino
    monkeypatch.delattr(reader.Reader, "_read_new")
    assert (found("zep"), "Note 4" in found("note 4"), saved.stat().st_ino) == (["Zeppelin"], False, before)


def test_a_moved_note_is_not_parsed_again(saved, cards, monkeypatch):
    (cards / "3").rename(cards / "moved")
    monkeypatch.setattr(opening, "parse_note", None)
    assert burr_md.read(burr_md.open_store(), "moved/Note 3").path == cards / "moved/3.md"


@pytest.mark.parametrize(
    "harm",
    [
        os.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: os.truncate(path, path.stat().st_size // 2),
        lambda path: path.write_bytes(path.read_bytes().replace(b"ote 17", b"ote 99")),
        lambda path: sql(path, "DELETE FROM files WHERE title = 'Note 17'"),
        lambda path: sql(path, "DROP TABLE files"),
        lambda path: (path.unlink(), path.mkdir()),
    ],
    ids=["deleted", "emptied", "cut short", "a few bytes", "a row", "a table", "a folder in its place"],
)
def test_a_damaged_catalog_gives_the_same_answers(saved, store, harm):
    expected = found("note 17")
    harm(saved)
    assert found("note 17") == titles(burr_md.find(store, "note 17")) == expected != []


def test_one_from_another_version_is_not_believed(saved, monkeypatch):
    monkeypatch.setattr(reader, "VERSION", reader.VERSION + 1)
    assert burr_md.open_store().reader._snapshot.digest == 0
    assert found("note 199") == ["Note 199"]


def test_a_lock_on_it_holds_nobody_up(saved, cards, burr):
    with closing(sqlite3.connect(saved)) as db:
        db.execute("BEGIN EXCLUSIVE")
        write(cards / "3/3.md", "# Zeppelin\n")
        burr("add", "Balloon")
        assert "Zeppelin" in burr("find", "zep")


def test_an_older_catalog_that_is_saved_late_hides_no_change(saved, cards):
    older = saved.read_bytes()
    burr_md.add(burr_md.open_store(), "Zeppelin")
    burr_md.remove(burr_md.open_store(), "Note 199")
    saved.write_bytes(older)
    assert (found("zep"), found("note 199")) == (["Zeppelin"], [])


def test_links_tags_and_fields_follow_the_notes(store, cards):
    header = "---\ntitle: T\ntags: [a, '#b/c']\nowner: Ann\nlangs: [py, go]\n---\n"
    body = "See [x](a%20b.md) and ![[pic.png]] #later\n\n`[no](c.md) #no`\n\n[ref]: <d e.md>\n"
    path = write(cards / "note.md", header + body)

    def rows(columns, table):
        store.refresh()
        return sql(store.cache() / "catalog.sqlite", f"SELECT {columns} FROM {table} ORDER BY position")

    expected = [(7, "link", "a%20b.md"), (7, "embed", "pic.png"), (11, "definition", "d e.md")]
    assert rows("line, kind, target", "links") == expected
    assert rows("tag", "tags") == [("a",), ("b/c",), ("later",)]
    path = path.rename(cards / "renamed.md")
    assert rows("key, value", "fields") == [("owner", '"Ann"'), ("langs", '["py", "go"]')]
    path.write_text("Nothing")
    assert [rows("blob", table) for table in ("links", "tags", "fields")] == [[], [], []]


def test_a_name_that_is_not_valid_text_is_still_a_card(store, cards):
    write(cards / os.fsdecode(b"caf\xe9") / os.fsdecode(b"th\xe9.md"), "apple")
    settle(store)
    again = burr_md.open_store()
    assert len(burr_md.search(again, "apple")) == len(burr_md.find(again, "th")) == len(shape(again)) == 1


def test_no_query_of_a_read_goes_through_all_files_for_each_folder(store, cards):
    def steps(folders):
        for number in range(folders):
            write(cards / f"{number}/note.md", f"Note {number}\n")
        settle(store)
        fresh, counted = burr_md.open_store(), []
        fresh.reader.look().catalog.db.set_progress_handler(lambda: counted.append(1), 10)
        assert outlines.page(fresh, None, 1, "active", bodies=False).outline.active_descendants == 2 * folders
        return len(counted)

    few = steps(50)
    assert 0 < steps(200) < 5 * few


def test_a_catalog_forgets_a_folder_that_is_emptied_and_an_id_that_is_no_longer_shared(store, cards):
    for name in ("kept/a.md", "gone/a.md"):
        write(cards / name, "---\nid: 0badc0de\n---\n")
    assert store.refresh().catalog.rows("SELECT id FROM shared_ids") == [("0badc0de",)]
    (cards / "gone/a.md").unlink()
    after = store.refresh().catalog
    assert after.rows("SELECT id FROM shared_ids") == []
    assert [path for (path,) in after.rows("SELECT path FROM folder_ids") if b"/" in path] == [b"cards/kept"]
