"""What Warden is doing. The tray imports this before the rest has loaded, so it stays light."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from agents.language.translation import tr


class State(StrEnum):
    """The one word for what Warden is doing, as the tray and the window show it."""

    STARTING = "starting"
    IDLE = "idle"
    LISTENING = "listening"
    THINKING = "thinking"
    SPEAKING = "speaking"
    MUTED = "muted"
    """Warden can't hear: the user muted it, or `problems` says why."""


@dataclass(frozen=True)
class Status:
    """A snapshot of Warden's state and problems, for the windows and for `warden status`."""

    state: State = State.STARTING
    muted: bool = False
    problems: tuple[tuple[str, str], ...] = ()
    """Each part that doesn't work, with the cause and the fix."""
    remote: bool = False
    """Whether requests to the chat model leave this computer."""
    remote_roles: tuple[str, ...] = ()
    """The roles, other than the seat, whose model runs on another computer."""
    locked: bool = False
    model_reading: float | None = None
    """The share of its prompt that the chat model has read, while it gets ready."""

    def as_json(self) -> dict[str, Any]:
        return {
            "state": self.state,
            "muted": self.muted,
            "problems": dict(self.problems),
            "remote": self.remote,
            "remote_roles": list(self.remote_roles),
            "model_reading": self.model_reading,
        }

    @property
    def is_quiet(self) -> bool:
        return self.state in (State.IDLE, State.MUTED)

    @property
    def is_busy(self) -> bool:
        return self.state in (State.LISTENING, State.THINKING, State.SPEAKING)

    @property
    def can_listen(self) -> bool:
        return self.state not in (State.STARTING, State.MUTED) and not self.muted

    @property
    def text(self) -> str:
        return {
            State.STARTING: tr("Starting…"),
            State.IDLE: tr("Ready"),
            State.LISTENING: tr("Listening…"),
            State.THINKING: tr("Thinking…"),
            State.SPEAKING: tr("Speaking…"),
            State.MUTED: tr("Muted") if self.muted else tr("Can't listen"),
        }[self.state]
