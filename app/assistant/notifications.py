"""Desktop notifications. Without a service for them they are skipped: the chat shows the same words."""

import contextlib
import logging
from collections.abc import Callable, Mapping

from dbus_next.message import Message
from dbus_next.signature import Variant

import resources
from agents.bus import Bus, BusError

SERVICE = "org.freedesktop.Notifications"
PATH = "/org/freedesktop/Notifications"

log = logging.getLogger(__name__)


class Notifications:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._actions: dict[int, Mapping[str, Callable[[], None]]] = {}
        self._subscribed = False

    async def show(self, text: str, actions: Mapping[str, Callable[[], None]], *, urgent: bool = False) -> int:
        """Returns its number, or 0. A click on the notification itself counts as the first action."""
        buttons = [part for label in actions for part in (label, label)]
        buttons += ["default", ""] if actions else []
        hints = {"urgency": Variant("y", 2 if urgent else 1)}
        icon = str(resources.ROOT / "icons" / "warden.svg")
        try:
            if not self._subscribed:
                self._subscribed = True
                await self._bus.subscribe(f"{SERVICE}.ActionInvoked", self._invoked)
                await self._bus.subscribe(f"{SERVICE}.NotificationClosed", self._closed)
            # The words go in the summary, which is never read as markup.
            (number,) = await self._bus.call(
                SERVICE, PATH, f"{SERVICE}.Notify", "susssasa{sv}i", "Warden", 0, icon, text, "", buttons, hints, -1
            )
        except BusError as error:
            log.warning("A notification couldn't be shown: %s", error)
            return 0
        self._actions[number] = actions
        return int(number)

    async def withdraw(self, number: int) -> None:
        if self._actions.pop(number, None) is not None:
            with contextlib.suppress(BusError):
                await self._bus.call(SERVICE, PATH, f"{SERVICE}.CloseNotification", "u", number)

    def _invoked(self, message: Message) -> None:
        number, key = message.body
        if actions := self._actions.get(number):
            actions.get(key, next(iter(actions.values())))()

    def _closed(self, message: Message) -> None:
        self._actions.pop(message.body[0], None)
