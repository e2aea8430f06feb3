"""Personas: Markdown files that set the tone in which the seat answers."""
