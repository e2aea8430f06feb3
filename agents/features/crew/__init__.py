"""Specialists, and the jobs that they do in the background."""
