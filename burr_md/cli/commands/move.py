from typing import Annotated

from burr_md.cards import organizing
from burr_md.cli import completion
from burr_md.cli.card_output import report
from burr_md.cli.options import AsJson, CardArguments, Global, UnusedWidth
from burr_md.cli.parameters import Option
from burr_md.store.store import open_store


def move(
    cards: CardArguments,
    to: Annotated[
        str | None,
        Option(
            "--to",
            "--parent",
            metavar="CARD",
            help="The new parent, or root.",
            autocompletion=completion.cards,
        ),
    ] = None,
    at: Annotated[int | None, Option(metavar="N", help="The place among active siblings, from 0.")] = None,
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """Move cards to another parent, or with --at alone reorder them."""
    outcome = organizing.move(open_store(home=home), *cards, to=to, at=at)
    where = "" if to is None and at is not None else f" to {to or 'root'}"
    report(
        outcome,
        "Moved",
        as_json,
        idle="already in that place",
        tail=where + ("" if at is None else f" at {at}"),
    )
