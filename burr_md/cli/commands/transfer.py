from typing import Annotated

from burr_md.cli.options import AsJson, Global
from burr_md.cli.parameters import Argument, Option
from burr_md.cli.terminal import say, say_json
from burr_md.store.store import open_store
from burr_md.text.wording import count


def import_(
    path: Annotated[str, Argument(metavar="PATH", help="A Burrow cards.json, or a folder of Markdown.")],
    parent: Annotated[str | None, Option(metavar="CARD", help="The card to put it below.")] = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Bring in a Burrow cards.json or a folder of Markdown."""
    from burr_md.cards.importing import import_cards

    imported = import_cards(open_store(home=home), path, parent=parent)
    if as_json:
        say_json(vars(imported))
    else:
        present = f"; {imported.skipped:,} here already" if imported.skipped else ""
        say(f"Imported {count(imported.added, 'card')}{present}.")


def export(home: Global = False, as_json: AsJson = False) -> None:
    """Print every card as a Burrow cards.json."""
    from burr_md.cards.burrow import export_cards

    say_json(export_cards(open_store(home=home)), as_file=True)
