"""Notices and progress, from code that never prints to whichever face is listening."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Listener:
    """The default for programs that use burr as a library: notices go to the `burr_md` logger."""

    def notice(self, text: str) -> None:
        import logging

        logging.getLogger("burr_md").warning(text)

    def track(self, label: str, items: Collection[T]) -> Iterator[T]:
        return iter(items)


class Collector(Listener):
    """Keeps notices for a face that shows them later, or never."""

    def __init__(self) -> None:
        self.heard: list[str] = []

    def notice(self, text: str) -> None:
        self.heard.append(text)


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def notify(text: str) -> None:
    (_listener.get() or Listener()).notice(text)


def track(label: str, items: Collection[T]) -> Iterator[T]:
    """Iterate over `items`, letting the listener show progress if it takes long."""
    return (_listener.get() or Listener()).track(label, items)
