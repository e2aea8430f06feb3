"""The tray icon: shows the state, and opens the chat at a click."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from app.assistant.events import Event, State, Status
from app.seat_thread import SeatThread
from app.windows.header import state_text
from app.windows.theme import state_icon


class Tray(QSystemTrayIcon):
    def __init__(self, seat: SeatThread, open_chat: Callable[[], None], open_galaxy: Callable[[], None]) -> None:
        super().__init__()
        self._icons = {state: state_icon(state) for state in State}
        self._menu = QMenu()
        self._menu.addAction("Open the chat").triggered.connect(lambda: open_chat())
        self._talk = self._menu.addAction("Talk")
        self._talk.triggered.connect(seat.talk)
        self._stop = self._menu.addAction("Stop")
        self._stop.triggered.connect(seat.stop)
        self._mute = self._menu.addAction("Mute")
        self._mute.setCheckable(True)
        self._mute.triggered.connect(lambda: seat.set_muted(self._mute.isChecked()))
        self._menu.addAction("Memory galaxy").triggered.connect(lambda: open_galaxy())
        self._menu.addSeparator()
        self._menu.addAction("Quit").triggered.connect(seat.leave)
        self.setContextMenu(self._menu)
        self.activated.connect(lambda why: open_chat() if why is self.ActivationReason.Trigger else None)
        seat.happened.connect(self._on_event)
        self._on_event(Status())

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Status):
            self.setIcon(self._icons[event.state])
            trouble = " (open the chat to see what needs fixing)" if event.problems else ""
            self.setToolTip(f"Warden: {state_text(event)}{trouble}")
            self._mute.setChecked(event.muted)
            self._talk.setEnabled(event.state not in (State.STARTING, State.MUTED) and not event.muted)
            self._stop.setEnabled(event.state in (State.LISTENING, State.THINKING, State.SPEAKING))
