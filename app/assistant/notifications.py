"""Desktop notifications. Without a service for them they are skipped: the chat shows the same words."""

import asyncio
import contextlib
import html
import logging
from collections.abc import Callable, Mapping

from dbus_next.message import Message
from dbus_next.signature import Variant

import resources
from agents.platform import flatpak
from agents.platform.bus import Bus, BusError
from app.paths import APP_ID

SERVICE = "org.freedesktop.Notifications"
PATH = "/org/freedesktop/Notifications"
_ONE_LINE = 36

log = logging.getLogger(__name__)


async def _notify(
    bus: Bus, *, replaced: int, title: str, body: str, buttons: list[str], hints: dict[str, Variant]
) -> int:
    icon = APP_ID if flatpak.inside() else str(resources.ROOT / "icons" / "app.svg")
    values = ("Warden", replaced, icon, title, html.escape(body, quote=False), buttons, hints, -1)
    return int((await bus.call(SERVICE, PATH, f"{SERVICE}.Notify", "susssasa{sv}i", *values))[0])


async def _close(bus: Bus, number: int) -> None:
    with contextlib.suppress(BusError):
        await bus.call(SERVICE, PATH, f"{SERVICE}.CloseNotification", "u", number)


class Caption:
    """One silent notification, rewritten as a spoken exchange goes on, and kept in no history."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._number = 0
        self._in_order = asyncio.Lock()

    async def show(self, title: str, body: str) -> None:
        """Shows or rewrites the caption. An empty title takes it away."""
        hints = dict.fromkeys(("transient", "suppress-sound"), Variant("b", True))
        async with self._in_order:
            if title:
                with contextlib.suppress(BusError):
                    self._number = await _notify(
                        self._bus, replaced=self._number, title=title, body=body, buttons=[], hints=hints
                    )
            elif self._number:
                await _close(self._bus, self._number)
                self._number = 0


class Notifications:
    """Shows notifications with buttons, and runs a button's action when it is clicked."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._actions: dict[int, Mapping[str, Callable[[], None]]] = {}
        self._subscribed = False

    async def show(self, text: str, actions: Mapping[str, Callable[[], None]], *, urgent: bool = False) -> int:
        """Returns the notification's number, or 0.

        A click on the notification itself counts as the first action.
        """
        buttons = [part for label in actions for part in (label, label)]
        if actions:
            buttons += ["default", ""]
        hints = {"urgency": Variant("y", 2 if urgent else 1)}
        try:
            if not self._subscribed:
                self._subscribed = True
                await self._bus.subscribe(f"{SERVICE}.ActionInvoked", self._invoked)
                await self._bus.subscribe(f"{SERVICE}.NotificationClosed", self._closed)
            # GNOME cuts a title at one line, and unfolds only the body.
            title, body = (text, "") if len(text) <= _ONE_LINE else ("Warden", text)
            number = await _notify(self._bus, replaced=0, title=title, body=body, buttons=buttons, hints=hints)
        except BusError as error:
            log.warning("A notification couldn't be shown: %s", error)
            return 0
        self._actions[number] = actions
        return number

    async def withdraw(self, number: int) -> None:
        if self._actions.pop(number, None) is not None:
            await _close(self._bus, number)

    def _invoked(self, message: Message) -> None:
        number, key = message.body
        if actions := self._actions.get(number):
            first = next(iter(actions.values()))
            action = actions.get(key, first)
            action()

    def _closed(self, message: Message) -> None:
        self._actions.pop(message.body[0], None)
