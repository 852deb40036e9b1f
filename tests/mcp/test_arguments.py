import json

import burr_md
from tests.mcp.client import drive
from tests.support import grow, shape


def test_null_or_nothing_may_stand_for_every_optional_argument(store):
    grow(store, ["Plan"])
    needed = {
        "search": {"query": "plan"},
        "read_cards": {},
        "add_card": {"title": "New"},
        "undo": {},
        "edit_card": {"card": "Plan", "append": "More."},
        "move_cards": {"cards": ["Plan"]},
        "capture": {"error": "ValueError: the pool is closed"},
    }

    async def scenario(client, call):
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        for nothing in (None, ""):
            for tool, given in needed.items():
                await call(tool, **dict.fromkeys(schemas[tool]["properties"], nothing) | given)

    drive(scenario)
    assert shape(store) == ["Plan"]
    assert burr_md.read(store, "Plan").body.split() == ["More.", "More."]


def test_the_forms_that_models_send_are_understood(store):
    grow(store, ["Bugs", "Ideas", "2024", "a, b"])
    bugs = burr_md.read(store, "Bugs").id

    async def scenario(_, call):
        await call("add_card", title=404, parent=f"[{bugs}] Bugs", body=["One.", "Two."], pin="True")
        await call("edit_card", id=404, tag="db, #ops", fields='{"size": 3, "open": true}')
        await call("edit_card", cards=["404"], tags='["web"]', fields=["owner=ann"], ifVersion=None)
        await call("move_cards", card="Ideas", to=f"[{bugs}]", at="0")
        await call("move_cards", cards='["2024"]', to="Bugs", at="null")
        await call("archive_cards", cards="a, b", archived=1)
        assert "404" in await call("search", query=404, kind="Cards", limit=3.0, where="owner: ann")
        assert "a, b" in await call("read_cards", includeArchived="yes", depth="0")
        assert json.loads(await call("read_cards", card=2024))["title"] == "2024"

    drive(scenario)
    card = burr_md.read(store, "404")
    assert (card.body, card.pinned, card.tags) == ("One.\nTwo.", True, ("db", "ops", "web"))
    assert card.fields == {"size": "3", "open": "true", "owner": "ann"}
    assert [child.title for child in burr_md.read(store, "Bugs").children] == ["Ideas", "404", "2024"]


def test_a_refusal_says_what_to_send(store):
    async def scenario(_, call):
        for tool, given, expected in (
            ("add_card", {"body": "Text."}, "add_card needs title. It takes title, body"),
            ("add_card", {"title": {"a": 1}}, "`title` must be text."),
            ("add_card", {"title": "A", "pin": "maybe"}, "`pin` must be true or false."),
            ("add_card", {"title": "A", "fields": "owner"}, '{"status": "open"}'),
            ("read_cards", {"depth": "deep"}, "`depth` must be a whole number"),
            ("read_cards", {"depth": "inf"}, "`depth` must be a whole number"),
            ("read_cards", {"card": "nothing"}, "Look for it with `search`."),
            ("search", {"query": " "}, "or a filter such as `tags`"),
            ("search", {"query": "a", "kind": "fix"}, "`kind` must be one of any, card, playbook"),
            ("recall", {}, "Use one of search, read_cards"),
        ):
            assert expected in await call(tool, fails=True, **given)

    drive(scenario)
    assert shape(store) == []
