"""The table of commands. Only the module of the one that is run is imported."""

from importlib import import_module
from typing import Any

# Each name is `function` or `module.function` under `commands/`.
_COMMANDS = {
    "Cards": (
        "add read read.dump edit move archive archive.unarchive remove find path index load "
        "transfer.import_ transfer.export tidy"
    ),
    "Search and browse": "search listing.list_ listing.tags listing.tasks links dashboard lsp model",
    "History": "log diff undo undo.redo restore purge",
    "Teams": "review merge sync",
    "Debugging memory": "run capture resolve share share.promote memory audit stats stats.compare",
    "Coding agents": "init.global_ update update.uninstall mode mode.on mode.strict mode.off mcp hook",
    "Set-up": "init status config doctor demo help",
}
TARGETS = {
    target.rpartition(".")[2].rstrip("_"): (target.partition(".")[0], target.rpartition(".")[2])
    for targets in _COMMANDS.values()
    for target in targets.split()
}
PANELS = {
    panel: [each.rpartition(".")[2].rstrip("_") for each in targets.split()]
    for panel, targets in _COMMANDS.items()
}


FIRST_TO_LEARN = ("init", "add", "read", "search", "undo")  # `burr --help` lists these above the panels


def load_command(name: str) -> Any:
    """A function or, for a command with subcommands, a Typer."""
    module, attribute = TARGETS[name]
    return getattr(import_module(f"burr_md.cli.commands.{module}"), attribute)
