from contextlib import ExitStack, suppress

from burr_md.cli.options import nearest_store
from burr_md.errors import BurrError


def mcp() -> None:
    """Serve cards, search and debugging memory over MCP, on stdio."""
    from burr_md.store.glance import with_helpers

    with ExitStack() as stack:
        with suppress(BurrError):  # each call will meet the same trouble, and report it
            stack.enter_context(with_helpers(nearest_store()))
        from burr_md.mcp.server import serve  # after the helpers are made, so that they stay small

        serve()
