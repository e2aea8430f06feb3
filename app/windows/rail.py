"""The list of pages at the window's side. Those that are seldom needed share one button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton, QWidget

from app.windows.parts import column
from app.windows.theme import Theme


def _icon_of(name: str) -> str:
    return name.lower().replace("-", "").replace(" ", "_")


class Rail(QFrame):
    """A column of buttons that turn to the pages. The first nine have the shortcuts Ctrl+1 to Ctrl+9."""

    def __init__(self, theme: Theme, turn_to: Callable[[QWidget], None]) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.tabs: dict[QWidget, QToolButton] = {}
        self.column = column(spacing=1, margin=8)
        self.setLayout(self.column)
        self._theme = theme
        self._turn_to = turn_to
        self._menu = QMenu(self)

    def add_page(self, page: QWidget, name: str, keys: str = "") -> None:
        if not keys and len(self.tabs) < 9:
            keys = f"Ctrl+{len(self.tabs) + 1}"
        self.tabs[page] = self.add_button(name, _icon_of(name), keys, partial(self._turn_to, page))

    def add_more(self, pages: dict[QWidget, str]) -> None:
        def open_upwards() -> None:
            self._menu.popup(
                more.mapToGlobal(more.rect().bottomRight() - QPoint(0, self._menu.sizeHint().height()))
            )

        more = self.add_button("More", icon="more", keys="", action=open_upwards)
        for page, name in pages.items():
            self.tabs[page] = more
            self._add_to_menu(page, name)

    def add_button(self, name: str, icon: str, keys: str, action: Callable[[], None]) -> QToolButton:
        tab = QToolButton()
        tab.setCheckable(True)
        tab.setText(f" {name}")
        tab.setAccessibleName(name)
        tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tab.setShortcut(QKeySequence(keys))
        tab.setToolTip(keys)
        tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tab.setIconSize(QSize(18, 18))
        tab.setMinimumWidth(124)
        tab.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        tab.clicked.connect(lambda checked: tab.setChecked(not checked))  # Only `mark` says which page is open.
        tab.clicked.connect(lambda: action())
        self._theme.paint(tab, lambda: tab.setIcon(self._theme.icon(icon)))
        self.column.addWidget(tab)
        return tab

    def mark(self, page: QWidget) -> None:
        for tab in self.tabs.values():
            tab.setChecked(tab is self.tabs[page])

    def _add_to_menu(self, page: QWidget, name: str) -> None:
        entry = self._menu.addAction(name)
        entry.triggered.connect(lambda: self._turn_to(page))
        self._theme.paint(self._menu, lambda: entry.setIcon(self._theme.icon(_icon_of(name))))
