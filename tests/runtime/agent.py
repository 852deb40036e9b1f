"""A stand-in for an agent's host, and ways to see what burr made of its calls."""

from datetime import UTC, datetime, timedelta

import burr_md
from burr_md import Session
from burr_md.memory.browsing import find_memory, list_memory, standing_of

ERROR = "  File \"app/db.py\", line 3, in <module>\nModuleNotFoundError: No module named 'psycopg'"
TITLE = "ModuleNotFoundError: No module named 'psycopg'"
PASSED = "===== 6 passed in 0.31s ====="


def call(session, command, output="", status="completed"):
    """As a host does it: a new object for each call."""
    Session(session).before_tool("Bash", {"command": command})
    return Session(session).after_tool("Bash", {"command": command}, output, status)


def edit(session, path, text=""):
    Session(session).after_tool(
        "Edit", {"file_path": path, "new_string": text}, "the file's text", "completed"
    )


def episode(session, cure="pip install psycopg", error=ERROR):
    """Fail, cure, pass. Returns what the agent was told at the failure and at the pass."""
    at_failure = call(session, "pytest -q", error, "failed")
    call(session, "cat app/db.py")
    call(session, cure)
    return at_failure, call(session, "pytest -q 2>&1 | tail -5", PASSED)


def kinds(store, kind=None):
    return [note.kind for note in list_memory(store, kind)]


def confidence(store, note_id):
    return standing_of(find_memory(store.both(), note_id)[0])["confidence"]


def days_on(days):
    return datetime.now(UTC) + timedelta(days=days)


def playbook(store, **more):
    return burr_md.resolve(
        store, ERROR, **{"cause": "Not installed.", "fix": "Install it.", "verification": "6 passed", **more}
    )
