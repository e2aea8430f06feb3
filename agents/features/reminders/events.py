"""What the reminders feature tells the pages that show the schedule."""

from dataclasses import dataclass

from agents.contracts.events import Event
from agents.services.schedule.entries import Entry
from agents.services.schedule.firings import Firing


@dataclass(frozen=True)
class ScheduleChanged(Event):
    """All that is scheduled now, what waits for approval, and what has fired lately."""

    entries: tuple[Entry, ...]
    inbox: tuple[Firing, ...]
    fired: tuple[Firing, ...]
    """The newest first."""
