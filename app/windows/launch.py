"""Runs Qt's loop. The tray icon comes first, since the rest takes a second or two to import."""

import importlib
import signal
import socket
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QSocketNotifier, QThread
from PySide6.QtWidgets import QApplication, QMessageBox

from app.errors import WardenError
from app.paths import APP_ID, Home
from app.windows.theme import app_icon
from app.windows.tray import Tray

if TYPE_CHECKING:
    from app.seat_thread import SeatThread
    from app.windows.desktop import Desktop


class _Importing(QThread):
    def run(self) -> None:
        importlib.import_module("app.seat_thread")


def _import_while_the_tray_answers() -> None:
    thread = _Importing()
    loop = QEventLoop()
    thread.finished.connect(loop.quit)
    thread.start()
    loop.exec()
    thread.wait()


def open_desktop(app: QApplication, home: Home, tray: Tray) -> "Desktop":
    """Sets the windows' language, and only then imports them."""
    from app.settings_file import SettingsFile
    from app.windows import language

    settings = SettingsFile(home).load().settings
    language.adopt(app, settings)
    from app.windows.desktop import Desktop

    return Desktop(app, home, settings, tray)


def run(home: Home, *, hidden: bool) -> "SeatThread":
    """Runs the app until it quits. Returns the ended thread, which says whether to restore or to restart."""
    app = QApplication(["warden"])
    app.setApplicationName("Warden")
    app.setDesktopFileName(APP_ID)
    app.setWindowIcon(app_icon())
    app.setQuitOnLastWindowClosed(False)
    tray = Tray()
    tray.show()
    _import_while_the_tray_answers()
    desktop = open_desktop(app, home, tray)
    desktop.seat.finished.connect(desktop.end)
    # Python runs a signal's handler only when it next runs at all; the socket wakes Qt's loop for that.
    waker, woken = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read, app).activated.connect(lambda: woken.recv(64))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: desktop.seat.leave())
    desktop.start(hidden=hidden)
    app.exec()
    desktop.seat.leave()
    desktop.seat.wait()
    if desktop.seat.error:
        if app.platformName() != "offscreen":
            QMessageBox.critical(None, "Warden can't run", desktop.seat.error)
        raise WardenError(desktop.seat.error)
    return desktop.seat
