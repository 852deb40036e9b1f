import json
from typing import Annotated

from burr_md.cards import loading
from burr_md.cli.card_output import outline_json
from burr_md.cli.options import AsJson, Global
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import say, say_json
from burr_md.store.store import open_store
from burr_md.templates import template


def load(
    budget: Annotated[
        int | None, Option(metavar="TOKENS", help="Print a briefing that fits this size.")
    ] = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Print the cards for an agent: as JSON, or as a briefing."""
    store = open_store(home=home)
    if budget is not None:
        text = loading.briefing(store, budget)
        if as_json:
            say_json({"briefing": text})
        else:
            say(text)
        return
    loaded = loading.load(store)
    envelope = {
        "mode": loaded.mode,
        "cardCount": loaded.card_count,
        "commands": json.loads(template("commands.json")),
    }
    if loaded.full is not None:
        envelope["data"] = loaded.full
    elif loaded.outline is not None:
        envelope["data"] = {"cards": [outline_json(card) for card in loaded.outline]}
    say_json(envelope)
