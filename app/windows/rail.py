"""The list of places at the window's side."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from agents.language.translation import tr
from app.windows.parts import column, word
from app.windows.places import Go, Place
from app.windows.theme import Theme

ENTRIES = {
    Place.TODAY: (tr("Today"), "sun"),
    Place.CHAT: (tr("Chat"), "chat"),
    Place.CALENDAR: (tr("Calendar"), "calendar"),
    Place.REMINDERS: (tr("Reminders"), "bell"),
    Place.LISTS: (tr("Lists and notes"), "lists"),
    Place.MAIL: (tr("Mail"), "mail"),
    Place.MEMORY: (tr("Memory"), "galaxy"),
    Place.SETTINGS: (tr("Settings"), "settings"),
}


class _Entry(QToolButton):
    """A button of the rail, with a badge for the number of things that wait there."""

    def __init__(self, theme: Theme, name: str, icon: str, keys: str) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setText(f" {name}")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setShortcut(QKeySequence(keys))
        self.setToolTip(f"{name} ({keys})")
        self.setIconSize(QSize(20, 20))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        theme.paint(self, lambda: self.setIcon(theme.icon(icon)))
        self._badge = word("", "badge")
        self._badge.setParent(self)
        self._badge.hide()

    def count(self, waiting: int) -> None:
        self._badge.setText(str(waiting) if waiting < 100 else "99+")
        self._badge.setVisible(bool(waiting))
        self.setAccessibleDescription(tr("{count} waiting", count=waiting) if waiting else "")
        self._place_badge()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_badge()

    def _place_badge(self) -> None:
        self._badge.resize(self._badge.sizeHint().width(), 16)
        if self.toolButtonStyle() is Qt.ToolButtonStyle.ToolButtonIconOnly:
            self._badge.move(self.width() - self._badge.width(), 0)
        else:
            self._badge.move(self.width() - self._badge.width() - 8, self.height() // 2 - 8)


class Rail(QFrame):
    """A column of buttons, with the shortcuts Ctrl+1 to Ctrl+8. In a narrow window it has only their icons."""

    def __init__(self, theme: Theme, go: Go) -> None:
        super().__init__()
        self.setObjectName("rail")
        self._entries = {
            place: _Entry(theme, name, icon, f"Ctrl+{number}")
            for number, (place, (name, icon)) in enumerate(ENTRIES.items(), 1)
        }
        for place, entry in self._entries.items():
            entry.clicked.connect(partial(lambda chosen, *_: go(chosen), place))
        *everyday, settings = self._entries.values()
        self.setLayout(column(*everyday, None, settings, spacing=2, margin=8))
        self.set_narrow(False)

    def mark(self, place: Place) -> None:
        self._entries[place].setChecked(True)

    def count(self, place: Place, waiting: int) -> None:
        self._entries[place].count(waiting)

    def set_narrow(self, is_narrow: bool) -> None:
        style = Qt.ToolButtonStyle
        for entry in self._entries.values():
            entry.setToolButtonStyle(style.ToolButtonIconOnly if is_narrow else style.ToolButtonTextBesideIcon)
