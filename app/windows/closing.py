"""Asks what closing the window should do, on a desktop that has no tray."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from agents.language.translation import tr
from app.windows.parts import button, column, fit, label, row
from app.windows.theme import Theme

_WIDTH = 480


class ClosingDialog(QDialog):
    """Offers to hide the window or to quit.

    On GNOME, Qt takes the shadow's width out of a window of fixed size, so its own message box cuts its text off.
    """

    def __init__(self, window: QWidget, theme: Theme, is_listening: bool, leave: Callable[[], None]) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("Warden is still listening") if is_listening else tr("Warden is still running"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.accepted.connect(window.hide)
        keep = button(tr("Keep listening") if is_listening else tr("Keep running"), self.accept, "primary")
        keep.setDefault(True)
        buttons = row(button(tr("Quit Warden"), leave), None, button(tr("Cancel"), self.reject), keep)
        question = tr("Keep listening without a window?") if is_listening else tr("Keep running without a window?")
        why = tr("This desktop has no tray to show Warden in. To get the window back, start Warden again.")
        self.setLayout(column(label(question, "title"), label(why), buttons, spacing=14, margin=20))
        theme.dress(self)
        fit(self, _WIDTH)
        keep.setFocus()
