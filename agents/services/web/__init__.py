"""Searching and fetching from the web, without reaching into the user's own network."""
