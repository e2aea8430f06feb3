"""The tray icon: shows the state, and opens the chat at a click. It is up before the rest has loaded."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from app.assistant.status import State, Status
from app.windows.theme import state_icon

if TYPE_CHECKING:
    from app.seat_thread import SeatThread


class Tray(QSystemTrayIcon):
    """The icon and its menu. The menu's actions are off until `attach` connects them to the assistant."""

    def __init__(self) -> None:
        super().__init__()
        self._menu = QMenu()
        self._chat, self._galaxy, self._talk, self._dictate, self._stop, self._mute = map(
            self._menu.addAction, ("Open the chat", "Memory galaxy", "Talk", "Dictate", "Stop", "Mute")
        )
        self._menu.insertSeparator(self._talk)
        self._mute.setCheckable(True)
        self._menu.addSeparator()
        self._quit = self._menu.addAction("Quit")
        self.setContextMenu(self._menu)
        for action in self._menu.actions():
            action.setEnabled(False)
        self._on_event(Status())

    def attach(self, seat: "SeatThread", open_chat: Callable[[], None], open_galaxy: Callable[[], None]) -> None:
        self._chat.triggered.connect(lambda: open_chat())
        self._talk.triggered.connect(seat.talk)
        self._dictate.triggered.connect(seat.dictate)
        self._stop.triggered.connect(seat.stop)
        self._mute.triggered.connect(lambda: seat.set_muted(self._mute.isChecked()))
        self._galaxy.triggered.connect(lambda: open_galaxy())
        self._quit.triggered.connect(seat.leave)
        self.activated.connect(lambda why: open_chat() if why is self.ActivationReason.Trigger else None)
        seat.happened.connect(self._on_event)
        for action in (self._chat, self._mute, self._galaxy, self._quit):
            action.setEnabled(True)

    def _on_event(self, event: object) -> None:
        if isinstance(event, Status):
            self.setIcon(state_icon(event.state))
            trouble = " (open the chat to see what needs fixing)" if event.problems else ""
            self.setToolTip(f"Warden: {event.text}{trouble}")
            self._mute.setChecked(event.muted)
            self._talk.setEnabled(event.state not in (State.STARTING, State.MUTED) and not event.muted)
            self._dictate.setEnabled(self._talk.isEnabled())
            self._stop.setEnabled(event.state in (State.LISTENING, State.THINKING, State.SPEAKING))
