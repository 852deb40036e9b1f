from typing import Annotated

import typer

from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.terminal import long_text, say, say_json
from burr_md.memory import saving


def resolve(
    error: Annotated[str, typer.Option(help="The error output; - reads stdin.")],
    cause: Annotated[str, typer.Option("--cause", "--root-cause", help="Why it happened.")],
    fix: Annotated[str, typer.Option(help="What put it right.")],
    verify: Annotated[
        str, typer.Option("--verify", "--verification", help="What the passing check printed.")
    ],
    as_json: AsJson = False,
) -> None:
    """Save a verified fix as a playbook."""
    error, cause, fix, verify = map(long_text, (error, cause, fix, verify))
    saved = saving.resolve(nearest_store(), error, cause=cause, fix=fix, verification=verify)
    if as_json:
        say_json(vars(saved))
    else:
        say(str(saved.path))
