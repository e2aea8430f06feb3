"""What the assistant tells the windows. All of it is frozen, so it may cross threads."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from agents.contracts import events
from agents.contracts.calls import NOT_BEGUN, Outcome
from agents.contracts.messages import Message
from agents.gate.grants import Grant
from app.assistant.status import Status
from app.settings import Settings
from voice.events import Level


@dataclass(frozen=True)
class Resumed(events.Event):
    """The conversation so far."""

    messages: tuple[Message, ...]


@dataclass(frozen=True)
class SettingsApplied(events.Event):
    """These settings are now in force."""

    settings: Settings


@dataclass(frozen=True)
class Announced(events.Event):
    """Something that Warden says unasked, such as a timer's end."""

    text: str
    private: bool = False
    """The screen is locked, so a screen reader mustn't read it out."""


@dataclass(frozen=True)
class SystemTheme(events.Event):
    """Whether the desktop prefers a dark or a light look."""

    dark: bool | None
    """None where the desktop states no preference."""


@dataclass(frozen=True)
class WakeTried(events.Event):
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
            turn=entry["turn"],
            at=datetime.fromisoformat(entry["at"]),
            intent=entry["intent"] or "",
            summary=entry["summary"] if entry["tier"] and entry["summary"] else NOT_BEGUN,
            outcome=entry["outcome"] and Outcome(entry["outcome"]),
            details="\n".join(f"{name}: {value}" for name, value in facts.items() if value),
            undo=entry["undo"] or 0,
        )


@dataclass(frozen=True)
class ActivityChanged(events.Event):
    """What the Activity page shows: the latest calls, the grants, and the numbers of what can still be undone."""

    deeds: tuple[LoggedCall, ...]
    grants: tuple[Grant, ...]
    undoable: frozenset[int]


@dataclass(frozen=True)
class ShowAsked(events.Event):
    """Someone has asked for a window to be shown: "galaxy", "prompt" or "main"."""

    window: str = "main"
    token: str = ""
    """The launcher's activation token. Without one, Wayland lets no window come to the front by itself."""


Event = events.Event | Level | Status
"""All that a window can be told."""
