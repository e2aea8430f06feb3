"""Puts the windows, the tray and the seat's thread together."""

import os
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from agents.contracts.approval import Decision, Question
from agents.features.memory.feature import MemoryFeature
from app.assistant.events import Event, SettingsApplied, ShowAsked, SystemTheme
from app.channels.chat import Asked, Settled
from app.install.speech import SpeechModels
from app.paths import Home
from app.seat_thread import SeatThread
from app.settings import Settings
from app.windows.approval import ApprovalDialog
from app.windows.galaxy.window import GalaxyWindow
from app.windows.link import link_to
from app.windows.main import MainWindow
from app.windows.overlay import Overlay
from app.windows.places import Place
from app.windows.quick_prompt import QuickPrompt
from app.windows.theme import Theme
from app.windows.tray import Tray
from voice.devices import Devices


class Desktop(QObject):
    """Owns the windows and the seat's thread, and opens a dialog for each approval that is asked for."""

    def __init__(self, app: QApplication, home: Home, settings: Settings, tray: Tray) -> None:
        super().__init__()
        devices = Devices()
        self._first_start = not home.settings.exists() or not SpeechModels(home.cache, settings.voice).ready()
        self._theme = Theme(app)
        self._theme.choose(settings.app.theme)
        self.seat = SeatThread(home, settings, devices)
        self.window = MainWindow(self._theme, self.seat, home, devices, self.open_galaxy)
        self.galaxy: GalaxyWindow | None = None
        self._home = home
        self._tray = tray
        self.prompt = QuickPrompt(self.window.kit)
        tray.attach(
            self.seat,
            open_window=self.window.present,
            open_prompt=self.prompt.present,
            open_galaxy=self.open_galaxy,
        )
        self._theme.dress(tray.contextMenu())
        self.dialogs: dict[Question, ApprovalDialog] = {}
        self._overlay = Overlay(self.window.kit, lambda: self.window.shows_the_conversation or bool(self.dialogs))
        self.seat.happened.connect(self._on_event)

    def start(self, *, hidden: bool = False) -> None:
        # With no tray, a hidden Warden would listen with nothing on the screen to say so.
        if self._first_start or not hidden or not QSystemTrayIcon.isSystemTrayAvailable():
            self.window.present(Place.WELCOME if self._first_start else None)
        self.seat.start()

    def open_galaxy(self) -> None:
        if not self.galaxy:
            self.galaxy = GalaxyWindow(link_to(self.seat, MemoryFeature), self._home)
            self._theme.dress(self.galaxy)
        self.galaxy.present()

    def end(self) -> None:
        self._tray.hide()
        QApplication.exit(0)

    def _on_event(self, event: Event) -> None:
        match event:
            case SettingsApplied(settings):
                self._theme.choose(settings.app.theme)
            case ShowAsked(window, token):
                if token:
                    os.environ["XDG_ACTIVATION_TOKEN"] = token  # Qt takes it from there, and uses it once.
                {"galaxy": self.open_galaxy, "prompt": self.prompt.present}.get(window, self.window.present)()
            case SystemTheme(dark):
                self._theme.follow(dark)
            case Asked(question):
                dialog = self.dialogs[question] = ApprovalDialog(
                    self._theme, question, partial(self._answer, question)
                )
                # The dialog takes the keyboard's focus only from Warden's own window.
                is_in_use = self.window.isActiveWindow() or self.prompt.isActiveWindow()
                dialog.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not is_in_use)
                dialog.show()
            case Settled(question) if question in self.dialogs:
                self.dialogs.pop(question).done(0)

    def _answer(self, question: Question, decision: Decision) -> None:
        self.dialogs.pop(question, None)
        self.seat.do(lambda assistant: assistant.answer(question, decision))
