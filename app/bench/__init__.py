"""Benchmarks."""

PARTS = ("latency", "interruption", "pauses", "requests", "words", "wake")
"""Of the voice benchmark. The last three read the public sets."""
MEMORY_PARTS = ("quality", "speed", "galaxy", "kills")
