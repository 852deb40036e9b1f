from typing import Annotated

from burr_md.cards import outlines
from burr_md.cli.card_output import outline_json, tree_lines
from burr_md.cli.options import AsJson, Global, IncludeArchived, UnusedWidth
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import say_json, show
from burr_md.store.store import open_store


def index(
    depth: Annotated[int, Option(metavar="N", help="Levels to show; 0 for all.")] = 0,
    include_archived: IncludeArchived = False,
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """List ids, titles and counts, with no bodies."""
    cards = outlines.outline(open_store(home=home), depth, include_archived=include_archived)
    if as_json:
        say_json([outline_json(card) for card in cards])
    else:
        show("\n".join(tree_lines(cards, 0, ages=False)) or "No cards yet. Make one with `burr add`.")
