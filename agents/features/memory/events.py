"""What the memory feature tells the galaxy's window."""

from dataclasses import dataclass

from agents.contracts.events import Event
from agents.features.memory.galaxy import Galaxy
from agents.features.memory.graph import Concept


@dataclass(frozen=True)
class GalaxyChanged(Event):
    """The galaxy as it is now, for the window to draw."""

    galaxy: Galaxy


@dataclass(frozen=True)
class StarsLit(Event):
    """The stars whose memories a turn has just recalled."""

    stars: tuple[int, ...]


@dataclass(frozen=True)
class StarsFound(Event):
    """The stars that a search of the galaxy found."""

    query: str
    stars: tuple[int, ...]


@dataclass(frozen=True)
class StarRead(Event):
    """What is known of the star that the window asked about."""

    star: int
    concept: Concept | None
    """None if it is gone."""
