"""An agent and a person work on the same notes, and the agent never destroys the person's work."""

import asyncio
import json
import subprocess

import pytest

import burr_md
from burr_md.store.write.lock import locked
from tests.mcp.client import drive
from tests.support import Burr, grow, shape


def body(store, card="Plan"):
    return burr_md.read(store, card).body


@pytest.fixture
def plan(store):
    return burr_md.add(store, "Plan", body="First step.")


def test_an_empty_body_beside_another_change_keeps_the_text(store, plan):
    async def scenario(_, call):
        await call(
            "edit_card", card="Plan", body="", append="Second step.", title="", replace="", with_text=""
        )
        await call("edit_card", card="Plan", body="", title="Plan B")
        assert body(store, "Plan B").split() == ["First", "step.", "Second", "step."]
        await call("edit_card", card="Plan B", body="")
        assert body(store, "Plan B") == ""

    drive(scenario)


@pytest.mark.parametrize("meanwhile", [{}, {"append": "Agent's line."}, {"tags": ["x"]}, {"title": "plan"}])
def test_a_stale_whole_body_is_refused_with_the_current_text(store, plan, meanwhile):
    async def scenario(_, call):
        await call("read_cards")
        plan.path.write_text(plan.path.read_text() + "Person's line.\n")
        if meanwhile:
            await call("edit_card", card="Plan", **meanwhile)
        assert "Person's line." in await call("edit_card", card="Plan", body="All new.", fails=True)
        assert "Person's line." in body(store)
        await call("edit_card", card="Plan", body="All new.\nPerson's line.")

    drive(scenario)
    assert body(store) == "All new.\nPerson's line."


def test_the_agents_own_changes_never_make_its_text_stale(store):
    async def scenario(_, call):
        await call("add_card", title="Bugs")
        await call("add_card", title="Plan", body="One.")
        await call("edit_card", card="Plan", append="Two.")
        await call("move_cards", cards=["Plan"], to="Bugs")
        await call("edit_card", card="Plan", body="Three.")
        await call("edit_card", card="Plan", body="Four.")
        burr_md.edit(store, "Plan", append="Five.")
        await call("edit_card", card="Plan", body="Six.", fails=True)

    drive(scenario)


def test_an_edit_by_replacement_keeps_what_a_person_added_and_a_version_guards_it(store, plan):
    async def scenario(_, call):
        version = json.loads(await call("read_cards", card="Plan"))["version"]
        burr_md.edit(store, "Plan", append="Person's step.")
        edit = {"card": "Plan", "replace": "First", "with_text": "Last"}
        assert "Person's step." in await call("edit_card", **edit, if_version=version, fails=True)
        await call("edit_card", **edit, tags=["db", "ops"], fields={"owner": "ops", "size": 3})
        await call("edit_card", card="Plan", replace=" step.\n", with_text="", untag=["ops"], unset=["owner"])
        assert "2 times" in await call("edit_card", card="Plan", replace="t", with_text="x", fails=True)
        assert "`read_cards`" in await call("edit_card", **edit, fails=True)
        assert "`with_text`" in await call("edit_card", card="Plan", replace="Last", fails=True)

    drive(scenario)
    card = burr_md.read(store, "Plan")
    assert (card.body.replace("\n", ""), card.tags, card.fields) == (
        "LastPerson's step.",
        ("db",),
        {"size": "3"},
    )


def test_undo_takes_back_the_agents_changes_and_never_the_persons(store):
    grow(store, ["Earlier"])

    async def scenario(_, call):
        for title in ("One", "Two", "Three"):
            await call("add_card", title=title)
        burr_md.undo(store)
        burr_md.add(store, "Person's")
        assert await call("undo") == 'Undid: add "Two"'
        assert await call("undo") == 'Undid: add "One"'
        assert "None of your changes" in await call("undo", fails=True)
        await call("capture", error="ValueError: the pool is closed")
        assert "add `personal`" in await call("undo", fails=True)
        await call("undo", personal=True)

    drive(scenario)
    assert shape(store) == ["Earlier", "Person's"]


@pytest.mark.parametrize("change", ["append", "child"])
def test_undo_keeps_what_a_person_has_built_on_the_agents_card(store, change):
    async def scenario(_, call):
        await call("add_card", title="Plan", body="One.")
        if change == "append":
            burr_md.edit(store, "Plan", append="Person's.")
        else:
            burr_md.add(store, "Person's", parent="Plan")
        await call("undo", fails=True)

    drive(scenario)
    assert "Person's" in repr(burr_md.read(store, "Plan"))


def test_a_write_that_is_cancelled_while_it_waits_does_not_happen(store, plan):
    async def scenario(_, call):
        with locked(store.local / "lock"):
            waiting = [asyncio.create_task(call("add_card", title=title)) for title in ("Late", "Later")]
            await asyncio.sleep(1)
            for task in waiting:
                task.cancel()
            await asyncio.wait(waiting)
            assert "Plan" in await asyncio.wait_for(call("read_cards"), 20)
        await call("add_card", title="Wanted")

    drive(scenario)
    assert shape(store) == ["Plan", "Wanted"]


def test_a_script_that_sends_a_write_and_closes_its_input_has_not_cancelled_it(store):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "add_card", "arguments": {"title": "Piped"}}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    subprocess.run([*Burr.command, "mcp"], input=lines, text=True, capture_output=True, timeout=60)
    assert shape(store) == ["Piped"]
