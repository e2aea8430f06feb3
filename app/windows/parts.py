"""Small widgets that the pages share."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QFont, QFontDatabase, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from app.windows.theme import Theme

READING_WIDTH = 760
L = TypeVar("L", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""Something to put in a row or a column. None stands for space that stretches."""


def label(text: str = "", role: str = "", *, selectable: bool = False) -> QLabel:
    """A label that wraps, and whose text is never read as markup. `role` chooses its style."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(True)
    made.setProperty("role", role)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    made.clicked.connect(lambda: clicked())
    return made


def picture(theme: Theme, name: str, colour: str, size: int = 20) -> QLabel:
    made = QLabel()
    made.setFixedSize(size, size)
    theme.paint(made, lambda: made.setPixmap(theme.icon(name, colour).pixmap(QSize(size, size))))
    return made


def meter(name: str) -> QProgressBar:
    made = QProgressBar(minimum=0, maximum=100, value=0, textVisible=False)
    made.setAccessibleName(name)
    return made


def monospaced() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    return font


def _filled(layout: L, items: tuple[Item, ...], spacing: int, margin: int) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def led_by(lead: QWidget, *items: Item, spacing: int = 10, margin: int = 0) -> QHBoxLayout:
    """A row in which the item after `lead` takes the spare width."""
    layout = row(lead, *items, spacing=spacing, margin=margin)
    layout.setStretch(1, 1)
    return layout


def boxed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


class Centred(QWidget):
    """Keeps its content no wider than is good for reading."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._body = boxed(layout)
        self._outer = column(self._body)
        self._outer.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._outer)

    def minimumSizeHint(self) -> QSize:
        return self._body.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = max(0, self.width() - READING_WIDTH) // 2
        self._outer.setContentsMargins(margin, 0, margin, 0)


class Scrolling(QScrollArea):
    """An area that scrolls up and down, with its content centred at a width that is good for reading."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(Centred(layout))


def reveal(widget: QWidget) -> None:
    """Scrolls the page that holds `widget` until the widget can be seen."""
    page = widget.parentWidget()
    while page and not isinstance(page, QScrollArea):
        page = page.parentWidget()
    if isinstance(page, QScrollArea):
        page.ensureWidgetVisible(widget, 0, 8)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say `text`."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
