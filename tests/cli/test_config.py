import json
import os

import pytest

from tests.support import files, git, write


def test_this_clone_beats_the_project_which_beats_home_which_beats_the_default(store, burr):
    assert burr("config", "get", "mode") == "on\n"
    burr("config", "set", "mode", "off", "--global")
    assert burr("config", "get", "mode") == "off\n"
    write(store.root / "config.json", '{"format": 1, "mode": "strict"}')
    assert burr("config", "get", "mode") == "strict\n"
    before = files(store)
    burr("config", "set", "mode", "on")
    assert burr("config", "get", "mode") == "on\n"
    assert files(store) == before
    assert burr("config", "get", "mode", env={**os.environ, "BURR_MODE": "off"}) == "off\n"


def test_the_file_holds_only_what_differs_and_keeps_other_keys(store, burr):
    path = write(store.root / "config.json", '\ufeff{"format": 1, "mine": true}')
    burr("config", "set", "runtime.warnScore", "45")
    assert json.loads(path.read_text()) == {"format": 1, "mine": True, "runtime": {"warnScore": 45}}
    burr("config", "set", "runtime.warnScore", "50")
    assert json.loads(path.read_text()) == {"format": 1, "mine": True}


def test_a_project_can_go_back_to_the_default_despite_the_home_store(store, burr):
    burr("config", "set", "indexDepth", "3", "--global")
    burr("config", "set", "indexDepth", "0")
    assert burr.json("config", "list")["indexDepth"] == 0
    burr("config", "unset", "indexDepth")
    assert burr.json("config", "list")["indexDepth"] == 3


def test_trigger_words_follow_the_preset_until_they_are_set(store, burr):
    burr("config", "set", "triggerPreset", "minimal")
    assert burr.json("config", "get", "triggerWords")["value"] == ["burr this"]
    burr("config", "set", "triggerWords", "jot this, mind that")
    listed = burr.json("config", "list")
    assert (listed["triggerPreset"], listed["triggerWords"]) == ("custom", ["jot this", "mind that"])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("nope", "1"),
        ("loadMode", "big"),
        ("indexDepth", "-1"),
        ("runtime.warnScore", "101"),
        ("autoCommit", "true"),
    ],
)
def test_a_bad_setting_is_refused_by_name(store, burr, key, value):
    before = files(store)
    assert key in burr.refuses("config", "set", key, value)
    assert files(store) == before


def test_a_bad_value_in_the_file_is_named_and_the_rest_works(store, burr):
    write(store.root / "config.json", '{"format": 1, "loadMode": 7, "indexDepth": "2", "autoCommit": true}')
    done = burr.run("config", "list", "--json")
    assert "loadMode must be" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("loadMode", "indexDepth", "autoCommit")] == [
        "auto",
        2,
        False,
    ]


def test_a_newer_format_can_be_read_but_not_written(store, repo, burr):
    burr("add", "Card")
    write(store.root / "config.json", '{"format": 2}')
    status = git(repo, "status", "--porcelain", "-uall")
    assert "Card" in burr("read")
    assert "Upgrade burr" in burr.refuses("add", "Another")
    assert git(repo, "status", "--porcelain", "-uall") == status
