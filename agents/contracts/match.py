from collections.abc import Awaitable, Callable, Mapping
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
    dictation: int = 0
    """How many more utterances are taken down as they are, whatever they say."""
    then: "Match | None" = None
    """Is asked in place of the result, once the call has worked."""
    reply: str = ""
    """Is said in place of a call."""
    is_for_waking: bool = field(default=False, compare=False)
    """An hour without "am" or "pm" is taken to be in the morning."""


Order = Callable[[str, Match], Awaitable[None]]
"""Makes a button's call, given the words that it stands for. It raises ToolError unless the call was done."""
