from typing import Annotated

from burr_md.changes import log as history
from burr_md.cli.commands.log import entry_json, entry_line
from burr_md.cli.options import AsJson, Global
from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import paint, say_json, show
from burr_md.store.store import open_store

_STYLES = {"+": "green", "-": "red", "@": "cyan", " ": ""}


def diff(
    rev: Annotated[str | None, Argument(metavar="[REV]", help="A hash from `burr log`.")] = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Show one change as a git diff; by default the newest."""
    entry, patch = history.diff(open_store(home=home), rev)
    if as_json:
        say_json({**entry_json(entry), "diff": patch})
        return
    rows = patch.replace("\r\n", "\n").split("\n")[:-1]
    show("\n".join([entry_line(entry), "", *(paint(row, _STYLES.get(row[:1], "bold")) for row in rows)]))
