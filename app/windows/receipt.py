"""A tool call's line, in the chat and on the Activity page."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from agents.contracts.approval import visible
from agents.contracts.calls import NOT_BEGUN, Outcome
from agents.language.translation import tr
from app.windows.parts import breakable, button, column, label, monospaced, row
from app.windows.theme import Theme

_LIVE_LINES = 8
_OUTCOMES = {
    None: ("waiting", "dim", ""),
    Outcome.OK: ("ok", "good", ""),
    Outcome.FAILED: ("warning", "danger", tr("It didn’t work")),
    Outcome.DENIED: ("no", "dim", tr("Not approved")),
    Outcome.REFUSED: ("no", "danger", tr("Not allowed")),
}


class CallLine(QWidget):
    """One line, which opens to show the arguments and the result."""

    def __init__(self, theme: Theme, summary: str, undo: Callable[[int], None]) -> None:
        super().__init__()
        self._theme = theme
        self._outcome: Outcome | None = None
        self._summary = summary
        self._number = 0
        self._opened = False
        self._head = QPushButton()
        self._head.setProperty("role", "receipt")
        self._head.setIconSize(QSize(16, 16))
        self._head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._head.clicked.connect(self._toggle)
        self._undo = button(tr("Undo"), lambda: undo(self._number), "quiet")
        self._details = label(tr("Waiting for it to finish."), "output", selectable=True)
        self._details.setFont(monospaced())
        line = row(self._head, self._undo, spacing=4)
        line.setStretch(0, 1)
        self.setLayout(column(line, self._details, spacing=2))
        self._details.hide()
        self._undo.hide()
        theme.paint(self, self._paint)

    def show_output(self, text: str) -> None:
        self._details.setText(
            breakable(visible("\n".join(line[:200] for line in text.splitlines()[-_LIVE_LINES:])))
        )
        self._details.setVisible(bool(text) or self._opened)

    def end(self, summary: str, outcome: Outcome | None, details: str, number: int) -> None:
        self._outcome = outcome
        self._summary = summary
        self._number = number
        self._details.setText(breakable(visible(details)))
        self._details.setVisible(self._opened)
        self._undo.setVisible(bool(number))
        self._undo.setAccessibleName(f"{tr('Undo')}: {summary}")
        self._paint()

    def set_undoable(self, numbers: frozenset[int]) -> None:
        self._undo.setVisible(self._number in numbers)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._paint()

    def _toggle(self) -> None:
        self._opened = self._details.isHidden()
        self._details.setVisible(self._opened)

    def _paint(self) -> None:
        icon, colour, note = _OUTCOMES[self._outcome]
        has_begun = self._summary != NOT_BEGUN
        whole = self._summary if has_begun else tr("Not carried out")
        note = f" · {note}" if note and has_begun else ""
        metrics = self._head.fontMetrics()
        room = self.width() - self._undo.sizeHint().width() - metrics.horizontalAdvance(note) - 44
        summary = metrics.elidedText(whole, Qt.TextElideMode.ElideMiddle, room)
        self._head.setIcon(self._theme.icon(icon, colour))
        self._head.setText(f" {summary}{note}".replace("&", "&&"))
        self._head.setAccessibleName(f"{whole}{note}. {tr('Show details')}")
