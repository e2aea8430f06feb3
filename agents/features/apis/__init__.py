"""Calling the web services that the user has added, with keys that the model never sees."""
