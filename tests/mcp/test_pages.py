import json

import pytest

import burr_md
from tests.mcp.client import drive
from tests.support import write


async def pages(call, **given):
    found = [json.loads(await call("read_cards", **given))]
    while offset := found[-1].get("next_offset"):
        text = await call("read_cards", **given, offset=offset)
        assert len(text.encode()) < 32_000
        found.append(json.loads(text))
    return found


@pytest.mark.parametrize("line", ['A "quoted" line with a \\ in it.\n', "日本語の行です。\n"])
def test_a_long_note_comes_in_pages_that_add_up_to_it(store, cards, line):
    write(cards / "Long.md", line * 6000)
    write(cards / "Long/Kid.md", "Small.\n")

    async def scenario(_, call):
        await call("read_cards", card="Long")
        assert "only a part" in await call("edit_card", card="Long", body="Short.", fails=True)
        found = await pages(call, card="Long")
        assert len(found) > 4
        assert "".join(page.get("body", "") for page in found) == burr_md.read(store, "Long").body
        assert [child["title"] for page in found for child in page.get("children", ())] == ["Kid"]
        assert "outside the card" in await call("read_cards", card="Long", offset=10**7, fails=True)
        await call("edit_card", card="Long", body="Short.")

    drive(scenario)


def test_many_children_come_in_pages(store, cards):
    for number in range(900):
        write(cards / f"Inbox/Note number {number}.md", "Text.\n")

    async def scenario(_, call):
        found = await pages(call, card="Inbox")
        assert len({child["id"] for page in found for child in page["children"]}) == 900
        assert json.loads(await call("read_cards", depth=0))["children"][0]["children_left_out"] == 900

    drive(scenario)


def test_a_card_comes_with_its_path_version_and_backlinks(store, cards):
    write(cards / "Plan.md", "Text.\n")
    write(cards / "Notes.md", "See [[Plan]].\n\nAnd [[Plan]] again.\n")

    async def scenario(_, call):
        card = json.loads(await call("read_cards", card="Plan"))
        assert (card["path"], card["version"]) == (
            str(cards / "Plan.md"),
            burr_md.read(store, "Plan").version,
        )
        assert [link["title"] for link in card["backlinks"]] == ["Notes"]

    drive(scenario)
