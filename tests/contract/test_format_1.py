"""A store and a history that the first release wrote. Every later version must open them whole.

Never regenerate or edit fixtures/format-1 to make this pass: add a migration.
"""

import json
import shutil
import subprocess

import pytest

import burr_md
from burr_md.changes.log import log
from burr_md.changes.restore import restore
from burr_md.memory.browsing import find_memory, list_memory, standing_of
from burr_md.memory.matching import record_of
from burr_md.runtime.reports import run_report
from burr_md.setup.doctor.examine import examine
from burr_md.store.layout.config import load_settings
from tests.support import FIXTURES, files, git, shape

FROZEN = FIXTURES / "format-1"
EXPECTED = json.loads((FROZEN / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def frozen(repo, home):
    shutil.copytree(FROZEN / "project", repo / ".burr")
    shutil.copytree(FROZEN / "home", home / ".burr")
    git(repo, "init", "--bare", "--initial-branch=main", ".git/burr/main/history")
    stream = (FROZEN / "project-history.fast-export").read_bytes()
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo / ".git/burr/main/history", input=stream, check=True
    )
    git(repo, "switch", "-c", "master")  # the branch that it was written on
    return burr_md.open_store(repo)


def plain(card):
    keys = ("id", "title", "created", "archived", "pinned", "body")
    return {
        **{key: getattr(card, key) for key in keys},
        "children": [plain(child) for child in card.children],
    }


def test_its_cards_and_settings_open_whole_and_unchanged(frozen):
    for store, name in zip(frozen.both(), ("project", "home"), strict=True):
        before = files(store)
        assert plain(burr_md.read(store, depth=0, include_archived=True))["children"] == EXPECTED[name]
        assert examine(store).problems == []
        assert files(store) == before
    settings = load_settings(frozen).values
    assert (settings["runtime.warnScore"], settings["triggerWords"]) == (45, ["jot this"])


def test_its_memory_opens_whole(frozen):
    hit, *others = burr_md.search(frozen, "OperationalError: database is locked", kind="playbook")
    assert (hit.confident, hit.cause, hit.fix, others) == (
        True,
        "A read cursor stayed open.",
        "Close the cursor before writing.",
        [],
    )
    assert sorted(note.kind for note in list_memory(frozen))[1:4] == ["playbook", "playbook", "signal"]
    signal = record_of(find_memory(frozen.both(), "KeyError: 'station_id'")[0])
    assert (signal.attempts, signal.why, signal.repository) == (("Retried",), "Twice a month", "shop")


def test_its_history_can_be_read_and_undone(frozen):
    assert [entry.summary for entry in log(frozen)] == EXPECTED["log"]
    burr_md.undo(frozen)
    restore(frozen, "Gone")
    assert ("Between" in shape(frozen, "Bugs"), shape(frozen, "Emptied")) == (True, ["Gone"])


def test_its_lessons_evidence_and_runs_open_whole(frozen):
    def found(module, **options):
        hit = burr_md.search(frozen, f"ModuleNotFoundError: No module named '{module}'", **options)[0]
        standing = standing_of(find_memory(frozen.both(), hit.id)[0])
        return hit.confident, hit.kind, hit.archived, hit.fix, standing["confidence"]

    assert found("psycopg") == (True, "tool-strategy", False, "- Ran `pip install psycopg`.", 0.7)
    assert found("tomli") == (True, "knowledge", False, "- Changed `requirements.txt`.", 0.65)
    assert found("httpx", kind="candidate")[:2] == (True, "candidate")
    assert found("oldlib", include_archived=True)[:3] == (True, "tool-strategy", True)
    assert run_report(frozen, "e").counts.items() >= {"calls": 3, "failures": 1, "fixesWorked": 1}.items()
