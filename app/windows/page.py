"""What the pages of the user's day share: a title, cards of lines, and calls that pass the gate."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from agents.gate.approval import visible
from app.assistant.assistant import Assistant
from app.seat_thread import SeatThread
from app.windows.parts import Item, Scrolling, announce, boxed, button, column, label, row
from app.windows.receipt import breakable

_MOST_SHOWN = 240


def field(name: str, example: str = "") -> QLineEdit:
    made = QLineEdit(placeholderText=example or name)
    made.setAccessibleName(name)
    return made


def action(text: str, of: str, clicked: Callable[[], object]) -> QPushButton:
    made = button(text, clicked, "quiet")
    made.setAccessibleName(f"{text} {of[:80]}")
    return made


def line(lead: QWidget | None, title: str, detail: str, *actions: QWidget) -> QWidget:
    """The user's or a stranger's text, as text."""
    short = (
        breakable(visible(each[:_MOST_SHOWN] + "…" * (len(each) > _MOST_SHOWN), "")) for each in (title, detail)
    )
    words = column(*(label(text, role) for text, role in zip(short, ("", "dim"), strict=True) if text), spacing=1)
    layout = row(*filter(None, [lead]), words, row(*actions, spacing=0), spacing=12)
    layout.setStretch(int(lead is not None), 1)
    layout.setContentsMargins(14, 9, 8, 9)
    return boxed(layout)


def card(lines: Sequence[QWidget], role: str = "card") -> QFrame:
    layout = column(spacing=0)
    for at, each in enumerate(lines):
        if at:
            layout.addWidget(rule := QFrame())
            rule.setProperty("role", "rule")
            rule.setFixedHeight(1)
        layout.addWidget(each)
    return boxed(layout, role)


def section(body: QVBoxLayout, title: str, lines: Sequence[QWidget], role: str = "card") -> None:
    if lines:
        body.addSpacing(8)
        body.addWidget(label(title, "heading"))
        body.addWidget(card(lines, role))


class Page(Scrolling):
    """Its body is drawn anew when it has changed, but only while it can be seen."""

    def __init__(self, seat: SeatThread, title: str, *controls: Item) -> None:
        self._problem = label("", "error")
        self._page = column(label(title, "title"), *controls, self._problem, None, spacing=8, margin=18)
        super().__init__(self._page)
        self.setAccessibleName(title)
        self.seat = seat
        self._body: QWidget | None = None
        self._waiting: Callable[[], QLayout] | None = None
        self._problem.hide()

    def show_body(self, draw: Callable[[], QLayout]) -> None:
        self._waiting = draw
        if self.isVisible():
            self._draw()

    def order(self, request: str, tool: str, done: Callable[[], None] | None = None, **args: object) -> None:
        async def order(assistant: Assistant) -> None:
            await assistant.order(request, tool, **args)
            if done:
                self.seat.on_screen(done)

        self.complain("")
        self.seat.do(order, self.complain)

    def complain(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        if problem:
            self.ensureWidgetVisible(self._problem)
            announce(self, problem)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        draw, self._waiting = self._waiting, None
        if draw:
            if self._body:
                if self._body.isAncestorOf(self.focusWidget()):  # Or Qt would scroll to whatever comes next.
                    self.setFocus(Qt.FocusReason.OtherFocusReason)
                self._body.hide()
                self._body.deleteLater()
            self._body = boxed(draw())
            self._page.insertWidget(self._page.count() - 1, self._body)
