"""Offering the tools on the official SDK: their hints, and how notices and refusals reach the agent."""

import gc
import re
import signal
import threading
from collections.abc import Callable
from functools import wraps
from inspect import cleandoc, signature
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from burr_md import __version__
from burr_md.errors import BurrError, DiscardError
from burr_md.mcp.tools import Tools
from burr_md.notices import Collector, listening
from burr_md.store.layout.disk import failure
from burr_md.text.wording import listing

_INSTRUCTIONS = (
    "burr holds the project's cards (tasks, decisions, standing instructions) and verified fixes for errors. "
    "Name a card by its id, its exact title, or a title path such as bugs/flaky test."
)
# A flag that stands alone: not in quotes, and not as part of a whole command.
_FLAG = re.compile(r'`[^`]*`|"[^"]*"|: burr .*|(?<!\S)--(?P<flag>[a-z][a-z-]*)')


class _Strict(MCPServer):
    """The SDK drops arguments that it does not know, so a misnamed `to` would move cards to the top level."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._parameters: dict[str, list[str]] = {}

    def add_tool(self, fn: Callable[..., Any], *args: Any, **options: Any) -> None:
        self._parameters[fn.__name__] = list(signature(fn).parameters)
        super().add_tool(fn, *args, **options)

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if (known := self._parameters.get(name)) and (unknown := sorted(arguments.keys() - known)):
            raise ToolError(f"{name} has no argument {listing(unknown)}. It takes {listing(known, 10)}.")
        return await super().call_tool(name, arguments, context)


def serve() -> None:
    tools, turn = Tools(), threading.Lock()
    server = _Strict("burr", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    for hints, group in (
        ({"read_only_hint": True}, (tools.search, tools.read_cards)),
        (
            {"read_only_hint": False, "destructive_hint": False},
            (tools.add_card, tools.move_cards, tools.archive_cards, tools.capture, tools.resolve),
        ),
        (
            {"read_only_hint": False, "destructive_hint": True},
            (tools.edit_card, tools.remove_cards, tools.undo),
        ),
    ):
        for tool in group:
            server.add_tool(
                _guarded(tool, turn),
                description=" ".join(cleandoc(tool.__doc__ or "").split()),
                annotations=ToolAnnotations.model_validate({**hints, "open_world_hint": False}),
                structured_output=False,
            )
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the SDK would go on waiting for stdin to close
    gc.freeze()  # all that is loaded by now stays, so collecting need not look at it
    server.run("stdio")


def _guarded(tool: Callable[..., str], turn: threading.Lock) -> Callable[..., str]:
    """The SDK runs calls in threads, and a store is for one thread at a time."""

    @wraps(tool)
    def call(**arguments: object) -> str:
        notices = Collector()
        try:
            with turn, listening(notices):
                return "\n".join([tool(**arguments), *notices.heard])
        except (BurrError, OSError) as error:
            refusal = _refusal(failure(error) if isinstance(error, OSError) else error, tool)
            raise ToolError("\n".join([refusal, *notices.heard])) from error
        finally:
            # A tree of notes is full of cycles. Python frees old ones so rarely that outdated trees would pile up.
            if gc.get_count()[2]:
                gc.collect()

    return call


def _refusal(error: BurrError, tool: Callable[..., str]) -> str:
    """Remedies are worded for the command line. An agent is told of the tool's own arguments instead."""
    if isinstance(error, DiscardError):
        return f"discard {error.reason}: {error.cause}"

    def reworded(match: re.Match[str]) -> str:
        name = "personal" if match["flag"] == "global" else match["flag"]
        return f"`{name}`" if name in signature(tool).parameters else match[0]

    return f"{error.cause}\n{_FLAG.sub(reworded, error.remedy)}".rstrip()
