"""Offering the tools on the official SDK: their hints, and how notices and refusals reach the agent."""

import gc
import re
import signal
import threading
from collections.abc import Callable
from functools import wraps
from inspect import cleandoc, signature
from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from burr_md import __version__
from burr_md.errors import BurrError, DiscardError
from burr_md.mcp.arguments import understood
from burr_md.mcp.tools import Tools
from burr_md.notices import Collector, listening
from burr_md.store.layout.disk import failure
from burr_md.store.write.supervision import Made, supervised

_INSTRUCTIONS = (
    "burr holds the project's cards (tasks, decisions, standing instructions) and verified fixes for errors. "
    "Name a card by its id, its exact title, or a title path such as bugs/flaky test."
)
# A flag that stands alone: not in quotes, and not as part of a whole command.
_FLAG = re.compile(r'`[^`]*`|"[^"]*"|: burr .*|(?<!\S)--(?P<flag>[a-z][a-z-]*)')
_ARGUMENTS = {
    "global": "personal",
    "with": "with_text",
    "tag": "tags",
    "field": "fields",
    "verify": "verification",
}
_TOOLS = {
    "read": "read_cards",
    "find": "search",
    "search": "search",
    "add": "add_card",
    "move": "move_cards",
    "archive": "archive_cards",
}


class _Server(MCPServer):
    """The SDK drops arguments that it does not know, and answers odd ones with a raw validation error."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        schemas = {tool.name: tool.input_schema for tool in await self.list_tools()}
        if name not in schemas:
            raise ToolError(f"There is no tool {name}. Use one of {', '.join(schemas)}.")
        try:
            arguments = understood(name, schemas[name], arguments)
        except BurrError as error:
            raise ToolError(str(error)) from error
        return await super().call_tool(name, arguments, context)


class _Supervisor:
    """The SDK cannot stop a call's thread. It also cancels all calls when the input ends, as a script's does."""

    def __init__(self, made: list[Made]) -> None:
        self._made = made
        self._cancelled: set[str] = set()

    async def __call__(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        if ctx.method == "notifications/cancelled" and ctx.params:
            self._cancelled.add(str(ctx.params.get("requestId")))
        with supervised(lambda: str(ctx.request_id) in self._cancelled, self._made):
            return await call_next(ctx)


def serve() -> None:
    tools, turn = Tools(), threading.Lock()
    server = _Server(
        "burr",
        instructions=_INSTRUCTIONS,
        version=__version__,
        log_level="WARNING",
        middleware=[_Supervisor(tools.made)],
    )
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
        if command := re.match(r"(?:`|: )burr (\w+)", match[0]):
            instead = _TOOLS.get(command[1])
            return f"{': ' * match[0].startswith(':')}`{instead}`" if instead else match[0]
        name = _ARGUMENTS.get(flag := match["flag"] or "", flag.replace("-", "_"))
        return f"`{name}`" if name in signature(tool).parameters else match[0]

    remedy = re.sub(
        r"(`\w+`) or \1", r"\1", _FLAG.sub(reworded, error.remedy)
    )  # two commands may be one tool
    return f"{error.cause}\n{remedy}".rstrip()
