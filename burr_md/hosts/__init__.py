"""The coding agents that burr connects to: a file for each, with what its hooks send and the files that it reads."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from burr_md.errors import BurrError

if TYPE_CHECKING:
    from burr_md.hosts.builder import Builder
    from burr_md.hosts.events import Event, Payload, Reply
    from burr_md.hosts.items import Item

HOOKED = ("claude", "codex", "opencode", "pi")
NAMES = (*HOOKED, "cursor", "windsurf")


class Host(Protocol):
    TITLE: str
    PROGRAM: str
    SIGNS: tuple[str, ...]  # files or folders, in a project or the home, that show that it is used

    def wiring(self, builder: "Builder") -> Iterator["Item"]: ...

    def steps(self, builder: "Builder") -> Iterator[str]:
        """What is left to the user once it is wired."""


class HookedHost(Host, Protocol):
    BUDGET: int  # tokens for the briefing

    def events(self, payload: "Payload") -> Iterator["Event"]:
        """The event that a hook's payload reports, if any, after those that were `missed` before it."""

    def answer(self, payload: "Payload", reply: "Reply") -> object: ...


def host_named(name: str) -> Host:
    if name not in NAMES:
        raise BurrError(f"There is no host {name}.", f"Choose from {', '.join(NAMES)}.")
    return cast(Host, import_module(f"{__name__}.{name}"))


def hooked_host(name: str) -> HookedHost:
    if name not in HOOKED:
        raise BurrError(f"burr has no hook for {name}.", f"Choose from {', '.join(HOOKED)}.")
    return cast(HookedHost, host_named(name))
