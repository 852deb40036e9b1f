"""Typer's `Option` and `Argument`, written down without importing Typer, which takes a third of a command's time.

`cli.app` hands them to Typer as they are. `cli.shortcut` reads the same ones.
"""

from typing import Any


class Parameter:
    def __init__(self, *flags: str, **settings: Any) -> None:
        self.flags, self.settings = flags, settings


class Option(Parameter):
    pass


class Argument(Parameter):
    pass


class UsageError(Exception):
    """The arguments do not go together. Raise it before stdin is read or anything is changed."""
