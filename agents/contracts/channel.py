"""A channel is a way in and out of Warden, such as the voice, the chat window or D-Bus."""

from abc import ABC, abstractmethod

from agents.contracts.approval import Decision, Question
from agents.contracts.events import Event


class Channel(ABC):
    """A channel submits requests to the seat, delivers what comes of them, and asks for their approvals.

    Each turn carries the channel that its request came through.
    """

    origin: str
    """Its name, which the events of its turns carry."""
    is_attended: bool = True
    """Whether someone is there. If not, a call that needs approval waits in the inbox."""
    is_at_screen: bool = False
    """Whether its questions appear in Warden's own dialog. The riskiest calls can be approved nowhere else."""

    @abstractmethod
    async def ask(self, question: Question) -> Decision:
        """Puts a question to the user. It is cancelled when the turn is, or when time runs out."""

    def deliver(self, event: Event) -> None:  # noqa: B027
        """Gets every event, those of other channels' turns too, because there is only one conversation."""

    async def run(self) -> None:  # noqa: B027
        """Waits for requests, for as long as the app runs."""


class Unprompted(Channel):
    """The channel of a turn that Warden begins by itself, such as a scheduled one.

    Its questions go to another channel.
    """

    def __init__(self, origin: str, asks_through: Channel, *, is_attended: bool = True) -> None:
        self.origin = origin
        self.is_attended = is_attended
        self.is_at_screen = asks_through.is_at_screen
        self._asks_through = asks_through

    async def ask(self, question: Question) -> Decision:
        return await self._asks_through.ask(question)
