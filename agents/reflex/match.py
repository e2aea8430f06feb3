from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

STOP = "stop"


@dataclass(frozen=True)
class Match:
    tool: str
    args: Mapping[str, Any] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    question: str = ""
    """Asks for the first missing value."""
    day: str = ""
    """What was said of a moment whose time of day is missing."""
