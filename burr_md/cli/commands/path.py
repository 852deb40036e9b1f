from typing import Annotated

from burr_md.cards.outlines import file_of
from burr_md.cli.options import AsJson, CardArgument, Global, UnusedWidth, store_for_hit
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import say, say_json
from burr_md.errors import BurrError
from burr_md.finding import find_note
from burr_md.store.read.lookup import breadcrumb
from burr_md.text.wording import quoted


def path(
    card: CardArgument,
    file: Annotated[bool, Option("--file", help="Print the path of its file.")] = False,
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """Show where a card stands in the tree, or on disk."""
    found = find_note(store_for_hit(card, home), card)
    note, on_disk = found.note, file_of(found)
    if as_json:
        say_json({"id": note.id, "title": note.title, "breadcrumb": breadcrumb(note), "path": on_disk})
    elif not file:
        say(f"burr › {breadcrumb(note)} [{note.id}]")
    elif on_disk:
        say(str(on_disk))
    else:
        raise BurrError(
            f"{quoted(note.title)} is only a folder: {found.store.file(note.folders[0])}",
            "It gets its file when it is first changed, as by `burr edit`.",
        )
