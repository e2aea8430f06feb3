"""What dictation tells the overlay."""

from dataclasses import dataclass

from agents.contracts.events import Event


@dataclass(frozen=True)
class DictationChanged(Event):
    """The state of dictation."""

    is_on: bool = False
    live: str = ""
    """The words so far of the sentence that is being said."""
    waiting: str = ""
    """Text that hasn't been typed yet."""
    note: str = ""
    """Why it hasn't, or what else the user should know."""
