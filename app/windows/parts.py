"""Small widgets that the pages share."""

import html
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QFont, QFontDatabase, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from app.windows.theme import Theme

READING_WIDTH = 760
MOST_SHOWN = 4000
L = TypeVar("L", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""Something to put in a row or a column. None stands for space that stretches."""


def breakable(text: str) -> str:
    """Cuts off very long text, and lets long words wrap. Otherwise one long word would widen the whole page."""
    text = text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}…"
    return re.sub(r"\S{32}(?=\S)", "\\g<0>\u200b", text)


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


class Elided(QLabel):
    """One line of plain text, which ends in "…" where there is no room for it all."""

    def __init__(self, text: str, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._whole = " ".join(text[:400].split())
        self.setText(self._whole)
        self.setAccessibleName(self._whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setText(self.fontMetrics().elidedText(self._whole, Qt.TextElideMode.ElideRight, self.width()))


def word(text: str, role: str = "") -> QLabel:
    """A label of a word or two, which never wraps."""
    made = label(text, role)
    made.setWordWrap(False)
    return made


def icon_button(theme: Theme, icon: str, name: str, clicked: Callable[[], object]) -> QPushButton:
    made = button("", clicked, "icon")
    made.setAccessibleName(name)
    made.setToolTip(html.escape(name))
    made.setFixedSize(32, 32)
    made.setIconSize(QSize(20, 20))
    theme.paint(made, lambda: made.setIcon(theme.icon(icon)))
    return made


def switch(name: str, on: bool, asked: Callable[[bool], object]) -> QCheckBox:
    """A switch that springs back at a click. Whoever shows it draws it anew once the change is made."""
    made = QCheckBox()
    made.setAccessibleName(name)
    made.setChecked(on)
    made.clicked.connect(lambda: made.setChecked(on))
    made.clicked.connect(lambda: asked(not on))
    return made


class Tabs(QWidget):
    """A row of buttons, of which one is chosen."""

    def __init__(self, names: Mapping[Any, str], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self._buttons = {value: button(name, partial(chosen, value), "tab") for value, name in names.items()}
        for each in self._buttons.values():
            each.setCheckable(True)
            each.setAutoExclusive(True)
        self.setLayout(row(*self._buttons.values(), spacing=2))

    def mark(self, value: object) -> None:
        self._buttons[value].setChecked(True)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def empty_out(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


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

    def __init__(self, layout: QLayout, widest: int = READING_WIDTH) -> None:
        super().__init__()
        self._widest = widest
        self._body = boxed(layout)
        self._outer = column(self._body)
        self._outer.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._outer)

    def minimumSizeHint(self) -> QSize:
        return self._body.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = max(0, self.width() - self._widest) // 2
        self._outer.setContentsMargins(margin, 0, margin, 0)


class Scrolling(QScrollArea):
    """An area that scrolls up and down, with its content centred at a width that is good for reading."""

    def __init__(self, layout: QLayout, widest: int = READING_WIDTH) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(Centred(layout, widest))


def fit(dialog: QWidget, width: int) -> None:
    """Sizes a dialog to its content. On GNOME, a fixed size would come out too small."""
    dialog.ensurePolished()
    if layout := dialog.layout():
        width = max(width, layout.totalMinimumSize().width())
        dialog.resize(width, layout.totalHeightForWidth(width))


def reveal(widget: QWidget, point: QPoint | None = None) -> None:
    """Scrolls the page that holds `widget` until the widget, or that point of it, can be seen."""
    page = widget.parentWidget()
    while page and not isinstance(page, QScrollArea):
        page = page.parentWidget()
    if isinstance(page, QScrollArea) and point and (content := page.widget()):
        place = widget.mapTo(content, point)
        page.ensureVisible(place.x(), place.y())
    elif isinstance(page, QScrollArea):
        page.ensureWidgetVisible(widget, 0, 8)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say `text`."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
