"""Desktop notifications. Without a service for them they are skipped: the chat shows the same words."""

import asyncio
import contextlib
import html
import itertools
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from dbus_next.message import Message
from dbus_next.signature import Variant

import resources
from agents.platform import desktop, flatpak
from agents.platform.bus import Bus, BusError
from app.paths import APP_ID

SERVICE = "org.freedesktop.Notifications"
PATH = "/org/freedesktop/Notifications"
_ONE_LINE = 36

log = logging.getLogger(__name__)


@dataclass
class _Note:
    """A notification, with the action of each of its buttons. `number` is the service's, or 0 while it isn't up."""

    title: str
    body: str
    is_urgent: bool
    actions: Mapping[str, Callable[[], None]] = field(default_factory=dict)
    number: int = 0


class Notifications:
    """Shows the caption, and notifications with buttons, whose actions it runs when they are clicked."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._notes: dict[int, _Note] = {}
        self._keys = itertools.count(1)
        # On GNOME and KDE only an urgent notification stays, is shown whole, and passes Do Not Disturb.
        self._caption = _Note("", "", is_urgent=desktop.is_one_of("GNOME", "KDE"))
        self._in_order = asyncio.Lock()
        self._subscribed = False

    async def show(self, text: str, actions: Mapping[str, Callable[[], None]], *, urgent: bool = False) -> int:
        """Returns a key for `withdraw`. A click on the notification itself counts as the first action."""
        # GNOME cuts a title at one line, and unfolds only the body.
        title, body = (text, "") if len(text) <= _ONE_LINE else ("Warden", text)
        note, key = _Note(title, body, urgent, actions), next(self._keys)
        async with self._in_order:
            await self._subscribe()
            try:
                await self._put_up(note)
                self._notes[key] = note
            except BusError as error:
                log.warning("A notification couldn't be shown: %s", error)
        return key

    async def withdraw(self, key: int) -> None:
        async with self._in_order:
            if note := self._notes.pop(key, None):
                await self._take_down(note)

    async def caption(self, title: str, body: str, actions: Mapping[str, Callable[[], None]] = {}) -> None:
        """Shows or rewrites one silent notification that no history keeps. An empty title takes it away.

        GNOME shows one banner at a time, so there Warden's unanswered ones step aside for the caption.
        """
        async with self._in_order:
            self._caption.title, self._caption.body = title, body
            self._caption.actions = actions
            await self._subscribe()
            with contextlib.suppress(BusError):
                if not title:
                    await self._take_down(self._caption)
                    for note in [each for each in self._notes.values() if not each.number]:
                        await self._put_up(note, "suppress-sound")
                    return
                if desktop.is_one_of("GNOME") and not self._caption.number:
                    for note in [each for each in self._notes.values() if each.is_urgent]:
                        await self._take_down(note)
                await self._put_up(self._caption, "transient", "suppress-sound")

    async def _subscribe(self) -> None:
        if not self._subscribed:
            self._subscribed = True
            await self._bus.subscribe(f"{SERVICE}.ActionInvoked", self._invoked)
            await self._bus.subscribe(f"{SERVICE}.NotificationClosed", self._closed)

    async def _put_up(self, note: _Note, *flags: str) -> None:
        buttons = [part for label in note.actions for part in (label, label)]
        if buttons and note is not self._caption:
            buttons += ["default", ""]
        hints = {"urgency": Variant("y", 2 if note.is_urgent else 1)} | dict.fromkeys(flags, Variant("b", True))
        icon = APP_ID if flatpak.inside() else str(resources.ROOT / "icons" / "app.svg")
        values = ("Warden", note.number, icon, note.title, html.escape(note.body, quote=False), buttons, hints, -1)
        (note.number,) = await self._bus.call(SERVICE, PATH, f"{SERVICE}.Notify", "susssasa{sv}i", *values)

    async def _take_down(self, note: _Note) -> None:
        number, note.number = note.number, 0
        if number:
            with contextlib.suppress(BusError):
                await self._bus.call(SERVICE, PATH, f"{SERVICE}.CloseNotification", "u", number)

    def _invoked(self, message: Message) -> None:
        number, label = message.body
        if number == self._caption.number and label in self._caption.actions:
            self._caption.actions[label]()
        elif actions := next((each.actions for each in self._notes.values() if each.number == number), None):
            actions.get(label, next(iter(actions.values())))()

    def _closed(self, message: Message) -> None:
        self._notes = {key: each for key, each in self._notes.items() if each.number != message.body[0]}
