"""What a page or a card needs of its surroundings."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.features.calendar.agenda import Occurrence
from agents.features.mail.cache import Letter
from app.paths import Home
from app.seat_thread import SeatThread
from app.windows.link import F, Link, link_to
from app.windows.places import Go
from app.windows.theme import Theme


@dataclass(frozen=True)
class Kit:
    """The theme, the way to the assistant, and the ways to other places."""

    theme: Theme
    seat: SeatThread
    home: Home
    go: Go
    draft: Callable[[str], None]
    """Puts a request into the chat's field, for the user to finish."""
    open_event: Callable[[Occurrence], None]
    open_letter: Callable[[Letter], None]

    def link(self, kind: type[F]) -> Link[F]:
        return link_to(self.seat, kind)

    def ask(self, text: str) -> None:
        self.seat.do(lambda assistant: assistant.ask(text))
