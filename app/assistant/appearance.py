"""The desktop's light or dark preference, from the settings portal."""

import contextlib
from collections.abc import Callable
from typing import Any

from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.platform.bus import Bus, BusError
from agents.platform.portal import PORTAL, PORTAL_PATH
from app.assistant.events import SystemTheme

_SETTINGS = "org.freedesktop.portal.Settings"
_KEY = ["org.freedesktop.appearance", "color-scheme"]


async def follow_theme(bus: Bus, emit: Callable[[SystemTheme], None]) -> None:
    def tell(value: Any) -> None:
        while isinstance(value, Variant):
            value = value.value
        emit(SystemTheme({1: True, 2: False}.get(value)))

    def changed(message: Message) -> None:
        if message.body[:2] == _KEY:
            tell(message.body[2])

    with contextlib.suppress(BusError):  # Without a portal, Qt's own guess stands.
        await bus.subscribe(f"{_SETTINGS}.SettingChanged", changed)
        tell(*await bus.call(PORTAL, PORTAL_PATH, f"{_SETTINGS}.Read", "ss", *_KEY, seconds=30))
