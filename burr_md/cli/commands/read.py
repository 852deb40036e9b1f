from typing import Annotated

from burr_md.cards import outlines
from burr_md.cli.card_output import card_json, page_lines
from burr_md.cli.options import AsJson, Global, IncludeArchived, OptionalCard, Width, store_for_hit
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import columns, say_json, show

ArchivedOnly = Annotated[bool, Option("--archived-only", help="Show only what is archived.")]


def read(
    card: OptionalCard = None,
    depth: Annotated[int, Option(metavar="N", help="Levels of children to show; 0 for all.")] = 1,
    full: Annotated[bool, Option("--full", help="Show whole bodies, the descendants' too.")] = False,
    include_archived: IncludeArchived = False,
    archived_only: ArchivedOnly = False,
    width: Width = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Show a card with its children, or the top of the tree."""
    store = store_for_hit(card, home)
    if as_json:
        from burr_md.cards import reading

        found = reading.read(
            store, card, depth=depth, include_archived=include_archived, archived_only=archived_only
        )
        say_json(card_json(found) if found.id else {"cards": [card_json(child) for child in found.children]})
    else:
        page = outlines.page(
            store, card, depth, outlines.showing(include_archived, archived_only), bodies=full
        )
        show("\n".join(page_lines(page, columns(width), full)))


def dump(
    card: OptionalCard = None,
    include_archived: IncludeArchived = False,
    archived_only: ArchivedOnly = False,
    full: Annotated[bool, Option("--full", hidden=True)] = True,  # Burrow's dump takes it
    width: Width = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Show everything: read --depth 0 --full."""
    read(card, 0, True, include_archived, archived_only, width, home, as_json)
