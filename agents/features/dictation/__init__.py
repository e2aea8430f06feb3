"""Dictation into any program, and transcripts of recordings."""
