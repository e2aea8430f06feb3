"""A tool call's line, in the chat and on the Activity page, and a file that Warden hands over."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDrag, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from agents.contracts.approval import visible
from agents.contracts.calls import Outcome
from app.windows.parts import button, column, label, led_by, monospaced, picture, row
from app.windows.theme import Theme

MOST_SHOWN = 4000
_LIVE_LINES = 8
_OUTCOMES = {
    None: ("waiting", "dim", ""),
    Outcome.OK: ("ok", "good", ""),
    Outcome.FAILED: ("warning", "danger", " (failed)"),
    Outcome.DENIED: ("no", "dim", " (not approved)"),
    Outcome.REFUSED: ("no", "danger", " (refused)"),
}


def breakable(text: str) -> str:
    """Cuts off very long text, and lets long words wrap. Otherwise one long word would widen the whole page."""
    text = text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}…"
    return re.sub(r"\S{40}(?=\S)", "\\g<0>\u200b", text)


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
        self._undo = button("Undo", lambda: undo(self._number), "quiet")
        self._details = label("Waiting for it to finish.", "output", selectable=True)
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
        self._undo.setAccessibleName(f"Undo: {summary}")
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
        metrics = self._head.fontMetrics()
        room = self.width() - self._undo.sizeHint().width() - metrics.horizontalAdvance(note) - 44
        summary = metrics.elidedText(self._summary, Qt.TextElideMode.ElideMiddle, room)
        self._head.setIcon(self._theme.icon(icon, colour))
        self._head.setText(f" {summary}{note}".replace("&", "&&"))
        self._head.setAccessibleName(f"{self._summary}{note}. Show details")


class FileCard(QFrame):
    """A card for a file, with buttons to open it or its folder. It can be dragged into another program."""

    def __init__(self, theme: Theme, path: Path) -> None:
        super().__init__()
        self._url = QUrl.fromLocalFile(path)
        self.setProperty("role", "card")
        name = visible(path.name, "")
        opener = button("Open", lambda: QDesktopServices.openUrl(self._url))
        opener.setAccessibleName(f"Open {name}")
        folder = button("Show folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)))
        words = column(
            label(breakable(name), "heading"),
            label(breakable(visible(f"In {path.parent.name or path.parent}", "")), "dim"),
            spacing=0,
        )
        self.setLayout(led_by(picture(theme, "file", "accent", 28), words, opener, folder, margin=10))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        data = QMimeData()
        drag = QDrag(self)
        data.setUrls([self._url])
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)
