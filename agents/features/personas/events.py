"""What the personas feature tells the chat page."""

from dataclasses import dataclass

from agents.contracts.events import Event


@dataclass(frozen=True)
class PersonasChanged(Event):
    """The personas that there are, and the one that is on."""

    names: tuple[str, ...]
    current: str
