"""Reading, searching and changing the user's files."""
