"""Puts the windows, the tray and the seat's thread together, and runs Qt's loop."""

import signal
import socket
from functools import partial

from PySide6.QtCore import QObject, QSocketNotifier, Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QSystemTrayIcon

from agents.gate.approval import Decision, Question
from app.assistant.events import Asked, Event, SettingsApplied, Settled, ShowAsked, SystemTheme
from app.errors import WardenError
from app.install.speech import SpeechModels
from app.paths import APP_ID, Home
from app.seat_thread import SeatThread
from app.settings_file import SettingsFile
from app.windows.approval import ApprovalDialog
from app.windows.galaxy.window import GalaxyWindow
from app.windows.main import MainWindow
from app.windows.overlay import Overlay
from app.windows.theme import Theme, app_icon
from app.windows.tray import Tray
from voice.devices import Devices


class Desktop(QObject):
    def __init__(self, app: QApplication, home: Home) -> None:
        super().__init__()
        settings, devices = SettingsFile(home).load().settings, Devices()
        self._first_start = not home.settings.exists() or not SpeechModels(home.cache, settings.voice).ready()
        self._theme = Theme(app)
        self._theme.choose(settings.app.theme)
        self.seat = SeatThread(home, settings, devices)
        self.window = MainWindow(self._theme, self.seat, home, devices, self.open_galaxy)
        self.galaxy: GalaxyWindow | None = None
        self._home = home
        self._tray = Tray(self.seat, lambda: self.window.present(self.window.chat), self.open_galaxy)
        self._overlay = Overlay(self.seat, self.window.isActiveWindow)
        self.dialogs: dict[Question, ApprovalDialog] = {}
        self.seat.happened.connect(self._on_event)

    def start(self, *, hidden: bool = False) -> None:
        self._tray.show()
        # With no tray, a hidden Warden would listen with nothing on the screen to say so.
        if self._first_start or not hidden or not QSystemTrayIcon.isSystemTrayAvailable():
            self.window.present(self.window.setup if self._first_start else None)
        self.seat.start()

    def open_galaxy(self) -> None:
        self.galaxy = self.galaxy or GalaxyWindow(self.seat, self._home)
        self.galaxy.present()

    def end(self) -> None:
        self._tray.hide()
        QApplication.exit(0)

    def _on_event(self, event: Event) -> None:
        match event:
            case SettingsApplied(settings):
                self._theme.choose(settings.app.theme)
            case ShowAsked(galaxy=True):
                self.open_galaxy()
            case SystemTheme(dark):
                self._theme.follow(dark)
            case Asked(question):
                dialog = self.dialogs[question] = ApprovalDialog(
                    self._theme, question, partial(self._answer, question)
                )
                # It takes the keyboard only from Warden's own window.
                dialog.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not self.window.isActiveWindow())
                dialog.show()
            case Settled(question) if question in self.dialogs:
                self.dialogs.pop(question).done(0)

    def _answer(self, question: Question, decision: Decision) -> None:
        self.dialogs.pop(question, None)
        self.seat.do(lambda assistant: assistant.approvals.answer(question, decision))


def run(home: Home, *, hidden: bool) -> None:
    app = QApplication(["warden"])
    app.setApplicationName("Warden")
    app.setDesktopFileName(APP_ID)
    app.setWindowIcon(app_icon())
    app.setQuitOnLastWindowClosed(False)
    desktop = Desktop(app, home)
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
