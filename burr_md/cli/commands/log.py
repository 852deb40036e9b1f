from dataclasses import replace
from typing import Annotated

import typer

from burr_md.cli.options import AsJson, Global, OptionalCard, store_for_hit
from burr_md.cli.terminal import paint, safe, say_json, show
from burr_md.store.history import log as history
from burr_md.store.history.entry import Entry
from burr_md.store.location import DETACHED
from burr_md.text.dates import age


def log(
    card: OptionalCard = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="How many to show; 0 for all.")
    ] = 20,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """List the changes, newest first: all, or those to one card."""
    entries = history.log(store_for_hit(card, home), card, limit)
    if as_json:
        say_json({"changes": [entry_json(entry) for entry in entries]})
    else:
        show("\n".join(map(entry_line, entries)) or "No changes yet.")


def entry_json(entry: Entry) -> dict[str, object]:
    entry = replace(entry, branch=None) if (entry.branch or "").startswith(DETACHED) else entry
    return {
        "rev": entry.short_rev,
        **{k: getattr(entry, k) for k in ("time", "summary", "outside", "branch", "ids")},
    }


def entry_line(entry: Entry) -> str:
    origin = " (outside burr)" if entry.outside else ""
    when = paint(age(entry.time).ljust(8), "dim")
    return f"{paint(entry.short_rev, 'yellow')}  {when}  {safe(entry.summary)}{paint(origin, 'dim')}"
