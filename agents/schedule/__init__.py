"""Things that happen later."""
