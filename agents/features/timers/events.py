"""What the timers feature tells its page."""

from dataclasses import dataclass

from agents.contracts.events import Event
from agents.features.timers.timers import Timer


@dataclass(frozen=True)
class TimersChanged(Event):
    """All the timers that there are now."""

    timers: tuple[Timer, ...]
