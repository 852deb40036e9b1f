"""The `burr` command: the table of commands, and how errors reach the user."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from burr_md import __version__
from burr_md.cli import terminal
from burr_md.errors import BurrError, DiscardError
from burr_md.notices import listening

# Each name is `function` or `module.function` under `commands/`. Only the one that is run is imported.
COMMANDS = {
    "Cards": (
        "add read read.dump edit move archive archive.unarchive remove find path index load "
        "transfer.import_ transfer.export tidy"
    ),
    "Search and browse": "search listing.list_ listing.tags listing.tasks links dashboard",
    "History": "log diff undo undo.redo restore purge",
    "Debugging memory": "capture resolve share share.promote memory audit stats stats.compare",
    "Coding agents": "init.global_ update update.uninstall mode mode.on mode.strict mode.off mcp hook",
    "Set-up": "init status config doctor demo help",
}
_TARGETS = {
    target.rpartition(".")[2].rstrip("_"): (target.partition(".")[0], target.rpartition(".")[2])
    for targets in COMMANDS.values()
    for target in targets.split()
}
PANELS = {
    panel: [each.rpartition(".")[2].rstrip("_") for each in targets.split()]
    for panel, targets in COMMANDS.items()
}
_STYLE: dict[str, Any] = {
    "context_settings": {"help_option_names": ["-h", "--help"]},
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
}


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_TARGETS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _TARGETS:
            self.commands = dict.fromkeys(_TARGETS, self)  # where Typer looks for "Did you mean"
            return None
        module, attribute = _TARGETS[cmd_name]
        target = getattr(import_module(f"burr_md.cli.commands.{module}"), attribute)
        if isinstance(target, typer.Typer):
            return typer.main.get_group(target)
        single = typer.Typer(add_completion=False, **_STYLE)
        single.command(cmd_name)(target)
        return typer.main.get_command(single)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for panel, names in PANELS.items():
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


def run() -> int:
    """Returns the exit code, with all output flushed."""
    terminal.prepare()
    sys.setrecursionlimit(20_000)  # JSON nests as deep as the tree does
    name = "burr-md" if os.path.basename(sys.argv[0]).startswith("burr-md") else "burr"
    status = 0
    try:
        try:
            with listening(terminal.Notices()):
                app(args=[terminal.argument(raw) for raw in sys.argv[1:]], prog_name=name)
        finally:
            sys.stdout.flush()
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(bool(leaving.code))
    except BrokenPipeError:
        return 0
    except Exception as error:
        if os.environ.get("BURR_DEBUG"):
            raise
        if isinstance(error, DiscardError):
            print(f"discard {error.reason}")
        terminal.complain(_explained(error))
        status = 1
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    return status


def _explained(error: Exception) -> BurrError:
    from burr_md.store.layout.disk import failure

    if isinstance(error, BurrError):
        return error
    if isinstance(error, OSError):
        return failure(error)
    return BurrError(
        f"burr has a bug: {type(error).__name__}: {error}",
        "Run the command again with BURR_DEBUG=1, and report the traceback.",
    )
