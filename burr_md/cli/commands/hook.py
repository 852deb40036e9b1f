from typing import Annotated

from burr_md.cli.parameters import Argument
from burr_md.hosts import NAMES


def hook(host: Annotated[str, Argument(metavar="HOST", help=f"One of {', '.join(NAMES)}.")]) -> None:
    """Answer a coding agent's hook, whose payload is on stdin."""
    from burr_md.hook import main

    main(host)
