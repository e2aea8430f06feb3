"""Speaking to an MCP server, and the file that lists such servers."""
