"""Searching, fetching and browsing."""
