"""What the commands that save in debugging memory have in common."""

from typing import TYPE_CHECKING, Annotated

from burr_md.cli.parameters import Option
from burr_md.cli.terminal import say, say_json

if TYPE_CHECKING:
    from burr_md.memory.filing import Saved

Attempts = Annotated[list[str] | None, Option("--attempt", help="Something that did not work; repeatable.")]
Title = Annotated[str, Option(help="A title, in place of the error's key line.")]


def report_saved(saved: "Saved", as_json: bool) -> None:
    if as_json:
        say_json(vars(saved))
    else:
        say(str(saved.path))
