"""What a reflex makes of a request."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from agents.contracts.calls import Option, Receipt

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
    more: tuple["Match", ...] = ()
    """The further requests of the same sentence or routine."""
    if_known: bool = False
    """The match holds only if its tool knows the thing that it names."""
    otherwise: "Match | None" = None
    """What the request means if the tool doesn't."""


@dataclass(frozen=True)
class Previous:
    """The turn before this one, which a request may point back to or correct."""

    request: str
    """In its plain form."""
    reply: str
    receipt: Receipt | None = None
    """That of its last call."""
    source: str = ""
    """Where the reply came from, if a stranger may have written some of it."""
    by_model: bool = False
    listed: tuple[Option, ...] = ()
    """What the same tool has listed before, so that "the second one" still means something after the first."""
    handled: tuple[Option, ...] = ()
    """The things that the latest calls of one kind were about, such as two timers that were set in a row."""


def without_lookups(match: Match | None) -> list[Match]:
    """The requests of a match for a user who has nothing stored. There are none if one would go to the model."""
    parts = []
    for part in (match, *match.more) if match else ():
        sure: Match | None = part
        while sure and sure.if_known:
            sure = sure.otherwise
        if not sure:
            return []
        parts.append(sure)
    return parts


Order = Callable[[str, Match], Awaitable[None]]
"""Makes a button's call, given the words that it stands for. It raises ToolError unless the call was done."""
