from typing import Annotated

from burr_md.changes import undo as history
from burr_md.cli.options import AsJson, Global
from burr_md.cli.parameters import Argument, Option
from burr_md.cli.terminal import say, say_json
from burr_md.store.store import open_store


def undo(
    rev: Annotated[str | None, Argument(metavar="[REV]", help="A hash from `burr log`.")] = None,
    edit: Annotated[bool, Option("--edit", help="Reverse the newest edit made outside burr.")] = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Reverse this branch's newest command; repeat to go further back."""
    _report("Undid", history.undo(open_store(home=home), rev, edit=edit), as_json)


def redo(home: Global = False, as_json: AsJson = False) -> None:
    """Reverse the newest undo."""
    _report("Redid", history.redo(open_store(home=home)), as_json)


def _report(verb: str, reversed_change: history.Reversed, as_json: bool) -> None:
    if as_json:
        say_json(vars(reversed_change))
    else:
        say(f"{verb}: {reversed_change.summary}")
