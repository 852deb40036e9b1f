"""Work that is shared among processes gives what one process would."""

import os
import subprocess
import sys

import pytest

import burr_md
from burr_md import workers
from burr_md.index import segments
from burr_md.store.notes import opening
from burr_md.workers import in_workers
from tests.support import write

HERE = os.getpid()


def where(batch):
    return batch, os.getpid()


def dying_elsewhere(batch):
    return batch if os.getpid() == batch else os._exit(1)


def test_results_come_in_order_from_as_many_other_processes_as_were_asked_for():
    batches, processes = zip(*in_workers(where, range(7), 2), strict=True)
    assert batches == tuple(range(7))
    assert len(set(processes) - {HERE}) == 2
    for process in set(processes):
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_a_workers_error_is_raised_as_it_would_be_without_workers():
    with pytest.raises(ValueError, match="'two'"):
        list(in_workers(int, ["1", "two", "3"], 2))


def test_the_work_is_done_though_every_worker_dies():
    assert list(in_workers(dying_elsewhere, [HERE] * 3, 2)) == [HERE] * 3


def test_the_work_is_done_where_no_process_can_be_started(monkeypatch):
    monkeypatch.setattr(sys, "executable", None)
    assert list(in_workers(where, "ab", 2)) == [("a", HERE), ("b", HERE)]


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = "from burr_md.workers import in_workers\nprint(list(in_workers(abs, [-1, -2], 2)))\n"
    path = write(tmp_path / "script.py", script)
    assert subprocess.check_output([sys.executable, path], text=True) == "[1, 2]\n"


def test_notes_parsed_and_indexed_by_workers_give_the_same_answers(tmp_path, monkeypatch):
    def answers(name):
        (tmp_path / name).mkdir()
        store = burr_md.init_store(tmp_path / name)
        for n in range(60):
            text = f"---\ntags: [t{n % 3}]\n---\n{'pool ' * (1 + n % 40)}café [[note {n % 40 + 1}]]\n"
            write(store.root / f"cards/note {n}.md", text)
        hits = burr_md.search(store, "pool cafe", limit=100)
        return (
            [(hit.title, round(hit.score, 6)) for hit in hits],
            [note.title for note in burr_md.list_cards(store, tags=["t1"])],
            len(list(store.cache().glob("index-*/*.seg"))),
        )

    *alone, one = answers("alone")
    started = []
    monkeypatch.setattr(workers, "cores", lambda: started.append(3) or 3)
    monkeypatch.setattr(opening, "_BATCH_BYTES", 10_000)
    monkeypatch.setattr(segments, "SMALL", 10)
    *shared, several = answers("shared")
    assert shared == alone
    assert (len(alone[0]), len(alone[1])) == (60, 20)
    assert (one, several, len(started)) == (1, 3, 2)


class DyingAtTheEnd(segments._Filling):
    def __init__(self, storage):
        super().__init__(storage)
        self.parent = os.getpid()

    def __call__(self, batch):
        return super().__call__(batch) if batch or os.getpid() == self.parent else os._exit(1)


def test_the_index_is_finished_though_every_worker_dies_with_its_segment(store, cards, monkeypatch):
    for n in range(40):
        write(cards / f"{n}.md", f"apple {n}\n")
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(segments, "SMALL", 10)
    monkeypatch.setattr(segments, "_Filling", DyingAtTheEnd)
    assert len(burr_md.search(store, "apple", limit=100)) == 40
    assert len(list(store.cache().glob("index-*/*.seg"))) == 1
