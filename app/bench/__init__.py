"""The benchmarks of `warden bench`."""

PARTS = (
    "latency",
    "interruption",
    "dictation",
    "pauses",
    "dialogues",
    "finding",
    "requests",
    "names",
    "words",
    "wake",
)
"""The parts of the voice benchmark. The last three read the public sets."""
MEMORY_PARTS = ("quality", "speed", "galaxy", "kills")
