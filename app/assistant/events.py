"""What the assistant tells the windows. All of it is frozen, so it may cross threads."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from agents.contracts.approval import Question
from agents.contracts.calls import Outcome
from agents.contracts.events import SeatEvent
from agents.contracts.messages import Message
from agents.features.crew.jobs import Job
from agents.features.memory.galaxy import Galaxy
from agents.features.memory.graph import Concept
from agents.features.timers.timers import Timer
from agents.gate.grants import Grant
from agents.services.schedule.entries import Entry
from agents.services.schedule.firings import Firing
from app.assistant.status import Status
from app.settings import Settings
from voice.events import Level


@dataclass(frozen=True)
class Resumed:
    """The conversation so far."""

    messages: tuple[Message, ...]


@dataclass(frozen=True)
class SettingsApplied:
    settings: Settings


@dataclass(frozen=True)
class Announced:
    """Something that Warden says unasked, such as a timer's end."""

    text: str
    private: bool = False
    """The screen is locked, so a screen reader mustn't read it out."""


@dataclass(frozen=True)
class Asked:
    question: Question


@dataclass(frozen=True)
class Settled:
    """The question is no longer open, however that came about."""

    question: Question


@dataclass(frozen=True)
class SystemTheme:
    dark: bool | None
    """None where the desktop states no preference."""


@dataclass(frozen=True)
class WakeTried:
    """While the wake word is being tried: the model fired, and Whisper did or didn't hear the name."""

    woke: bool


@dataclass(frozen=True)
class LoggedCall:
    """A call, as the audit trail has it."""

    turn: int | None
    at: datetime
    intent: str
    summary: str
    outcome: Outcome | None
    details: str
    undo: int

    @classmethod
    def of(cls, entry: dict[str, Any]) -> "LoggedCall":
        facts = {
            "Call": f"{entry['tool']} {json.dumps(entry['args'], ensure_ascii=False)[:1000]}",
            "Tier": (entry["tier"] or "").replace("_", " "),
            "Decision": entry["decision"],
            "Text from": entry["source"],
            "Result": entry["result"],
            "Model": " ".join(entry["messages"])[:1000],
        }
        return cls(
            entry["turn"],
            datetime.fromisoformat(entry["at"]),
            entry["intent"] or "",
            entry["summary"] or f"Use {entry['tool']}",
            entry["outcome"] and Outcome(entry["outcome"]),
            "\n".join(f"{name}: {value}" for name, value in facts.items() if value),
            entry["undo"] or 0,
        )


@dataclass(frozen=True)
class ActivityChanged:
    deeds: tuple[LoggedCall, ...]
    grants: tuple[Grant, ...]
    undoable: frozenset[int]


@dataclass(frozen=True)
class ShowAsked:
    galaxy: bool = False


@dataclass(frozen=True)
class ScheduleChanged:
    timers: tuple[Timer, ...]
    entries: tuple[Entry, ...]
    inbox: tuple[Firing, ...]
    fired: tuple[Firing, ...]
    """The newest first."""


@dataclass(frozen=True)
class DayChanged:
    """An account, or something that a page of the day shows, may be different now."""


@dataclass(frozen=True)
class CrewChanged:
    live: tuple[tuple[Job, str], ...]
    """Each with what it is doing."""
    ended: tuple[Job, ...]
    draft: bool | None
    """Whether a change to Warden's code waits. None outside a source checkout."""
    personas: tuple[str, ...]
    persona: str


@dataclass(frozen=True)
class GalaxyChanged:
    galaxy: Galaxy


@dataclass(frozen=True)
class StarsLit:
    """A turn recalled memories of these."""

    stars: tuple[int, ...]


@dataclass(frozen=True)
class StarsFound:
    query: str
    stars: tuple[int, ...]


@dataclass(frozen=True)
class StarRead:
    star: int
    concept: Concept | None
    """None if it is gone."""


Event = (
    SeatEvent
    | Level
    | Status
    | Resumed
    | SettingsApplied
    | Announced
    | Asked
    | Settled
    | SystemTheme
    | WakeTried
    | ActivityChanged
    | ShowAsked
    | ScheduleChanged
    | DayChanged
    | CrewChanged
    | GalaxyChanged
    | StarsLit
    | StarsFound
    | StarRead
)
