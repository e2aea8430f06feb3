"""What every card shares: it fetches what it shows, and its buttons make calls that pass the gate."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget
from shiboken6 import isValid

from agents.contracts.events import ContentChanged
from agents.contracts.match import Match
from app.assistant.events import Event
from app.windows.failures import plainly
from app.windows.kit import Kit
from app.windows.lines import card
from app.windows.link import F, controls_of
from app.windows.parts import announce, breakable, column, empty_out, label

T = TypeVar("T")


class Card(QFrame):
    """The base of the cards. The same card serves the chat, the overlay, the quick prompt and the pages."""

    def __init__(self, kit: Kit, subject: object = None) -> None:
        """Of two cards about one `subject`, the chat keeps only the newer."""
        super().__init__()
        self.setProperty("role", "card")
        self.kit = kit
        self.subject = subject
        self.is_stale = False
        """It has hidden itself for good."""
        self.body = column(spacing=0)
        self._problem = label("", "error")
        self._problem.setContentsMargins(14, 8, 14, 8)
        self.setLayout(column(self.body, self._problem, spacing=0))
        self._problem.hide()
        kit.seat.happened.connect(self.on_event)

    def load(self) -> None:
        """A card that fetches what it shows overrides this, and calls `fetch`."""

    def on_event(self, event: Event) -> None:
        if isinstance(event, ContentChanged) and self.isVisible():
            self.load()

    def showEvent(self, event: QShowEvent) -> None:
        self.load()

    def fetch(self, kind: type[F], query: Callable[[F], Awaitable[T]], then: Callable[[T], object]) -> None:
        self.kit.link(kind).fetch(query, lambda value: then(value) if isValid(self) else None, self.complain)

    def order(self, request: str, tool: str, done: Callable[[], None] = lambda: None, /, **args: object) -> None:
        def has_worked(_: None) -> None:
            if isValid(self):
                done()

        self.complain("")
        controls_of(self.kit.seat).order(request, Match(tool, args), has_worked, self.complain)

    def complain(self, problem: str) -> None:
        if isValid(self):
            self._problem.setText(breakable(plainly(problem)))
            self._problem.setVisible(bool(problem))
            if problem:
                announce(self, problem)


class LinesCard(Card):
    """A card whose lines are drawn anew only when what they show has changed."""

    _shown: object = None

    def show_lines(self, shown: object, lines: Callable[[], Iterable[QWidget]]) -> None:
        if shown != self._shown:
            self._shown = shown
            empty_out(self.body)
            self.body.addWidget(card(lines(), role=""))
