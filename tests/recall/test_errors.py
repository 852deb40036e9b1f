import pytest

import burr_md
from benchmarks.recall import add_crowd, measure_recall, read_rows
from tests.support import ROOT

STORED = """  File "/srv/shop/jobs/remind.py", line 41, in overdue
TypeError: can't compare offset-naive and offset-aware datetimes"""


def resolve(store, error, fix="The fix."):
    return burr_md.resolve(store, error, cause="The cause.", fix=fix, verification="4 passed")


def long_coloured_log():
    rows = [
        f"\x1b[32m2026-03-01T10:00:{n % 60:02}Z tests/test_feed.py::test_error_{n} PASSED\x1b[0m"
        for n in range(296)
    ]
    rows[40] = "\x1b[33mwarning: no module named in the config; database is locked for a moment\x1b[0m"
    rows[170:170] = [
        '  File "/var/blog/feed.py", line 17, in published',
        "\x1b[1;31mE   TypeError: can't compare offset-naive and offset-aware datetimes\x1b[0m",
    ]
    return "\n".join([*rows, "1 failed, 295 passed", "make: *** [Makefile:3: test] Error 1"])


@pytest.mark.parametrize("crowd", [0, 1500])
def test_the_same_error_in_a_long_log_is_first_and_confident_and_a_neighbour_is_not(store, crowd):
    right = resolve(store, STORED)
    yaml = resolve(store, "ModuleNotFoundError: No module named 'yaml'")
    resolve(store, "OperationalError: database is locked")
    burr_md.add(store, "Compare offset-naive and offset-aware datetimes: TypeError")
    add_crowd(
        store.home.root / "memory/playbooks/crowd",
        read_rows(ROOT / "benchmarks/data/development/recall-1.jsonl"),
        crowd,
    )

    hits = burr_md.search(store, long_coloured_log())
    assert [hit.id for hit in hits if hit.confident] == [hits[0].id] == [right.id]
    hits = burr_md.search(store, "ModuleNotFoundError: No module named 'cv2'")
    assert yaml.id in [hit.id for hit in hits]
    assert not any(hit.confident for hit in hits)


@pytest.mark.parametrize("query", [STORED, "naive datetimes"])
def test_a_playbook_ranks_above_its_signal(store, query):
    resolve(store, STORED, fix="A long fix. " * 50)
    burr_md.capture(store, STORED, why="naive datetimes again")
    assert [hit.kind for hit in burr_md.search(store, query)] == ["playbook", "signal"]


@pytest.mark.parametrize("query", [STORED, "naive datetimes"])
def test_all_else_equal_this_repositorys_playbook_is_first(store, tmp_path, query):
    blog = burr_md.init_store(tmp_path / "blog")
    saved = {each: resolve(each, STORED, fix=f"Fix {n}.").id for n, each in enumerate((store, blog))}
    for each, own in saved.items():
        assert burr_md.search(each, query)[0].id == own


@pytest.mark.slow
def test_recall_on_the_development_data_meets_its_targets():
    rows = read_rows(ROOT / "benchmarks/data/development/recall-1.jsonl")
    stored, missed = sum(row["stored"] for row in rows), measure_recall(rows)
    for measure, target in {"paste": 0.96, "line": 0.97, "words": 0.68, "confident": 0.85}.items():
        assert 1 - len(missed[measure]) / stored >= target, missed[measure]
    assert missed["unsaved"] == []
