"""MCP servers, skills, patterns, and a project's own tools."""
