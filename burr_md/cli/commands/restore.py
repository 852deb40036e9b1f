from typing import Annotated

from burr_md.changes import restore as history
from burr_md.cli.options import AsJson, Global
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.terminal import say, say_json
from burr_md.store.store import open_store
from burr_md.text.wording import count


def restore(
    note: Annotated[str | None, Argument(metavar="[ID]", help="A note's id or title.")] = None,
    rev: Annotated[str | None, Option("--rev", metavar="REV", help="As it was after this change.")] = None,
    everything: Annotated[bool, Option("--all", help="The whole store. Needs --rev.")] = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Bring back a removed card, an earlier text, or the whole store."""
    if note is not None and not everything:
        restored = history.restore(open_store(home=home), note, rev)
    elif everything and rev and note is None:
        restored = history.restore_all(open_store(home=home), rev)
    else:
        raise UsageError("give either an ID, or --all with --rev.")
    if as_json:
        say_json(vars(restored))
    else:
        done = restored.summary.replace("restore", "Restored", 1)
        say(f"{done} ({count(len(restored.ids), 'note')} changed).")
