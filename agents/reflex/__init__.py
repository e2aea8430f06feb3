"""Everyday commands, answered with no model."""
