"""Push to talk from any window, through the GlobalShortcuts portal."""

import asyncio
import contextlib
from collections.abc import Callable

from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.platform.bus import DBUS, PROPERTIES, Bus, BusError
from agents.platform.portal import PORTAL, PORTAL_PATH, Portal
from app.paths import APP_ID

MISSING = "This desktop has no global shortcuts portal. In its keyboard settings, bind a key to `warden talk`."
_REFUSED = "The desktop gave Warden no talk shortcut. In its keyboard settings, bind a key to `warden talk`."
_SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"
_KEYS = [
    [name, {"description": Variant("s", description), "preferred_trigger": Variant("s", trigger)}]
    for name, description, trigger in (
        ("talk", "Talk to Warden", "CTRL+ALT+space"),
        ("dictate", "Dictate with Warden", "CTRL+ALT+h"),
    )
]


async def is_offered() -> bool:
    with contextlib.closing(Bus()) as bus, contextlib.suppress(BusError):
        await bus.call(PORTAL, PORTAL_PATH, f"{PROPERTIES}.Get", "ss", _SHORTCUTS, "version", seconds=30)
        return True
    return False


class Shortcut:
    """Binds the shortcuts for talking and dictating, and reports each press and release."""

    def __init__(
        self, talk: Callable[[bool], None], dictate: Callable[[bool], None], report: Callable[[str], None]
    ) -> None:
        self._pressed = {"talk": talk, "dictate": dictate}
        self._report = report
        self._session = ""

    async def run(self) -> None:
        """Holds the shortcut until cancelled, and binds it again whenever the portal comes back."""
        # A connection of its own, since the portal takes an application's id only before any other call.
        with contextlib.closing(Bus()) as bus:
            portal = Portal(bus)
            restarted = asyncio.Event()
            try:
                await bus.subscribe(f"{_SHORTCUTS}.Activated", self._key)
                await bus.subscribe(f"{_SHORTCUTS}.Deactivated", self._key)
                await bus.subscribe(f"{DBUS}.NameOwnerChanged", lambda _: restarted.set(), PORTAL)
            except BusError:
                self._report(MISSING)
                return
            while True:
                self._report(await self._bind(bus, portal))
                restarted.clear()
                await restarted.wait()

    async def _bind(self, bus: Bus, portal: Portal) -> str:
        with contextlib.suppress(BusError):  # Older portals, and Flatpak, need no such call.
            await bus.call(
                PORTAL, PORTAL_PATH, "org.freedesktop.host.portal.Registry.Register", "sa{sv}", APP_ID, {}
            )
        try:
            created = await portal.request("GlobalShortcuts.CreateSession", "")
            self._session = created["session_handle"]
            await portal.request("GlobalShortcuts.BindShortcuts", "oa(sa{sv})s", self._session, _KEYS, "")
        except BusError:
            return MISSING
        except (PermissionError, KeyError):
            return _REFUSED
        return ""

    def _key(self, message: Message) -> None:
        session, name = message.body[:2]
        if session == self._session and name in self._pressed:
            self._pressed[name](message.member == "Activated")
