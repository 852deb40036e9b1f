import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import burr_md
from burr_md.store import glance
from burr_md.store.lock import locked
from tests.support import shape, titles, write

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def listed_ahead(monkeypatch):
    """A store whose listing a child process has finished."""
    monkeypatch.setattr(glance, "_WORTH_A_PROCESS", 0)
    glance.glance_ahead(store := burr_md.open_store())
    for child, _, _ in glance._ahead[store.root].children:
        os.waitpid(child, 0)
    return store


def test_a_listing_made_ahead_is_used_once(store, cards, monkeypatch):
    write(cards / "a.md", "")
    ahead = listed_ahead(monkeypatch)
    write(cards / "b.md", "")
    assert titles(burr_md.read(ahead).children) == ["a"]
    assert titles(burr_md.read(ahead).children) == ["a", "b"]


@pytest.mark.parametrize("other", [("add", "b"), ("read",)])
def test_it_is_dropped_if_another_burr_has_written_or_recorded_since(store, cards, burr, monkeypatch, other):
    ahead = listed_ahead(monkeypatch)
    write(cards / "a.md", "")
    burr(*other)
    burr_md.add(ahead, "c")
    assert "a" in titles(burr_md.read(ahead).children)
    assert "remove" not in burr("log")


def test_it_is_dropped_after_a_wait_for_the_lock(store, cards, monkeypatch):
    parent = burr_md.add(store, "Parent")
    ahead = listed_ahead(monkeypatch)
    with ThreadPoolExecutor() as pool, locked(store.local / "lock"):
        removal = pool.submit(burr_md.remove, ahead, "Parent")
        while glance._ahead and not removal.done():
            time.sleep(0.01)
        write(parent.path.with_suffix("") / "kid.md", "")
    assert removal.result().total == 2


def test_commands_on_a_large_store_see_every_edit(store, cards, burr):
    for number in range(2000):
        write(cards / f"{number % 20}/{number}.md", f"# Note {number}\n")
    burr("read")
    assert (store.cache() / "catalog").stat().st_size > glance._WORTH_A_PROCESS
    with subprocess.Popen(
        [*burr.command, "search", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as waiting:
        time.sleep(1)
        write(cards / "3/3.md", "# Zeppelin\n")
        assert b"Zeppelin" in waiting.communicate(b"zeppelin")[0]
    assert "Zeppelin" in burr("find", "zep")
    (cards / "3/3.md").unlink()
    burr("add", "Last")
    summaries = [change["summary"] for change in burr.json("log")["changes"][:3]]
    assert summaries == ['add "Last"', 'remove "Zeppelin"', 'edit "Zeppelin"']


def test_several_children_share_the_folders(store, cards, monkeypatch):
    for name in "abc":
        write(cards / name / "old.md", "")
    store.refresh()
    (cards / "a/old.md").unlink()
    write(cards / "b/new/deep.md", "")
    monkeypatch.setattr(glance, "_WORTH_ANOTHER", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    ahead = listed_ahead(monkeypatch)
    assert len(glance._ahead[store.root].children) == 3
    assert shape(ahead) == [{"b": [{"new": ["deep"]}, "old"]}, {"c": ["old"]}]


def test_a_child_that_dies_costs_only_time(store, cards, monkeypatch):
    write(cards / "a.md", "")
    with monkeypatch.context() as patch:
        patch.setattr(glance, "_list_in_child", lambda *_: os._exit(1))
        ahead = listed_ahead(monkeypatch)
    assert shape(ahead) == ["a"]
