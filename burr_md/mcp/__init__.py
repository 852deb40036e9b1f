"""The MCP server, through which a sandboxed agent reaches the home store. No tool of it runs a command."""
