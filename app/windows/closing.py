"""Asks what closing the window should do, on a desktop that has no tray."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from app.windows.parts import button, column, label, row

_WIDTH = 480


class ClosingDialog(QDialog):
    """Offers to hide the window or to quit.

    On GNOME, Qt takes the shadow's width out of a window of fixed size, so its own message box cuts its text off.
    """

    def __init__(self, window: QWidget, doing: str, leave: Callable[[], None]) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Warden is still {doing}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.accepted.connect(window.hide)
        keep = button(f"Keep {doing}", self.accept, "primary")
        keep.setDefault(True)
        buttons = row(button("Quit Warden", leave), button("Cancel", self.reject), keep)
        buttons.insertStretch(1, 1)
        layout = column(
            label(f"Keep {doing} without a window?", "title"),
            label("This desktop has no tray to show Warden in. To get the window back, start Warden again."),
            buttons,
            spacing=14,
            margin=20,
        )
        self.setLayout(layout)
        self.ensurePolished()
        width = max(_WIDTH, layout.totalMinimumSize().width())
        self.resize(width, layout.totalHeightForWidth(width))
        keep.setFocus()
