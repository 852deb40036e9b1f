from typing import Annotated

import typer

from burr_md.cli.parameters import Argument


def help(
    ctx: typer.Context,
    command: Annotated[list[str] | None, Argument(metavar="[COMMAND]", help="A command's name.")] = None,
) -> None:
    """List the commands, or explain one."""
    root = ctx.find_root()
    root.command.main([*(command or []), "--help"], root.info_name)
