"""What is going on around Warden: a locked screen, a call, Do Not Disturb, a battery."""

import asyncio
from collections.abc import Callable
from typing import Any

from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.platform import desktop, flatpak
from agents.platform.bus import PROPERTIES, Bus, BusError, system_address
from agents.platform.waiting import Wakeup
from app.assistant import lockers, notifications
from voice import streams

_SAVERS = ("org.freedesktop", "org.gnome", "org.cinnamon", "org.mate", "org.xfce")
_LOGIN = ("org.freedesktop.login1", "/org/freedesktop/login1/session/auto", "org.freedesktop.login1.Session")
_POWER = ("org.freedesktop.UPower", "/org/freedesktop/UPower", "org.freedesktop.UPower")
_GET = f"{PROPERTIES}.Get"
_DO_NOT_DISTURB = (
    (notifications.SERVICE, notifications.PATH, _GET, notifications.SERVICE, "Inhibited"),
    (notifications.SERVICE, notifications.PATH, _GET, "org.dunstproject.cmd0", "paused"),
    ("org.erikreider.swaync.cc", "/org/erikreider/swaync/cc", "org.erikreider.swaync.cc.GetDnd"),
    ("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf.GetProperty", "xfce4-notifyd", "/do-not-disturb"),
)
_LOOK_EVERY = 30
_LOCKERS_EVERY = 2


class Surroundings:
    """Keeps track of the lock, the battery, calls and Do Not Disturb, and calls `changed` after each look."""

    def __init__(self, session: Bus, changed: Callable[[], None]) -> None:
        self.on_battery = False
        self.in_call = False
        self.do_not_disturb = False
        self._said_to_be_locked = False
        self._locker_runs = False
        self._goes_by_the_hint = False
        self._session = session
        self._system = Bus(system_address())
        self._changed = changed
        self._stale = Wakeup()

    @property
    def locked(self) -> bool:
        return self._said_to_be_locked or self._locker_runs

    @property
    def wants_quiet(self) -> bool:
        return self.in_call or self.do_not_disturb

    async def run(self) -> None:
        """Follows the lock and the battery by their signals."""
        try:
            for saver in _SAVERS:
                await self._session.subscribe(f"{saver}.ScreenSaver.ActiveChanged", self._saver_changed)
            for _, _, interface in (_LOGIN, _POWER):
                await self._system.subscribe(
                    f"{PROPERTIES}.PropertiesChanged", lambda _: self._stale.set(), interface
                )
            while True:
                await self._read_lock_and_battery()
                await self._stale.sleep(_LOOK_EVERY)
        finally:
            self._system.close()

    async def watch_lockers(self) -> None:
        """Keeps looking for a screen locker's process.

        GNOME and KDE have a lock of their own, so there it is enough to look when Warden is spoken to.
        """
        while True:
            if self._locker_runs or not desktop.is_one_of("GNOME", "KDE"):
                await self._look_for_a_locker()
            await asyncio.sleep(_LOCKERS_EVERY)

    async def _look_for_a_locker(self) -> None:
        runs = await asyncio.to_thread(lockers.one_runs)
        if runs != self._locker_runs:
            self._locker_runs = runs
            self._changed()

    async def look(self) -> None:
        """Looks up lockers, calls and Do Not Disturb.

        They have no common signal, so this is done when they matter.
        """
        await self._look_for_a_locker()
        asked = (_is_true(self._session, *question) for question in _DO_NOT_DISTURB)
        self.in_call, *modes = await asyncio.gather(
            *map(asyncio.to_thread, (streams.in_call, _gnome_is_quiet)), *asked
        )
        self.do_not_disturb = any(modes)
        self._changed()

    def _saver_changed(self, message: Message) -> None:
        # A signal is believed at once when it locks. That it has unlocked is checked.
        if message.body == [True] and not self._goes_by_the_hint:
            self._said_to_be_locked = True
            self._changed()
        self._stale.set()

    async def _read_lock_and_battery(self) -> None:
        was_locked = self._said_to_be_locked
        # GNOME Shell's screen saver is active whenever the screen is blank, locked or not.
        is_gnome_shell = desktop.is_one_of("GNOME") and not desktop.is_one_of("Budgie", "Flashback")
        self._goes_by_the_hint = is_gnome_shell and await _has_hint(self._system)
        savers = [] if self._goes_by_the_hint else [f"{saver}.ScreenSaver" for saver in _SAVERS]
        self.on_battery, *locks = await asyncio.gather(
            _is_true(self._system, *_POWER[:2], _GET, _POWER[2], "OnBattery"),
            _is_true(self._system, *_LOGIN[:2], _GET, _LOGIN[2], "LockedHint", silent=was_locked),
            *(
                _is_true(self._session, name, f"/{name.replace('.', '/')}", f"{name}.GetActive", silent=was_locked)
                for name in savers
            ),
        )
        self._said_to_be_locked = any(locks) or (self._said_to_be_locked and self._stale.is_set())
        self._changed()


async def sources_of_the_lock(session: Bus, system: Bus) -> list[str]:
    """Those that can tell Warden, on this desktop, that the screen is locked."""
    found = [name for saver in _SAVERS if await session.has(name := f"{saver}.ScreenSaver")]
    # Every session has the hint, but only these desktops set it.
    if desktop.is_one_of("GNOME", "KDE") and await _has_hint(system):
        found.append("logind")
    return found if flatpak.shut_in() else [*found, "the processes of lockers such as swaylock"]


async def _has_hint(system: Bus) -> bool:
    try:
        return bool(await system.call(*_LOGIN[:2], _GET, "ss", _LOGIN[2], "LockedHint", seconds=1))
    except BusError:
        return False


async def _is_true(bus: Bus, name: str, path: str, method: str, *texts: str, silent: bool = False) -> bool:
    """Whether a D-Bus method returns true.

    The answer is False without such a service, which isn't started for this, and `silent` if it doesn't answer in
    time.
    """
    try:
        if not (await bus.daemon("NameHasOwner", "s", name))[0]:
            return False
        value: Any = (await bus.call(name, path, method, "s" * len(texts), *texts, seconds=1))[0]
    except BusError as error:
        return silent and isinstance(error.__cause__, TimeoutError)
    return (value.value if isinstance(value, Variant) else value) is True


def _gnome_is_quiet() -> bool:
    if not desktop.is_one_of("GNOME"):
        return False
    return flatpak.ask_host("gsettings", "get", "org.gnome.desktop.notifications", "show-banners") == "false"
