import shutil

import pytest

import burr_md
from burr_md.memory.browsing import list_memory
from burr_md.setup.doctor.examine import examine
from tests.support import FIXTURES, files, titles, write


@pytest.fixture
def legacy(repo, home):
    shutil.copytree(FIXTURES / "burr-memory/home/.burr", home / ".burr")
    shutil.copytree(FIXTURES / "burr-memory/project/.burr", repo / ".burr")
    return burr_md.open_store(repo)


def test_import_converts_everything_once_and_keeps_the_originals(legacy, burr):
    originals = files(legacy.home)
    assert burr.json("memory", "import") == {"notes": 10, "runs": 1, "usage": 8}
    converted = files(legacy.home)
    assert converted.items() >= originals.items()
    assert burr.json("memory")["global"] == {
        "playbook": 4,
        "signal": 2,
        "knowledge": 1,
        "tool-strategy": 1,
        "candidate": 1,
        "archived lesson": 1,
    }
    assert burr.json("memory", "import") == {"notes": 0, "runs": 0, "usage": 0}
    assert files(legacy.home) == converted
    assert examine(legacy.home).problems == []
    assert burr.json("stats")["runs"][0]["counts"]["failures"] == 3
    assert burr.json("audit")["resolves"] == 3


def test_scope_dates_evidence_and_confidence_carry_over(legacy, burr):
    burr("memory", "import")
    (hit,) = burr_md.search(legacy, "sqlite3.OperationalError: database is locked", limit=1)
    locked = burr.json("memory", "inspect", hit.id)
    assert (hit.confident, locked["confidence"], locked["worked"], locked["lastUsed"]) == (
        True,
        0.9,
        1,
        "2026-12-18T10:05:12.377Z",
    )
    assert (
        locked["frontmatter"].items()
        >= {"repository": "example-org/tidepool", "package": "sqlalchemy", "version": "2.0.30"}.items()
    )
    vite = burr.json("memory", "inspect", "5a1907cb")
    assert (vite["created"], vite["frontmatter"]["framework"]) == ("2026-12-08T09:30:00.250Z", "vite / react")
    assert "## run from web/src/charts" in vite["fix"]
    assert burr.json("memory", "inspect", "25967fef")["command"] == "pytest tests/test_reminders.py"
    assert "tidepool/feeds/units.py" in burr_md.search(legacy, "tide table parsing")[0].path.read_text()


def test_a_projects_notes_are_copied_home_and_a_broken_lesson_is_named(legacy, burr):
    (legacy.home.root / "memory/playbooks/error-4258e845.md").rename(
        write(legacy.root / "memory/playbooks/error-4258e845.md", "")
    )
    write(legacy.root / "memory/knowledge/mem-bad.json", "[")
    assert "mem-bad.json" in burr.run("memory", "import").stderr
    assert sorted(note.store for note in list_memory(legacy) if note.id == "4258e845") == [
        "global",
        "project",
    ]
    assert len(burr_md.search(legacy, "乱码")) == 1


def test_burr_memorys_markdown_is_searchable_where_it_lies(legacy):
    before = files(legacy), files(legacy.home)
    hits = burr_md.search(legacy, "TypeError: can't compare offset-naive and offset-aware datetimes")
    assert [(hit.kind, hit.confident) for hit in hits[:2]] == [("playbook", True), ("signal", True)]
    assert hits[0].fix == "Attach UTC to due_at in the row mapper"
    vite = burr_md.search(legacy, "rollup resolve")[0]
    assert vite.title == '[vite] Rollup failed to resolve import "@/charts/Tide"'
    assert "## run from web/src/charts" in vite.fix
    assert titles(burr_md.search(legacy, "乱码")) == ["导出的报表出现乱码"]
    assert burr_md.search(legacy, "none recorded") == []
    assert (files(legacy), files(legacy.home)) == before


def test_a_burr_memory_signal_takes_new_attempts_in_place(legacy):
    saved = burr_md.capture(
        legacy, "KeyError: 'station_id' in nightly_import for feed owner a@example.com", attempts=["Retried"]
    )
    assert saved.id == "3c6eb49d"
    assert "## Attempted Fixes\n\n- Retried\n\n## Why keep" in saved.path.read_text()


def test_a_converted_note_that_is_forgotten_stays_forgotten(legacy, burr):
    burr("memory", "import")
    burr("memory", "forget", burr_md.search(legacy, "database is locked")[0].id)
    assert burr.json("memory", "import")["notes"] == 0
    assert burr_md.search(legacy, "cursor") == []
