"""Backups of all that Warden stores, and the mending of a damaged database."""
