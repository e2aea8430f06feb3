"""What the seat, the features and the channels tell each other. All of it is frozen, so it may cross threads."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from agents.contracts.approval import Question
from agents.contracts.calls import Receipt
from agents.contracts.messages import Message


@dataclass(frozen=True)
class Event:
    """Something that has happened. Every feature and every channel gets each event, and ignores most."""


Emit = Callable[[Event], None]


class EventHub:
    """Passes each event to all its listeners, in the order in which they were added."""

    def __init__(self) -> None:
        self._listeners: list[Emit] = []

    def add_listener(self, listener: Emit) -> None:
        self._listeners.append(listener)

    def emit(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)


class Origin(StrEnum):
    """The names of Warden's own channels. Any other channel has a name of its own."""

    VOICE = "voice"
    CHAT = "chat"
    COMMAND = "command"
    SCHEDULER = "scheduler"
    CREW = "crew"


class Route(StrEnum):
    """What answered a request: a reflex or the model."""

    REFLEX = "reflex"
    MODEL = "model"


@dataclass(frozen=True)
class Answer:
    """All that came of one turn: the reply, the calls, and any error."""

    reply: str
    route: Route
    calls: tuple[Receipt, ...] = ()
    error: str = ""
    stopped: bool = False

    def as_json(self) -> dict[str, Any]:
        line: dict[str, Any] = {
            "reply": self.reply,
            "route": self.route,
            "calls": [call.as_json() for call in self.calls],
        }
        if self.error:
            line["error"] = self.error
        if self.stopped:
            line["stopped"] = True
        return line


@dataclass(frozen=True)
class TurnQueued(Event):
    """A request waits for those before it."""

    turn: int
    text: str
    origin: str


@dataclass(frozen=True)
class TurnStarted(Event):
    """The seat has begun to work on a request."""

    turn: int
    text: str
    origin: str
    by_button: bool = False
    """The user pressed a button on a page or a card, and `text` only describes it."""


@dataclass(frozen=True)
class ReplyText(Event):
    """The next piece of the reply."""

    turn: int
    text: str


@dataclass(frozen=True)
class CallStarted(Event):
    """The gate has judged a call, and will now ask for approval or run it."""

    turn: int
    summary: str


@dataclass(frozen=True)
class CallOutput(Event):
    """The newest part of what the running command has printed."""

    text: str


@dataclass(frozen=True)
class CallEnded(Event):
    """A call is over, whether it ran or was turned away."""

    turn: int
    receipt: Receipt
    announced: bool
    """False for a call that was turned away before its CallStarted."""


@dataclass(frozen=True)
class TurnEnded(Event):
    """A turn is over, whether it was answered, failed or was stopped."""

    turn: int
    answer: Answer


@dataclass(frozen=True)
class StopAsked(Event):
    """The user said "stop": whatever sounds should fall silent."""


@dataclass(frozen=True)
class Recalled(Event):
    """Memory has recalled the memories with these numbers."""

    memories: tuple[int, ...]


@dataclass(frozen=True)
class HistoryChanged(Event):
    """The conversation was begun afresh, or something was erased from it."""

    messages: tuple[Message, ...] | None
    """All that is left of it; None where what is on the screen may stay."""
    note: str = ""


@dataclass(frozen=True)
class NeedsAClick(Event):
    """A call was denied unasked. Only a click in Warden's dialog can approve it, and its channel has no dialog."""

    question: Question


@dataclass(frozen=True)
class Due(Event):
    """Something for Warden to announce unasked, such as a timer's end."""

    text: str
    rings_for: float = 0
    """For how many seconds a bell rings, unless someone stops it."""
    discreet: str = ""
    """What is said instead of a private text while the screen is locked."""
    snoozes: bool = False
    gentle: bool = False
    """Whether this is news rather than an alarm."""
    aloud: bool = True


@dataclass(frozen=True)
class Problem(Event):
    """A part of Warden doesn't work. The window shows that until the same part reports an empty text."""

    part: str
    text: str
    """The cause and the fix."""


@dataclass(frozen=True)
class Circumstances(Event):
    """What background work must know to keep out of the user's way. It is sent whenever one of these changes."""

    is_quiet: bool = False
    """Nobody is talking to Warden, and Warden isn't answering."""
    on_battery: bool = False
    is_locked: bool = False


@dataclass(frozen=True)
class WindowShown(Event):
    """Warden's main window has appeared or gone."""

    shown: bool


@dataclass(frozen=True)
class ContentChanged(Event):
    """Something that a page shows may be different now, so the page should fetch it again."""


@dataclass(frozen=True)
class PromptDisplaced(Event):
    """The model's server no longer has the seat's prompt in its cache, and should read it again soon."""


@dataclass(frozen=True)
class QuitAsked(Event):
    """The app should end."""
