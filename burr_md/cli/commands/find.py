from typing import Annotated

from burr_md.cards.outlines import with_title
from burr_md.cli.options import AsJson, Global, UnusedWidth
from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import paint, safe, say, say_json, show
from burr_md.store.read.lookup import breadcrumb
from burr_md.store.store import open_store


def find(
    text: Annotated[list[str], Argument(metavar="TEXT", help="Part of a title, in any case.")],
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """List the active cards whose title contains some text."""
    store, wanted = open_store(home=home), " ".join(text)
    if as_json:
        from burr_md.cards import reading

        say_json({"results": [vars(match) for match in reading.find(store, wanted)]})
    elif cards := with_title(store, wanted):
        show("\n".join(f"{paint(f'[{card.id}]', 'cyan')} {safe(breadcrumb(card))}" for card in cards))
    else:
        say("No active card has that in its title. `burr search` looks in bodies too.")
