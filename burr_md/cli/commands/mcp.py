def mcp() -> None:
    """Serve cards, search and debugging memory over MCP, on stdio."""
    from burr_md.mcp.server import serve

    serve()
