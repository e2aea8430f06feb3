"""Checks on what a model writes, made while it streams."""
