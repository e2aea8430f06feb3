"""The tray icon: shows the state, and opens the window at a click. It is up before the rest has loaded."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from agents.language.translation import tr
from app.assistant.status import Status
from app.windows.theme import state_icon

if TYPE_CHECKING:
    from app.seat_thread import SeatThread


class Tray(QSystemTrayIcon):
    """The icon and its menu. The menu is filled by `attach`, once the windows' language is known."""

    def __init__(self) -> None:
        super().__init__()
        self._menu = QMenu()
        self.setContextMenu(self._menu)
        self._show(Status())

    def attach(
        self,
        seat: "SeatThread",
        *,
        open_window: Callable[[], None],
        open_prompt: Callable[[], None],
        open_galaxy: Callable[[], None],
    ) -> None:
        menu = self._menu
        menu.addAction(tr("Open Warden"), open_window)
        menu.addAction(tr("Type a request"), open_prompt)
        menu.addAction(tr("Memory galaxy"), open_galaxy)
        menu.addSeparator()
        self._talk = menu.addAction(tr("Talk"), seat.talk)
        self._dictate = menu.addAction(tr("Dictate"), seat.dictate)
        self._stop = menu.addAction(tr("Stop"), seat.stop)
        self._mute = menu.addAction(tr("Mute"))
        self._mute.triggered.connect(seat.set_muted)
        self._mute.setCheckable(True)
        menu.addSeparator()
        menu.addAction(tr("Quit"), seat.leave)
        self.activated.connect(lambda why: open_window() if why is self.ActivationReason.Trigger else None)
        seat.happened.connect(self._on_event)
        self._on_event(Status())

    def _on_event(self, event: object) -> None:
        if isinstance(event, Status):
            self._show(event)
            self._mute.setChecked(event.muted)
            self._talk.setEnabled(event.can_listen)
            self._dictate.setEnabled(event.can_listen)
            self._stop.setEnabled(event.is_busy)

    def _show(self, status: Status) -> None:
        self.setIcon(state_icon(status.state))
        trouble = f" ({tr('Open Warden to see what needs fixing')})" if status.problems else ""
        self.setToolTip(f"Warden: {status.text}{trouble}")
