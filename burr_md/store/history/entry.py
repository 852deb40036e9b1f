"""One change in history, and its form as a commit message."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from burr_md.text.dates import timestamp
from burr_md.text.encoding import well_formed
from burr_md.text.wording import one_line

Kind = Literal["command", "undo", "redo", "outside", "switch", "start", "purge"]


class Entry(NamedTuple):
    """`token` names the change for good, whereas `rev` changes if a purge rewrites history.

    A `switch` is what a change of branch did to the files; a `start` is what burr found or set up at first.
    """

    summary: str
    kind: Kind = "command"
    branch: str | None = None
    ids: tuple[str, ...] = ()
    reverts: str | None = None  # the token of the change that this one reverses
    project: str | None = None  # in the home store, the project that the command was run from
    renamed: Mapping[str, str] = MappingProxyType({})  # ids that a move changed
    token: str = ""
    time: str = ""
    rev: str = ""
    parent: str = ""

    @classmethod
    def new(cls, *facts: Any, **more: Any) -> "Entry":
        """A change that is made now."""
        return cls(*facts, **{"token": os.urandom(8).hex(), "time": timestamp(), **more})

    @property
    def short_rev(self) -> str:
        return self.rev[:7]

    @property
    def outside(self) -> bool:
        return self.kind in ("outside", "switch")

    def message(self) -> str:
        """The summary, then one trailer for each fact, with a JSON value."""
        facts = {name: getattr(self, name) for name in _TRAILERS}
        trailers = [f"Burr-{name.title()}: {json.dumps(value)}" for name, value in facts.items() if value]
        subject = one_line(well_formed(self.summary).replace("\0", " "))
        return "\n".join([subject, "", *trailers, ""])

    @classmethod
    def from_message(cls, message: str, rev: str = "", parent: str = "") -> "Entry":
        summary, *lines = message.split("\n")
        facts = {}
        for line in lines:
            label, _, value = line.partition(": ")
            if (name := label.removeprefix("Burr-").lower()) in _TRAILERS:
                with suppress(ValueError, TypeError):
                    facts[name] = tuple(json.loads(value)) if name == "ids" else json.loads(value)
        return cls.new(summary, rev=rev, parent=parent, **facts)


class Applied(NamedTuple):
    """A change that has reached the files, with the blob id of each path that it touched, after and before."""

    entry: Entry
    blobs: Mapping[str, str | None]
    old_blobs: Mapping[str, str | None]
    contents: Mapping[str, bytes]  # of what it wrote and displaced, by blob id


def with_standing(entries: Iterable[Entry]) -> Iterator[tuple[Entry, bool]]:
    """Each change, newest first, and whether it stands: it does unless one that stands has reversed it."""
    reversed_tokens = set()
    for entry in entries:
        standing = entry.token not in reversed_tokens
        if standing:
            reversed_tokens.add(entry.reverts)
        yield entry, standing


_TRAILERS = [name for name in Entry._fields if name not in ("summary", "rev", "parent")]
