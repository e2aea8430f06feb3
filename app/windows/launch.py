"""Runs Qt's loop. The tray icon comes first, since the rest takes a second or two to import."""

import importlib
import signal
import socket
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSocketNotifier, QThread
from PySide6.QtWidgets import QApplication, QMessageBox

from app.errors import WardenError
from app.paths import APP_ID, Home
from app.windows.theme import app_icon
from app.windows.tray import Tray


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


def run(home: Home, *, hidden: bool) -> Path | None:
    """Runs the app until it quits. Returns the backup that the user wants restored, if that is why it quit."""
    app = QApplication(["warden"])
    app.setApplicationName("Warden")
    app.setDesktopFileName(APP_ID)
    app.setWindowIcon(app_icon())
    app.setQuitOnLastWindowClosed(False)
    tray = Tray()
    tray.show()
    _import_while_the_tray_answers()
    from app.windows.desktop import Desktop

    desktop = Desktop(app, home, tray)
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
    return desktop.seat.to_restore
