from typing import Annotated

from burr_md.changes import log as history
from burr_md.cli.options import AsJson, Global, OptionalCard, store_for_hit
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import paint, safe, say_json, show
from burr_md.notices import notify
from burr_md.store.history.branch import DETACHED
from burr_md.store.history.entry import Entry
from burr_md.text.dates import age

_SCREENFUL = 20


def log(
    card: OptionalCard = None,
    limit: Annotated[int | None, Option("--limit", "-n", metavar="N", help="How many; 0 for all.")] = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """List the changes, newest first: all, or those to one card."""
    a_screenful = limit is None and not as_json
    entries = history.log(store_for_hit(card, home), card, _SCREENFUL + 1 if a_screenful else limit or 0)
    if a_screenful and len(entries) > _SCREENFUL:
        entries.pop()
        notify(f"These are the newest {_SCREENFUL}. For all of them, add --limit 0.")
    if as_json:
        say_json({"changes": [entry_json(entry) for entry in entries]})
    else:
        show("\n".join(map(entry_line, entries)) or "No changes yet.")


def entry_json(entry: Entry) -> dict[str, object]:
    entry = entry._replace(branch=None) if (entry.branch or "").startswith(DETACHED) else entry
    return {
        "rev": entry.short_rev,
        **{k: getattr(entry, k) for k in ("time", "summary", "outside", "branch", "ids")},
    }


def entry_line(entry: Entry) -> str:
    origin = " (outside burr)" if entry.outside else ""
    when = paint(age(entry.time).ljust(8), "dim")
    return f"{paint(entry.short_rev, 'yellow')}  {when}  {safe(entry.summary)}{paint(origin, 'dim')}"
