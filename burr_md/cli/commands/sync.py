import sys
from typing import Annotated

from burr_md.cli.commands.merge import disagreement_lines
from burr_md.cli.options import AsJson, DryRun
from burr_md.cli.parameters import Argument, Option
from burr_md.cli.review_output import change_json
from burr_md.cli.terminal import say, say_json, show
from burr_md.store.store import open_store
from burr_md.teams.sentences import sentence
from burr_md.teams.sync import syncing
from burr_md.text.wording import count, quoted

_LISTED = 10


def sync(
    remote: Annotated[
        str | None,
        Argument(metavar="[REMOTE]", help="A git repository of yours. It is needed once on each machine."),
    ] = None,
    dry_run: DryRun = False,
    home: Annotated[bool, Option("--global", "-g", hidden=True)] = False,
    as_json: AsJson = False,
) -> None:
    """Keep the home store the same on all your machines, through a git remote."""
    synced = syncing.sync(open_store(home=True), remote, dry_run=dry_run)
    if as_json:
        say_json(
            {
                "remote": synced.remote,
                "received": list(map(change_json, synced.received)),
                "sent": list(map(change_json, synced.sent)),
                "disagreements": list(map(vars, synced.disagreements)),
                "withheld": synced.withheld,
            }
        )
    else:
        _report(synced, dry_run)
    if synced.disagreements or synced.withheld:
        sys.exit(1)


def _report(synced: syncing.Synced, dry_run: bool) -> None:
    verbs = ("Would receive", "Would send") if dry_run else ("Received", "Sent")
    for verb, changes in zip(verbs, (synced.received, synced.sent), strict=True):
        listed = changes if dry_run or len(changes) <= _LISTED else ()
        if changes:
            lines = (f"  {sentence(change, quoted)}" for change in listed)
            say("\n".join([f"{verb} {count(len(changes), 'change')}{':' if listed else '.'}", *lines]))
    if synced.disagreements:
        say("\nThe machines disagree. Nothing was dropped, and each of these needs a look:")
        show("\n".join(disagreement_lines(synced.disagreements, "here", "there")))
    if synced.withheld:
        say("\nNot sent, since each seems to hold a secret (`burr doctor --global` gives the lines):")
        say("\n".join(f"  {path}" for path in synced.withheld))
    elif not synced.disagreements and not (dry_run and (synced.received or synced.sent)):
        say(f"In step with {synced.remote}.")
