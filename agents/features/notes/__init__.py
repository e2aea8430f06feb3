"""A folder of Markdown notes, which Obsidian can share."""
