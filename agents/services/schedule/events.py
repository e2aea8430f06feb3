"""The event by which those who change the stored schedule tell those who show it."""

from dataclasses import dataclass

from agents.contracts.events import Event


@dataclass(frozen=True)
class ScheduleEdited(Event):
    """An alarm, a reminder or a scheduled prompt was added, changed or removed, or something has fired."""
