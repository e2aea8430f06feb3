"""Reflexes answer everyday requests with no model.

Each is an entry in a noun's file in resources/phrases. `phrases` reads those, and `reflexes` tries them in turn: by
their patterns (`patterns`), their sentences (`templates`), and their frames (`frames`, `rules`, `classifier`).
"""
