"""Running the commonest commands without Typer, when their arguments are plain.

Whatever is in doubt here, such as an unknown flag, a missing value or `--help`, is left to Typer to explain.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from burr_md.cli.parameters import Argument, UsageError
from burr_md.cli.table import load_command

QUICK = (
    "add",
    "edit",
    "find",
    "index",
    "links",
    "list",
    "load",
    "merge",
    "move",
    "path",
    "read",
    "review",
    "search",
    "tags",
    "tasks",
)


class _Slot(NamedTuple):
    """One of the function's parameters."""

    name: str
    kind: Any  # its type, less `| None`


def run_plainly(args: Sequence[str]) -> bool:
    """False if nothing was done."""
    if not args or args[0] not in QUICK:
        return False
    values = parse(function := load_command(args[0]), args[1:])
    if values is not None:
        with suppress(UsageError):
            function(**values)
            return True
    return False


def parse(function: Callable[..., None], args: Sequence[str]) -> dict[str, Any] | None:
    """The keywords that Typer would call `function` with, less the defaults."""
    (options, positional), values, words = _slots(function), dict[str, Any](), []
    try:
        for arg in (rest := iter(args)):
            if arg == "-" or not arg.startswith("-"):
                words.append(arg)
            elif (slot := options[arg]).kind is bool:
                values[slot.name] = True
            elif slot.kind == list[str]:
                values.setdefault(slot.name, []).append(next(rest))
            else:
                values[slot.name] = slot.kind(next(rest))
    except (KeyError, StopIteration, ValueError):
        return None
    for slot in positional:
        if words:
            values[slot.name], words = (words, []) if slot.kind == list[str] else (words[0], words[1:])
    names = list(function.__annotations__)[: function.__code__.co_argcount]
    required = names[: len(names) - len(function.__defaults__ or ())]
    return None if words or not values.keys() >= set(required) else values


def _slots(function: Callable[..., None]) -> tuple[dict[str, _Slot], list[_Slot]]:
    """The options by flag, and the arguments. A pair such as `--pin/--no-pin` matches no flag that is typed."""
    options, positional = dict[str, _Slot](), []
    for name, annotation in function.__annotations__.items():
        if name != "return":
            kind, parameter = get_args(annotation)
            slot = _Slot(name, get_args(kind)[0] if type(None) in get_args(kind) else kind)
            if isinstance(parameter, Argument):
                positional.append(slot)
            else:
                flags = parameter.flags or [f"--{name.replace('_', '-')}"]
                options |= {flag: slot for flag in flags if "/" not in flag}
    return options, positional
