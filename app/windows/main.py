"""The main window: a rail of pages, under one header."""

from collections.abc import Callable
from typing import Protocol, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QSystemTrayIcon, QWidget

from agents.features.accounts.feature import AccountsFeature
from agents.features.apis.feature import ApisFeature
from agents.features.calendar.feature import CalendarFeature
from agents.features.contacts.feature import ContactsFeature
from agents.features.crew.feature import CrewFeature
from agents.features.digests.feature import DigestsFeature
from agents.features.files.feature import FilesFeature
from agents.features.mail.feature import MailFeature
from agents.features.mcp.feature import McpFeature
from agents.features.notes.feature import NotesFeature
from agents.features.projects.feature import ProjectsFeature
from agents.features.reminders.feature import RemindersFeature
from agents.features.shell.feature import ShellFeature
from agents.features.skills.feature import SkillsFeature
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.paths import Home
from app.seat_thread import SeatThread
from app.windows.closing import ClosingDialog
from app.windows.header import Header
from app.windows.link import Link, controls_of, link_to
from app.windows.pages.activity import ActivityPage
from app.windows.pages.agents import AgentsPage
from app.windows.pages.calendar import CalendarPage
from app.windows.pages.chat import ChatPage
from app.windows.pages.contacts import ContactsPage
from app.windows.pages.digests import DigestsPage
from app.windows.pages.extensions import Extensions, ExtensionsPage
from app.windows.pages.files import FilesPage
from app.windows.pages.inbox import InboxPage
from app.windows.pages.keys import KeysPage
from app.windows.pages.mail import MailPage
from app.windows.pages.model_test import ModelTestPage
from app.windows.pages.notes import NotesPage
from app.windows.pages.projects import ProjectsPage
from app.windows.pages.schedule import SchedulePage
from app.windows.pages.settings import SettingsPage
from app.windows.pages.setup import SetupPage
from app.windows.parts import column, row
from app.windows.rail import Rail
from app.windows.theme import Theme
from voice.devices import Devices


class Follower(Protocol):
    """A page or header that is told of each of the assistant's events."""

    def on_event(self, event: Event) -> None: ...


class MainWindow(QWidget):
    """Builds every page, gives each its link to the assistant, and passes events on to them."""

    def __init__(
        self, theme: Theme, seat: SeatThread, home: Home, devices: Devices, open_galaxy: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setWindowTitle("Warden")
        self.resize(940, 740)
        self.setMinimumSize(720, 590)
        self._theme = theme
        self._seat = seat
        self._status = Status()
        controls = controls_of(seat)
        accounts = link_to(seat, AccountsFeature)
        mail = link_to(seat, MailFeature)
        reminders = link_to(seat, RemindersFeature)
        extensions = Link(
            seat,
            lambda each: Extensions(
                each.feature(McpFeature), each.feature(SkillsFeature), each.feature(ShellFeature)
            ),
        )
        self.chat = ChatPage(theme, seat, home)
        self.inbox = InboxPage(theme, reminders, mail, self._count)
        self.schedule = SchedulePage(theme, reminders, home)
        self.activity = ActivityPage(theme, seat)
        self.settings = SettingsPage(theme, seat, home, devices)
        self.setup = SetupPage(theme, seat, home, lambda: self.turn_to(self.chat), self._test_model)
        self.model_test = ModelTestPage(theme, controls, home)
        self._header = Header(theme, seat, lambda: self.turn_to(self.setup))
        self._pages = QStackedWidget()
        self._rail = rail = Rail(theme, self.turn_to)
        groups: tuple[dict[QWidget, str], ...] = (
            {
                self.chat: "Chat",
                self.inbox: "Inbox",
                AgentsPage(theme, link_to(seat, CrewFeature), controls): "Agents",
            },
            {
                CalendarPage(link_to(seat, CalendarFeature), accounts): "Calendar",
                MailPage(theme, mail, accounts, home): "Mail",
                ContactsPage(link_to(seat, ContactsFeature)): "Contacts",
                ProjectsPage(theme, link_to(seat, ProjectsFeature)): "Projects",
                NotesPage(theme, link_to(seat, NotesFeature), controls): "Notes",
                FilesPage(theme, link_to(seat, FilesFeature), home): "Files",
            },
            {
                self.schedule: "Schedule",
                DigestsPage(link_to(seat, DigestsFeature)): "Digests",
                self.activity: "Activity",
            },
        )
        for group in groups:
            rail.column.addSpacing(8 if rail.tabs else 0)
            for page, name in group.items():
                rail.add_page(page, name)
        rail.add_button("Memory", "galaxy", "Ctrl+G", open_galaxy)
        rail.column.addStretch(1)
        rail.add_page(self.settings, "Settings", "Ctrl+,")
        rail.add_more(
            {
                ExtensionsPage(theme, extensions, home): "Extensions",
                KeysPage(link_to(seat, ApisFeature), home): "Keys",
                self.model_test: "Model test",
                self.setup: "Set-up",
            }
        )
        for page in rail.tabs:
            self._pages.addWidget(page)
        body = column(self._header, self._pages, spacing=0)
        body.setStretch(1, 1)
        self.setLayout(row(rail, body, spacing=0))
        for keys, action in (
            ("Esc", seat.stop),
            ("Ctrl+T", seat.talk),
            ("Ctrl+N", self.chat.new_thought),
            ("Ctrl+M", self._header.mute.click),
            ("Ctrl+W", self.close),
            ("Ctrl+Q", seat.leave),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        seat.happened.connect(self._on_event)
        seat.refused.connect(self._on_refusal)
        self.turn_to(self.chat)

    def turn_to(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        page.setFocus()
        self._header.set_in_setup(page is self.setup)
        self._rail.mark(page)

    def present(self, page: QWidget | None = None) -> None:
        if page:
            self.turn_to(page)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def showEvent(self, event: QShowEvent) -> None:
        self._seat.do(lambda assistant: assistant.set_window_shown(True))

    def hideEvent(self, event: QHideEvent) -> None:
        self._seat.do(lambda assistant: assistant.set_window_shown(False))

    def closeEvent(self, event: QCloseEvent) -> None:
        if QSystemTrayIcon.isSystemTrayAvailable() or not self._seat.isRunning():
            return
        event.ignore()
        doing = "running" if self._status.state is State.MUTED else "listening"
        ClosingDialog(self, doing, self._seat.leave).open()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Status):
            self._status = event
        elif isinstance(event, SettingsApplied):
            self.setWindowTitle(event.settings.app.name)
        for part in (self._header, *self._rail.tabs):
            cast(Follower, part).on_event(event)

    def _test_model(self) -> None:
        self.turn_to(self.model_test)
        self.model_test.test_quickly()

    def _count(self, waiting: int) -> None:
        self._rail.tabs[self.inbox].setText(f" Inbox ({waiting})" if waiting else " Inbox")
        self._rail.tabs[self.inbox].setAccessibleDescription(f"{waiting} waiting" if waiting else "")

    def _on_refusal(self, message: str) -> None:
        self.chat.transcript.note(message, "warning", "danger")
