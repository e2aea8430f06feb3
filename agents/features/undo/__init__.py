"""“Undo that”: reverses the last change, with the tool that made it."""
