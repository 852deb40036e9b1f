"""Start-up is most of a command's time, so what each may import is pinned here."""

import json
import os
import re
from collections import Counter

import pytest

import burr_md
from tests.support import ROOT

_LIBRARIES = {
    "typer",
    "rich",
    "git",
    "whoosh",
    "yaml",
    "frontmatter",
    "filelock",
    "fractional_indexing",
    "tomlkit",
}
_LIBRARIES |= {
    "mcp",
    "pydantic",
    "starlette",
    "uvicorn",
    "jinja2",
    "pygls",
    "pygments",
    "chardet",
    "natsort",
    "dateutil",
    "numpy",
    "onnxruntime",
}
_PARSING = {"yaml", "frontmatter"}


@pytest.fixture
def imported(store, burr):
    burr_md.add(store, "Bugs", body="Some text.")
    burr("search", "bugs")

    def run(*args, stdin=""):
        done = burr.run(*args, stdin=stdin, env={**os.environ, "PYTHONVERBOSE": "1"})
        assert done.returncode == 0
        assert "burr hook:" not in done.stderr
        return set(re.findall(r"(?m)^import '([\w.]+)'", done.stderr))

    return run


@pytest.mark.parametrize(
    ("command", "more"),
    [
        ("--version", {"typer"}),
        ("read", set()),
        ("find bugs", set()),
        ("index", set()),
        ("path bugs", set()),
        ("status", {"typer"}),
        ("config list", {"typer"}),
        ("read bugs", set()),
        ("dump", {"typer"}),
        ("export", {"typer"}),
        ("load --budget 500", set()),
        ("search bugs", {"whoosh"}),
        ("log", {"typer", "git"}),
        ("diff", {"typer", "git"}),
        ("memory list", {"typer"}),
        ("stats", {"typer"}),
        ("list --tag x", set()),
        ("tags", set()),
        ("tasks", set()),
        ("links bugs", set()),
    ],
)
def test_a_reading_command_imports_only_the_libraries_that_it_uses(imported, command, more):
    assert imported(*command.split()) & _LIBRARIES == more


@pytest.mark.parametrize("command", ["read", "find bugs", "search bugs", "add Ideas"])
def test_the_commonest_commands_make_no_dataclass_and_lock_without_a_library(imported, command):
    assert not imported(*command.split()) & {"dataclasses", "filelock", "tempfile", "typer", "git"}


def test_a_change_to_a_card_imports_neither_typer_nor_gitpython(imported):
    assert not imported("edit", "Bugs", "--append", "More.") & {"typer", "git"}


def hook_payload(event, **more):
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}}
    return json.dumps({"hook_event_name": event, "session_id": "s", "cwd": os.getcwd(), **call, **more})


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse", "UserPromptSubmit"])
def test_a_hook_that_only_guards_imports_no_library_and_nothing_that_reads_notes(imported, event):
    modules = imported("hook", "claude", stdin=hook_payload(event, tool_response={"stdout": "3 passed"}))
    assert "burr_md.runtime.session" in modules
    assert not modules & {
        *_LIBRARIES,
        "dataclasses",
        "inspect",
        "subprocess",
        "hashlib",
        "difflib",
        "logging",
        "shutil",
        "pathlib",
        "datetime",
    }
    assert not modules & {
        f"burr_md.{name}"
        for name in ("store.store", "store.read", "store.write", "index", "recall", "cards", "setup")
    }


def test_a_hook_that_briefs_or_finds_a_fix_imports_neither_typer_nor_git(imported, store, burr):
    burr_md.resolve(store, "KeyError: 'station_id'", cause="c", fix="f", verification="3 passed")
    burr("search", "station")
    assert imported("hook", "claude", stdin=hook_payload("SessionStart")) & _LIBRARIES == _PARSING
    failure = hook_payload("PostToolUseFailure", error="KeyError: 'station_id'")
    assert imported("hook", "claude", stdin=failure) & _LIBRARIES == {"whoosh", *_PARSING}


def test_no_two_classes_share_a_name():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "burr_md").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class ([A-Z]\w+)", source))
    assert [name for name, times in names.items() if times > 1] == []


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches such a group wrongly. An atomic group does the same job."""
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "burr_md").rglob("*.py")}
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert [name for name, source in sources.items() if possessive.search(source)] == []
