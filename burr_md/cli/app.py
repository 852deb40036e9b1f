"""The commands as Typer has them, with their help, their completion and the errors for wrong usage."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import Signature, signature
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperGroup

from burr_md import __version__
from burr_md.cli import terminal
from burr_md.cli.parameters import Option, Parameter, UsageError
from burr_md.cli.table import FIRST_TO_LEARN, PANELS, TARGETS, load_command

_STYLE: dict[str, Any] = {
    "context_settings": {"help_option_names": ["-h", "--help"]},
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
}


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(TARGETS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in TARGETS:
            self.commands = dict.fromkeys(TARGETS, self)  # where Typer looks for "Did you mean"
            return None
        return _command(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        others = {
            panel: [name for name in names if name not in FIRST_TO_LEARN] for panel, names in PANELS.items()
        }
        for panel, names in {"Start with these": FIRST_TO_LEARN, **others}.items():
            with formatter.section(panel):
                formatter.write_dl(
                    [(n.ljust(9), self.get_command(ctx, n).get_short_help_str(100)) for n in names]
                )


app = typer.Typer(cls=LazyCommands, invoke_without_command=True, **_STYLE)


@app.callback()
def burr(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """A git-native Markdown knowledge base for developers and their coding agents."""
    if version or ctx.invoked_subcommand is None:
        terminal.say(f"burr {__version__}" if version else ctx.get_help())
        raise typer.Exit


@cache
def _command(name: str) -> Any:
    if isinstance(target := load_command(name), typer.Typer):
        for info in filter(None, (*target.registered_commands, target.registered_callback)):
            info.callback = info.callback and _for_typer(info.callback)
        return typer.main.get_group(target)
    single = typer.Typer(add_completion=False, **_STYLE)
    single.command(name)(_for_typer(target))
    return typer.main.get_command(single)


def _for_typer(function: Callable[..., None]) -> Callable[..., None]:
    """The function with Typer's own parameters, and with Typer's error for wrong usage."""

    @wraps(function)
    def command(**values: Any) -> None:
        try:
            function(**values)
        except UsageError as error:
            raise typer.BadParameter(str(error)) from None

    typed = [
        each.replace(annotation=_translated(each.annotation))
        for each in signature(function).parameters.values()
    ]
    vars(command)["__signature__"] = Signature(typed)
    return command


def _translated(annotation: Any) -> Any:
    kind, parameter = get_args(annotation) or (None, None)
    if not isinstance(parameter, Parameter):
        return annotation
    make: Any = typer.Option if isinstance(parameter, Option) else typer.Argument
    return Annotated[kind, make(*parameter.flags, **parameter.settings)]
