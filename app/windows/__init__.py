"""Warden's windows, one file a page."""
