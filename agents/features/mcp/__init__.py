"""The tools of the user's MCP servers, and MARM as a second memory."""
