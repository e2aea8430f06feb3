"""Running commands, and a software project's own tools."""
