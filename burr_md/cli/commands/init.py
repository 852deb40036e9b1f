from typing import Annotated

import typer

from burr_md.cli.options import AsJson
from burr_md.cli.terminal import say, say_json
from burr_md.setup import init as setup


def init(
    folder: Annotated[str | None, typer.Argument(metavar="[DIR]", help="A folder of the project.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Never ask a question.")] = False,
    no_hosts: Annotated[bool, typer.Option("--no-hosts", help="Touch no coding agent's files.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be made.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make the store at the root of this repository, or repair it."""
    done = setup.init(folder, dry_run=dry_run)
    if as_json:
        say_json({**vars(done), "dryRun": dry_run})
    elif not done.created:
        say(f"The store at {done.root} is in order.")
    elif dry_run:
        say(f"Would make, in {done.root.parent}: {', '.join(done.created)}")
    else:
        say(f"Made {'a git repository and ' if '.git' in done.created else ''}the store {done.root}")
        say('Next: burr add "My first card", and commit .burr with the project.')
