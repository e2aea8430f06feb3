"""What the seat tells the rest of Warden. All of it is frozen, so it may cross threads."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from agents.contracts.calls import Receipt
from agents.contracts.messages import Message


class Origin(StrEnum):
    VOICE = "voice"
    CHAT = "chat"
    COMMAND = "command"
    SCHEDULER = "scheduler"
    CREW = "crew"


class Route(StrEnum):
    REFLEX = "reflex"
    MODEL = "model"


@dataclass(frozen=True)
class Answer:
    reply: str
    route: Route
    calls: tuple[Receipt, ...] = ()
    error: str = ""
    stopped: bool = False

    def as_json(self) -> dict[str, Any]:
        line = {"reply": self.reply, "route": self.route, "calls": [call.as_json() for call in self.calls]}
        return line | ({"error": self.error} if self.error else {}) | ({"stopped": True} if self.stopped else {})


@dataclass(frozen=True)
class TurnQueued:
    """A request waits for those before it."""

    turn: int
    text: str
    origin: Origin


@dataclass(frozen=True)
class TurnStarted:
    turn: int
    text: str
    origin: Origin


@dataclass(frozen=True)
class ReplyText:
    """The next piece of the reply."""

    turn: int
    text: str


@dataclass(frozen=True)
class CallStarted:
    turn: int
    summary: str


@dataclass(frozen=True)
class CallOutput:
    """The newest part of what the running command has printed."""

    text: str


@dataclass(frozen=True)
class CallEnded:
    turn: int
    receipt: Receipt
    announced: bool
    """False for a call that was turned away before its CallStarted."""


@dataclass(frozen=True)
class TurnEnded:
    turn: int
    answer: Answer


@dataclass(frozen=True)
class StopAsked:
    """The user said "stop": whatever sounds should fall silent."""


@dataclass(frozen=True)
class Recalled:
    memories: tuple[int, ...]


@dataclass(frozen=True)
class HistoryChanged:
    """The conversation was begun afresh, or something was erased from it."""

    messages: tuple[Message, ...] | None
    """All that is left of it; None where what is on the screen may stay."""
    note: str = ""


SeatEvent = (
    TurnQueued
    | TurnStarted
    | ReplyText
    | CallStarted
    | CallOutput
    | CallEnded
    | TurnEnded
    | StopAsked
    | Recalled
    | HistoryChanged
)
