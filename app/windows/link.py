"""How a page reaches its feature, which lives on the seat's thread."""

from collections.abc import Awaitable, Callable
from typing import Generic, Protocol, TypeVar

from agents.contracts.events import Answer
from agents.contracts.feature import Feature
from agents.contracts.match import Match
from app.assistant.assistant import Assistant
from app.seat_thread import Refusal, SeatThread

T = TypeVar("T")
P = TypeVar("P", covariant=True)
F = TypeVar("F", bound=Feature)


class Controls(Protocol):
    """What a feature's page may ask of the app itself."""

    def talk(self) -> None: ...

    async def ask(self, text: str, meaning: Match | None = None) -> Answer: ...

    async def configure(self, key: str, value: object) -> None: ...

    async def keep_model_key(self, server: str, key: str) -> None: ...


class Link(Generic[P]):
    """Runs a page's queries and commands on one part of the assistant. The page can reach no other."""

    def __init__(self, thread: SeatThread, find: Callable[[Assistant], P]) -> None:
        self.happened = thread.happened
        self._thread = thread
        self._find = find

    def do(self, work: Callable[[P], object], refusal: Refusal | None = None) -> None:
        """`work` runs on the seat's thread. `refusal` gets what went wrong, on the GUI thread."""
        self._thread.do(lambda assistant: work(self._find(assistant)), refusal)

    def fetch(self, work: Callable[[P], Awaitable[T]], then: Callable[[T], object], refusal: Refusal) -> None:
        """As `do`, and the result goes to `then`, on the GUI thread."""
        self._thread.do(self._thread.returning(lambda assistant: work(self._find(assistant)), then), refusal)

    def order(self, request: str, call: Match, then: Callable[[None], object], refusal: Refusal) -> None:
        """Makes a call that passes the gate and lands in the conversation, as the words `request` would."""
        self._thread.do(self._thread.returning(lambda assistant: assistant.order(request, call), then), refusal)


def link_to(thread: SeatThread, kind: type[F]) -> Link[F]:
    return Link(thread, lambda assistant: assistant.feature(kind))


def controls_of(thread: SeatThread) -> Link[Controls]:
    return Link(thread, lambda assistant: assistant)
