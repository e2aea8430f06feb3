"""What the memory feature tells the galaxy's window."""

from dataclasses import dataclass

from agents.contracts.events import Event
from agents.features.memory.galaxy import Galaxy
from agents.features.memory.graph import Concept


@dataclass(frozen=True)
class GalaxyChanged(Event):
    galaxy: Galaxy


@dataclass(frozen=True)
class StarsLit(Event):
    """A turn recalled memories of these."""

    stars: tuple[int, ...]


@dataclass(frozen=True)
class StarsFound(Event):
    query: str
    stars: tuple[int, ...]


@dataclass(frozen=True)
class StarRead(Event):
    star: int
    concept: Concept | None
    """None if it is gone."""
