"""Asking the user whether a call may run."""

import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from agents.contracts.calls import Tier

ANSWER_SECONDS = 120


class Decision(Enum):
    """The user's answer to a question: no, yes for this once, or yes for the rest of the session."""

    NO = auto()
    ONCE = auto()
    SESSION = auto()


@dataclass(frozen=True, eq=False)
class Question:
    """A request for the user's approval of one call, with all that a channel needs to show it."""

    tier: Tier
    summary: str
    """What will happen, in plain words."""
    reason: str
    detail: str
    """The exact command, or a diff."""
    is_diff: bool = False
    scope: str = ""
    """What a yes for the session would cover. Empty when none can be given."""
    seconds: float = ANSWER_SECONDS
    caution: str = ""
    """Names the strangers' text that is in the conversation, if any is."""
    asker: str = ""
    """The name of the specialist that asks, if the call comes from a background job."""


def visible(text: str, keep: str = "\n\t") -> str:
    """`text` with every character that could hide or reorder its neighbours spelled out."""
    return "".join(
        char.encode("unicode_escape").decode()
        if char not in keep and unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        else char
        for char in text
    )
