"""A folder that has not changed is not read again. Nothing may hide behind that."""

import os
import shutil

import pytest

import burr_md
from burr_md.store.layout import disk
from burr_md.store.read.scan import Scan
from tests.support import settle, shape, write


@pytest.fixture
def settled(store, cards):
    write(cards / "a/b/one.md", "# One\n")
    (cards / "a/empty").mkdir()
    settle(store)
    return burr_md.open_store()


@pytest.fixture
def scans(monkeypatch):
    made, real = [], Scan._stat_entries
    monkeypatch.setattr(
        Scan, "_stat_entries", lambda *args: made.extend(filter(None, args[1:2])) or real(*args)
    )
    return made


def test_only_a_changed_folder_is_read_again(settled, cards, scans):
    write(cards / "a/two.md", "")
    assert shape(settled) == [{"a": [{"b": ["One"]}, "two"]}]
    assert scans == ["cards/a/"]


def test_all_are_read_where_folders_are_not_seen_to_keep_time(settled, scans):
    os.utime(settled.cache(), ns=(0, 0))
    settled.refresh()
    assert sorted(scans) == ["cards/", "cards/a/", "cards/a/b/", "cards/a/empty/"]


def keeping_times(path, deed):
    before = path.stat()
    deed()
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def swap_for_a_link(folder):
    folder.symlink_to(folder.rename(folder.parents[2] / "elsewhere"))


@pytest.mark.parametrize(
    ("deed", "expected"),
    [
        (lambda a: write(a / "b/one.md", "# Uno\n"), [{"a": [{"b": ["Uno"]}]}]),
        (lambda a: write(a / "empty/new.md", ""), [{"a": [{"b": ["One"]}, {"empty": ["new"]}]}]),
        (lambda a: keeping_times(a, lambda: write(a / "c.md", "")), [{"a": [{"b": ["One"]}, "c"]}]),
        (lambda a: (a / "b").rename(a / "c"), [{"a": [{"c": ["One"]}]}]),
        (lambda a: (a / "b/one.md").unlink(), []),
        (lambda a: os.truncate(a / "b/one.md", disk.NOTE_LIMIT + 1), []),
        (shutil.rmtree, []),
        (swap_for_a_link, []),
    ],
)
def test_every_change_to_a_settled_store_is_seen(settled, cards, deed, expected):
    deed(cards / "a")
    assert shape(settled) == expected
    settle(settled)
    assert shape(burr_md.open_store()) == expected


def test_a_file_that_was_too_large_is_seen_when_it_shrinks(settled, cards):
    os.truncate(cards / "a/b/one.md", disk.NOTE_LIMIT + 1)
    settle(settled)
    os.truncate(cards / "a/b/one.md", len("# One\n"))
    assert shape(settled) == [{"a": [{"b": ["One"]}]}]


def test_a_card_that_is_added_and_at_once_deleted_by_hand_is_gone(settled):
    burr_md.add(settled, "Brief").path.unlink()
    assert shape(burr_md.open_store()) == [{"a": [{"b": ["One"]}]}]
