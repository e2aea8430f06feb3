"""What the crew tells the Specialists page."""

from dataclasses import dataclass

from agents.contracts.events import Event
from agents.features.crew.jobs import Job


@dataclass(frozen=True)
class CrewChanged(Event):
    """The jobs as they stand now."""

    live: tuple[tuple[Job, str], ...] = ()
    """The queued and running jobs, each with what it is doing."""
    ended: tuple[Job, ...] = ()
    draft: bool | None = None
    """Whether a change to Warden's code waits. None outside a source checkout."""
