"""Searching the web, and reading a page as text."""
