"""What a host reports and what burr replies, in terms that no host owns."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

Payload = Mapping[str, Any]

BLOCKED = "burr blocked this call."


class Event(NamedTuple):
    """`missed` is an earlier edit whose failure fired no hook, and `ran` a call of which nothing else is told.

    A `status` is empty if the host does not say.
    """

    kind: Literal["start", "user", "before", "after", "ran", "missed", "end"]
    session: str
    folder: str
    call: str = ""
    tool: str = ""
    args: Payload = MappingProxyType({})
    output: str = ""
    status: str = ""


class Reply(NamedTuple):
    text: str = ""
    blocked: bool = False


def arguments(given: object) -> Payload:
    return given if isinstance(given, Mapping) else {"input": given}


def text_of(result: object) -> str:
    """The text in a tool's result, be that a string, MCP's list of parts, or a shell's two streams."""
    if isinstance(result, list):
        return "\n".join(filter(None, map(text_of, result)))
    if isinstance(result, Mapping):
        return text_of([result.get(key) for key in ("stdout", "stderr", "output", "text", "content")])
    return result if isinstance(result, str) else ""
