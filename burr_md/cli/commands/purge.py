import sys
from typing import Annotated

import typer

from burr_md.changes import purge as history
from burr_md.changes.log import find_present_or_past
from burr_md.cli.options import AsJson, Global, store_for_hit
from burr_md.cli.parameters import Argument, Option
from burr_md.cli.terminal import say, say_json
from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.text.wording import count, listing


def purge(
    note: Annotated[str, Argument(metavar="ID", help="A note, present or removed.")],
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Erase a note's past versions from burr's history and index, for good."""
    store, note_id = find_present_or_past(store_for_hit(note, home), note)
    question = f"Erase every past version of {note_id} from burr's history? This cannot be undone."
    if not yes and not (sys.stdin.isatty() and typer.confirm(question, err=True)):
        raise BurrError("Nothing was purged, since that was not confirmed.", "Add --yes to go ahead.")
    purged = history.purge(store, note_id)
    for path in purged.kept:
        notify(f"{path} is kept. If its text or name holds the secret, change that and purge again.")
    if purged.other_notes:
        notify(
            f"These notes have, or had, some of the same lines, and may need purging: {listing(purged.other_notes)}"
        )
    if purged.other_histories:
        notify(
            f"These other histories may hold it too: {listing([str(path) for path in purged.other_histories])}"
        )
    notify("The project's own commits are yours to clean. Revoke the secret in any case.")
    if as_json:
        say_json({"id": purged.id, "versions": purged.versions})
    else:
        say(f"Purged {count(purged.versions, 'past version')} of {purged.id}.")
