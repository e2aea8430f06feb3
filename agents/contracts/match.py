"""What a reflex makes of a request."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

STOP = "stop"


@dataclass(frozen=True)
class Match:
    """A recognised request: the call that it means, and any values that the user must still give."""

    tool: str
    args: Mapping[str, Any] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    question: str = ""
    """The question that asks for the first missing value."""
    day: str = ""
    """The words for the day, where the user has named a day but not yet a time of day."""
    dictation: int = 0
    """How many more utterances are taken down as they are, whatever they say."""
    then: "Match | None" = None
    """A follow-up whose question is asked in place of the result, once the call has worked."""
    reply: str = ""
    """Words that are said in place of making a call."""
    is_for_waking: bool = field(default=False, compare=False)
    """An hour without "am" or "pm" is taken to be in the morning."""


Order = Callable[[str, Match], Awaitable[None]]
"""Makes a button's call, given the words that it stands for. It raises ToolError unless the call was done."""
