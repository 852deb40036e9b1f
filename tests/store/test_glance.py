import os
import select
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import burr_md
from burr_md.store import glance
from burr_md.store.lock import locked
from tests.support import shape, titles, write

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def listed_ahead(monkeypatch):
    """A store whose listing the helpers have finished."""
    monkeypatch.setattr(glance, "_WORTH_A_PROCESS", 0)
    glance.glance_ahead(store := burr_md.open_store())
    for helper in glance._ahead[store.root].helpers:
        select.select([helper._answers], [], [])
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


@pytest.fixture
def three_cores(store, cards, monkeypatch):
    for name in "abc":
        write(cards / name / "old.md", "")
    store.refresh()
    monkeypatch.setattr(glance, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(glance, "_WORTH_ANOTHER", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)


def is_running(helper):
    with suppress(ProcessLookupError):
        os.kill(helper.process, 0)
        return True
    return False


def test_several_helpers_share_the_folders_and_are_gone_afterwards(store, cards, three_cores, monkeypatch):
    (cards / "a/old.md").unlink()
    write(cards / "b/new/deep.md", "")
    ahead = listed_ahead(monkeypatch)
    helpers = glance._ahead[store.root].helpers
    assert shape(ahead) == [{"b": [{"new": ["deep"]}, "old"]}, {"c": ["old"]}]
    assert [is_running(helper) for helper in helpers] == [False] * 3


def test_a_servers_helpers_see_each_edit_and_one_that_dies_costs_only_time(store, cards, three_cores):
    with glance.with_helpers(store):
        first, second = glance._staff[store.root]
        for title in ("One", "Two", "Three"):
            for name in "abc":
                write(cards / name / "old.md", f"# {title}\n")
            assert shape(store) == [{name: [title]} for name in "abc"]
            os.kill(first.process, signal.SIGKILL)
    assert not is_running(second)


def test_an_answer_that_was_not_waited_for_is_not_taken_for_the_next(store, cards, three_cores):
    with glance.with_helpers(store):
        for helper in glance._staff[store.root]:
            helper.ask(store.catalog.lister(), ["cards/a/", "cards/b/", "cards/c/"])
            select.select([helper._answers], [], [])
        for name in "abc":
            write(cards / name / "new.md", "")
        assert shape(store) == [{name: ["new", "old"]} for name in "abc"]
