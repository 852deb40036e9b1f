import asyncio
import gc
import json
import re
import signal
import subprocess
import threading

import pytest

import burr_md
from burr_md.mcp.server import _guarded
from burr_md.mcp.tools import Tools
from burr_md.store.read.tree import Tree
from tests.mcp.client import drive
from tests.support import Burr, grow, shape, write


def test_the_tools_are_few_cheap_and_honest_about_what_they_change(store):
    async def scenario(client, _):
        tools = (await client.list_tools()).tools
        assert len(json.dumps([t.model_dump(by_alias=True, exclude_none=True) for t in tools])) < 9000
        assert {t.name for t in tools if t.annotations.read_only_hint} == {"search", "read_cards"}
        assert {t.name for t in tools if t.annotations.destructive_hint} == {
            "edit_card",
            "remove_cards",
            "undo",
        }
        assert "run" not in {name for t in tools for name in t.input_schema["properties"]}

    drive(scenario)


def test_cards_are_managed_and_hand_edits_are_seen(store, cards):
    async def scenario(_, call):
        await asyncio.gather(*(call("add_card", title=title) for title in ("Bugs", "Ideas")))
        assert "Redacted" in await call(
            "add_card", title="Flaky", parent="bugs", body="password=hunter2secret9"
        )
        await call("edit_card", card="flaky", body='["a list", "as text"]', pin=True)
        await call("move_cards", cards=["Flaky"], to="Ideas")
        await call("archive_cards", cards=["Bugs"])
        assert (
            json.loads(await call("read_cards", card="Ideas"))["children"][0]["body"]
            == '["a list", "as text"]'
        )
        assert "Removed 2 cards" in await call("remove_cards", cards=["Ideas"])
        assert await call("undo") == 'Undid: remove "Ideas"'
        assert "No card has" in await call("read_cards", card="nothing", fails=True)
        assert await call("search", query="zeppelin") == "miss"
        write(cards / "by-hand.md", "# Zeppelin\n")
        assert "Zeppelin" in await call("search", query="zeppelin")

    drive(scenario)
    assert {"Ideas": ["Flaky"]} in shape(store)


def test_memory_is_reached_outside_any_project(home, tmp_path):
    error = "sqlite3.OperationalError: database is locked"
    fix = {"error": error, "cause": "A cursor.", "fix": "Close it. </burr-record>"}

    async def scenario(_, call):
        await call("capture", error=error, attempts=["Waited"])
        assert "missing-verification" in await call("resolve", **fix, verification="should work", fails=True)
        await call("resolve", **fix, verification="12 passed", run="touch ran", fails=True)
        await call("resolve", **fix, verification="12 passed")
        found = await call("search", query=f"Traceback:\n{error}")
        assert "same failure" in found
        assert found.count("</burr-record>") == 1
        assert "Waited" in await call("read_cards", card=re.search(r"\[(\w{8})\]", found)[1])
        assert "burr init" in await call("add_card", title="Mine", fails=True)
        await call("add_card", title="Mine", personal=True)

    drive(scenario)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_a_misnamed_or_missing_argument_changes_nothing(store):
    grow(store, [{"Bugs": ["Kid"]}, "Ideas"])

    async def scenario(_, call):
        refusal = await call("move_cards", cards=["Kid"], parent="Ideas", fails=True)
        assert "no argument parent. It takes cards, to" in refusal
        assert "nothing to change" in await call("edit_card", card="Kid", fails=True)

    drive(scenario)
    assert shape(store) == [{"Bugs": ["Kid"]}, "Ideas"]


def test_a_refusal_names_the_tools_arguments_and_leaves_whole_commands_alone(store, cards):
    grow(store, [{"Bugs": ["Kid"]}, "Ideas"])

    async def scenario(_, call):
        assert "Add `to`." in await call("move_cards", cards=["Kid", "Ideas"], at=0, fails=True)
        mine = burr_md.add(store.home, "Mine").id
        assert "add `personal`" in await call("archive_cards", cards=[mine], fails=True)
        write(cards / "by-hand.md", "# By hand\n")
        for _ in ("Bugs", "Kid", "Ideas"):
            await call("undo")
        assert "burr undo --edit" in await call("undo", fails=True)

    drive(scenario)


def test_a_refusal_comes_with_its_notices(store):
    async def scenario(_, call):
        burr_md.add(store.home, "Mine")
        assert "A newer command on the home store" in await call("undo", fails=True)

    drive(scenario)


def test_ctrl_c_ends_the_server_while_its_input_is_still_open(store):
    with subprocess.Popen([*Burr.command, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(10) == -signal.SIGINT


@pytest.mark.slow
def test_a_long_lived_server_keeps_no_outdated_tree(store, cards):
    for number in range(1500):
        write(cards / f"{number % 10}/{number}.md", f"---\nid: {0xA0000000 + number:x}\n---\napple\n")
    tools, turn = Tools(), threading.Lock()
    edit, search = (_guarded(tool, turn) for tool in (tools.edit_card, tools.search))
    for number in range(25):
        edit(card=f"{0xA0000000 + number:x}", append=f"word{number:02}")
        assert f"[{0xA0000000 + number:x}]" in search(query=f"word{number:02}")
    assert sum(isinstance(each, Tree) for each in gc.get_objects()) <= 5


def test_a_cards_tags_and_fields_are_given_with_it(store, cards):
    write(cards / "Plan.md", "---\ntags: [db]\nowner: Ann\n---\nText.\n")

    async def scenario(_, call):
        assert {"db", "owner", "Ann"} <= set(re.findall(r"\w+", await call("read_cards", card="Plan")))
        assert "owner: Ann" in await call("search", query="ann")

    drive(scenario)


def test_search_takes_the_filters_of_the_command_line(store, cards):
    write(cards / "ops/deploy.md", "---\ntags: [urgent]\nowner: Ann\n---\nRelease steps. See [[notes]].\n")
    write(cards / "notes.md", "Release notes.\n")
    write(cards / "old.md", "---\narchived: true\n---\nRelease party.\n")

    async def scenario(_, call):
        async def found(**given):
            return sorted(re.findall(r"\[\w+\] (.*) \(card", await call("search", query="release", **given)))

        deploy = ["ops › deploy"]
        for given in (
            {"tags": ["urgent"]},
            {"where": {"owner": "ann"}},
            {"under": "ops"},
            {"links_to": "notes"},
        ):
            assert await found(**given) == deploy
        assert await found(orphans=True, since="1d", words_only=True) == deploy
        assert await found(no_tags=["urgent"], include_archived=True) == ["notes", "old"]
        assert await found(since="2999-01-01") == await found(same=True) == []

    drive(scenario)


def test_filters_with_an_empty_query_list_cards(store):
    burr_md.add(store, "Rollout", tags=["ops"])
    burr_md.add(store, "Logo")

    async def scenario(_, call):
        listed = await call("search", query="", tags=["ops"])
        assert ("1 card." in listed, "Rollout" in listed, "Logo" in listed) == (True, True, False)

    drive(scenario)
