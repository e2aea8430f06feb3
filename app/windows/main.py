"""The main window: a rail of places, and the page of one of them under a header."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, cast

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSystemTrayIcon, QWidget

from agents.features.calendar.agenda import Occurrence
from agents.features.mail.cache import Letter
from agents.language.translation import tr
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.paths import Home
from app.seat_thread import SeatThread
from app.windows.all_pages import Pages
from app.windows.banners import Banners
from app.windows.closing import ClosingDialog
from app.windows.header import Header
from app.windows.kit import Kit
from app.windows.parts import Centred, Tabs, boxed, button, column, row
from app.windows.places import Place
from app.windows.rail import ENTRIES, Rail
from app.windows.theme import Theme
from app.windows.toast import Toast
from voice.devices import Devices

_NARROW = 800
_TABS = {
    Place.REMINDERS: {Place.REMINDERS: tr("Reminders"), Place.BRIEFINGS: tr("Briefings")},
    Place.LISTS: {
        Place.LISTS: tr("Lists"),
        Place.NOTES: tr("Notes"),
        Place.PROJECTS: tr("Projects"),
        Place.FILES: tr("Files"),
    },
    Place.MAIL: {Place.MAIL: tr("Mail"), Place.CONTACTS: tr("Contacts")},
}
"""The pages that share an entry of the rail."""


class Follower(Protocol):
    """A page or header that is told of each of the assistant's events."""

    def on_event(self, event: Event) -> None: ...


def entry_of(place: Place) -> Place:
    """The rail's entry that leads to a place."""
    if place in ENTRIES:
        return place
    return next((entry for entry, tabs in _TABS.items() if place in tabs), Place.SETTINGS)


class MainWindow(QWidget):
    """Turns from place to place, and passes the assistant's events on to the pages."""

    def __init__(
        self, theme: Theme, seat: SeatThread, home: Home, devices: Devices, open_galaxy: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setWindowTitle("Warden")
        self.resize(1000, 760)
        self.setMinimumSize(600, 480)
        self.kit = kit = Kit(
            theme,
            seat,
            home,
            go=self.present,
            draft=self._draft,
            open_event=self._open_event,
            open_letter=self._open_letter,
        )
        self.place = Place.TODAY
        self._status = Status()
        self._remembered = QSettings(str(home.data / "window.ini"), QSettings.Format.IniFormat)
        self._rail = Rail(theme, self.turn_to)
        self.pages = Pages(kit, devices, open_galaxy, self._rail.count)
        self._header = Header(kit, self._show_problems)
        self._banners = Banners(kit, self._remembered)
        self._tabs = {entry: Tabs(names, self.turn_to) for entry, names in _TABS.items()}
        self._back = button(f"‹  {tr('All settings')}", partial(self.turn_to, Place.SETTINGS), "tab")
        self._back.setAccessibleName(tr("All settings"))
        ways = row(self._back, *self._tabs.values(), None)
        ways.setContentsMargins(18, 10, 18, 0)
        self._ways = Centred(ways)
        # A stacked layout would lay out the hidden pages too, whenever the window changes its size.
        self._stage = boxed(column(*self.pages.by_place.values(), spacing=0))
        for page in self.pages.by_place.values():
            page.hide()
        self._toast = Toast(
            kit, lambda: self.isVisible() and not self.isMinimized() and self.place is not Place.CHAT
        )
        self._toast.setParent(self._stage)
        self._toast.hide()
        theme.dress(self._rail, self._header, self._banners, self._ways, self._toast, *self.pages.by_place.values())
        body = column(self._header, self._banners, self._ways, self._stage, spacing=0)
        body.setStretch(3, 1)
        self.setLayout(row(self._rail, body, spacing=0))
        for keys, action in (
            ("Esc", seat.stop),
            ("Ctrl+T", seat.talk),
            ("Ctrl+N", self.pages.chat.new_thought),
            ("Ctrl+M", self._header.mute.click),
            ("Ctrl+F", self._search),
            ("Ctrl+G", open_galaxy),
            ("Ctrl+,", partial(self.turn_to, Place.SETTINGS)),
            ("Alt+Left", lambda: self.turn_to(entry_of(self.place))),
            ("Ctrl+W", self.close),
            ("Ctrl+Q", seat.leave),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        self._banners.changed.connect(self._mark_problems)
        seat.happened.connect(self._on_event)
        seat.refused.connect(self._on_refusal)
        self.turn_to(Place.WELCOME if self._remembered.contains("welcoming") else Place.TODAY)

    @property
    def shows_the_conversation(self) -> bool:
        return self.isActiveWindow() and self.place in (Place.CHAT, Place.WELCOME)

    def turn_to(self, place: Place) -> None:
        entry = entry_of(place)
        is_welcome = place is Place.WELCOME
        if is_welcome:
            self._remembered.setValue("welcoming", True)
        else:
            self._remembered.remove("welcoming")
        if place is not self.place:
            self.pages.by_place[self.place].hide()
            self._toast.hide()
        self.place = place
        self._rail.setVisible(not is_welcome)
        self._rail.mark(entry)
        self._header.talk.setVisible(place is not Place.CHAT)
        self._banners.setVisible(place in (Place.TODAY, Place.CHAT))
        self._back.setVisible(entry is Place.SETTINGS)
        for own, tabs in self._tabs.items():
            tabs.setVisible(own is entry)
            if own is entry:
                tabs.mark(place)
        self._ways.setVisible(not is_welcome and (entry in _TABS or place not in ENTRIES))
        self._mark_problems()
        self.pages.by_place[place].show()
        self.pages.by_place[place].setFocus()

    def present(self, place: Place | None = None) -> None:
        if place:
            self.turn_to(place)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rail.set_narrow(self.width() < _NARROW)
        self._toast.place()

    def showEvent(self, event: QShowEvent) -> None:
        self.kit.seat.do(lambda assistant: assistant.set_window_shown(True))

    def hideEvent(self, event: QHideEvent) -> None:
        self.kit.seat.do(lambda assistant: assistant.set_window_shown(False))

    def closeEvent(self, event: QCloseEvent) -> None:
        if QSystemTrayIcon.isSystemTrayAvailable() or not self.kit.seat.isRunning():
            return
        event.ignore()
        dialog = ClosingDialog(self, self.kit.theme, self._status.state is not State.MUTED, self.kit.seat.leave)
        dialog.open()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Status):
            self._status = event
            self._banners.set_problems(dict(event.problems))
        elif isinstance(event, SettingsApplied):
            self.setWindowTitle(event.settings.app.name)
        for part in (self._header, self._toast, *self.pages.by_place.values()):
            cast(Follower, part).on_event(event)

    def _draft(self, request: str) -> None:
        self.present(Place.CHAT)
        self.pages.chat.draft(request)

    def _open_event(self, event: Occurrence) -> None:
        self.present(Place.CALENDAR)
        self.pages.calendar.open_event(event)

    def _open_letter(self, letter: Letter) -> None:
        self.present(Place.MAIL)
        self.pages.mail.open_letter(letter)

    def _search(self) -> None:
        for each in self.pages.by_place[self.place].findChildren(QLineEdit):
            if each.isClearButtonEnabled() and each.isVisible():
                each.setFocus()

    def _mark_problems(self) -> None:
        self._header.problems.setVisible(self._banners.is_out_of_sight and self.place is not Place.WELCOME)

    def _show_problems(self) -> None:
        if self._banners.isHidden():
            self.turn_to(Place.TODAY)
        self._banners.bring_back()

    def _on_refusal(self, message: str) -> None:
        self.pages.chat.transcript.complain(message)
