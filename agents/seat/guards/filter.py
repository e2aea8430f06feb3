"""What a guard puts between the model's stream and the user."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from agents.contracts.calls import Call


class Filter(ABC):
    """Reads one message as it streams, and holds back what the user mustn't get."""

    garbled = False
    """The output has gone wrong, and the rest of it isn't worth reading."""
    false_claim = False
    """The message claimed a change that no result shows."""
    promise = ""
    """The text from a promise on. It is held back, since it is true only if a call follows."""
    calls: Sequence[Call] = ()
    """The calls that the model wrote as text."""

    @abstractmethod
    def feed(self, text: str) -> str:
        """Returns the text that may pass by now."""

    @abstractmethod
    def finish(self) -> str:
        """Returns what was held back and has turned out to be fine."""
