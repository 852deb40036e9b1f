"""What a long-lived caller needs of the writes made for it: to call one off, and to know which were its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError


class Made(NamedTuple):
    root: Path  # of the store
    token: str  # of the entry in history


class _Call:
    def __init__(self, is_cancelled: Callable[[], bool], made: list[Made]) -> None:
        self.is_cancelled, self.made, self.has_written = is_cancelled, made, False


_call: ContextVar[_Call | None] = ContextVar("call", default=None)


@contextmanager
def supervised(is_cancelled: Callable[[], bool], made: list[Made]) -> Iterator[None]:
    """Each command that the block carries out is added to `made`."""
    token = _call.set(_Call(is_cancelled, made))
    try:
        yield
    finally:
        _call.reset(token)


def stop_if_cancelled() -> None:
    """An operation that has changed one store goes on to change the other, so that it is never half done."""
    if (call := _call.get()) and not call.has_written and call.is_cancelled():
        raise BurrError("The call was cancelled.")


def report(made: Made) -> None:
    if call := _call.get():
        call.made.append(made)
        call.has_written = True
