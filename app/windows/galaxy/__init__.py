"""The memory galaxy."""
