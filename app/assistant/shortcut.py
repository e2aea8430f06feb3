"""Push to talk from any window, through the GlobalShortcuts portal."""

import contextlib
import os
from collections.abc import Callable

from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.platform.bus import DBUS, Bus, BusError
from agents.platform.portal import PORTAL, PORTAL_PATH, Portal
from agents.platform.waiting import Wakeup
from app.errors import WardenError

_MISSING = "This desktop has no global shortcuts portal. In its keyboard settings, bind a key to `warden talk`."
_REFUSED = "The desktop gave Warden no talk shortcut. In its keyboard settings, bind a key to `warden talk`."
_NOT_IN_THE_MENU = "The desktop gives shortcuts only to programs in its menu. Add Warden to it, under Set-up."
_LOOKS_FOR_THE_ENTRY_EVERY = 10
_SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"
_KEYS = [
    [name, {"description": Variant("s", description), "preferred_trigger": Variant("s", trigger)}]
    for name, description, trigger in (
        ("talk", "Talk to Warden", "CTRL+ALT+space"),
        ("dictate", "Dictate with Warden", "CTRL+ALT+h"),
        ("prompt", "Type a request to Warden", "CTRL+ALT+Return"),
    )
]


async def try_out(application: str) -> None:
    """Raises WardenError if Warden can't have a shortcut. No session is opened, as KDE would give it the keys."""
    with contextlib.closing(Bus()) as bus:
        await _introduce(bus, application)


async def _introduce(bus: Bus, application: str) -> None:
    is_known = await Portal(bus).register(application)
    try:
        await bus.get(PORTAL, PORTAL_PATH, f"{_SHORTCUTS}.version", seconds=30)
    except BusError:
        raise WardenError(_MISSING) from None
    if not is_known:  # The key would be refused, or filed under the terminal that started Warden.
        raise WardenError(_NOT_IN_THE_MENU)


class Shortcut:
    """Binds the shortcuts for talking, dictating and typing, and reports each press and release."""

    def __init__(
        self,
        application: str,
        talk: Callable[[bool], None],
        dictate: Callable[[bool], None],
        open_prompt: Callable[[str], None],
        report: Callable[[str], None],
    ) -> None:
        """`application` is the name of Warden's desktop entry. `open_prompt` gets an activation token."""
        self._open_prompt = open_prompt
        self._application = application
        self._pressed = {"talk": talk, "dictate": dictate}
        self._report = report
        self._session = ""
        self._restarted = Wakeup()

    async def run(self) -> None:
        """Holds the shortcut until cancelled, and binds it again whenever the portal comes back."""
        # A connection of its own, since the portal takes an application's id only before any other call.
        while True:
            with contextlib.closing(Bus()) as bus:
                await bus.subscribe(f"{_SHORTCUTS}.Activated", self._key)
                await bus.subscribe(f"{_SHORTCUTS}.Deactivated", self._key)
                problem = await self._bind(bus, Portal(bus))
                self._report(problem)
                await bus.subscribe(f"{DBUS}.NameOwnerChanged", lambda _: self._restarted.set(), PORTAL)
                await self._restarted.sleep(_LOOKS_FOR_THE_ENTRY_EVERY if problem == _NOT_IN_THE_MENU else None)

    async def _bind(self, bus: Bus, portal: Portal) -> str:
        # Plasma 5 takes the keys with the session. Asked to bind them, it only opens its settings, at every start.
        is_plasma_5 = os.environ.get("KDE_SESSION_VERSION") == "5"
        options = {"shortcuts": Variant("a(sa{sv})", _KEYS)} if is_plasma_5 else {}
        # KDE files the keys under this token where it can't tell the application, so it must stay the same.
        options["session_handle_token"] = Variant("s", "warden")
        try:
            await _introduce(bus, self._application)
            self._session = (await portal.request("GlobalShortcuts.CreateSession", "", **options))["session_handle"]
            if not is_plasma_5:
                await portal.request("GlobalShortcuts.BindShortcuts", "oa(sa{sv})s", self._session, _KEYS, "")
            elif not (await portal.request("GlobalShortcuts.ListShortcuts", "o", self._session))["shortcuts"]:
                return _REFUSED
        except WardenError as error:
            return str(error)
        except (BusError, PermissionError, KeyError):
            return _REFUSED
        return ""

    def _key(self, message: Message) -> None:
        session, name = message.body[:2]
        is_down = message.member == "Activated"
        if session != self._session:
            return
        if name in self._pressed:
            self._pressed[name](is_down)
        elif name == "prompt" and is_down:
            token = message.body[3].get("activation_token")
            self._open_prompt(token.value if token else "")
