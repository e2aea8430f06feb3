"""Checks of what the desktop gives Warden."""

import asyncio
import contextlib
import ctypes.util
import os
import secrets
from datetime import timedelta

from agents.features.alarms.wake_up_call import WakeUpCall
from agents.features.browser import chromium
from agents.language.wording import counted, listed
from agents.platform import flatpak, keys
from agents.platform.bus import Bus, BusError, system_address
from agents.platform.portal import PORTAL, PORTAL_PATH
from agents.services.screen import wlroots
from agents.services.screen.session import Session
from app import local_time
from app.assistant import notifications, shortcut, surroundings
from app.errors import WardenError
from app.paths import Home

_TRIAL_KEY = "doctor"


class DesktopParts:
    """Each method checks one part. None of them sends any input to another program."""

    def __init__(self, home: Home) -> None:
        self._name = home.bus_name

    def display(self) -> str:
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        if not display:
            raise WardenError("There is no display, so only the commands work. Start Warden from a desktop.")
        if not os.environ.get("WAYLAND_DISPLAY") and not ctypes.util.find_library("xcb-cursor"):
            raise WardenError("The windows need libxcb-cursor0 (or xcb-util-cursor). Install it.")
        return display

    async def session_bus(self) -> str:
        with contextlib.closing(Bus()) as bus:
            try:
                await bus.connection()
            except BusError as error:
                raise WardenError(f"{error} Start Warden from a desktop session.") from error
        return self._name

    async def notifications(self) -> str:
        service, path = notifications.SERVICE, notifications.PATH
        with contextlib.closing(Bus()) as bus:
            try:
                name, *_ = await bus.call(service, path, f"{service}.GetServerInformation", seconds=10)
                (abilities,) = await bus.call(service, path, f"{service}.GetCapabilities")
            except BusError:
                raise WardenError(
                    "No notification service answers. Install one, such as dunst, to see timers end."
                ) from None
        if "actions" not in abilities:
            raise WardenError(f"{name} shows no buttons, so stop and snooze alarms by voice or in the window.")
        return f"{name} shows them."

    async def tray(self) -> str:
        watcher = "org.kde.StatusNotifierWatcher"
        with contextlib.closing(Bus()) as bus, contextlib.suppress(BusError):
            if await bus.get(watcher, "/StatusNotifierWatcher", f"{watcher}.IsStatusNotifierHostRegistered"):
                return "A StatusNotifier tray is there."
        raise WardenError(
            "No StatusNotifier tray was found. Warden uses an older X11 tray if there is one, and works "
            "without. On GNOME, install the AppIndicator extension."
        )

    async def shortcut(self) -> str:
        await shortcut.try_out(self._name)
        return "The desktop offers global shortcuts."

    async def screen_lock(self) -> str:
        with contextlib.closing(Bus()) as session, contextlib.closing(Bus(system_address())) as system:
            sources = await surroundings.sources_of_the_lock(session, system)
        if not sources:
            raise WardenError(flatpak.lacking("On this desktop, noticing a locked screen"))
        return f"Warden goes by {listed(sources)}."

    async def other_windows(self) -> str:
        with contextlib.closing(Bus()) as bus:
            session = Session(bus, is_asking=lambda: False)
            with contextlib.closing(session.accessibility):
                windows = await session.screen.windows()
            if os.environ.get("WAYLAND_DISPLAY") and not await _is_accessible(bus):
                raise WardenError(
                    "Warden can't see the windows of Qt and Chromium programs. Run `gsettings set "
                    "org.gnome.desktop.interface toolkit-accessibility true`, and restart those programs."
                )
        return f"Warden sees {counted(len(windows), 'window')}."

    async def screenshots(self) -> str:
        return await self._on_wayland_through("Screenshot", "take screenshots")

    async def typing(self) -> str:
        if not (os.environ.get("WAYLAND_DISPLAY") and wlroots.is_in_use()):
            return await self._on_wayland_through("RemoteDesktop", "type, dictate or click")
        await wlroots.send([])
        return "Through wtype."

    async def keyring(self) -> str:
        kept = await keys.names(self._name)
        await keys.keep(self._name, _TRIAL_KEY, "a test", secret := secrets.token_hex())
        # If this fails, the entry stays until the next try, since deleting it would open the keyring's dialog.
        if await keys.fetch(self._name, _TRIAL_KEY) != secret:
            raise WardenError("The keyring doesn't give back what it was given. Use another one.")
        await keys.drop(self._name, _TRIAL_KEY)
        return f"It holds {counted(len(kept), 'key')} of Warden's."

    async def browser(self) -> str:
        return f"{await chromium.try_out()} starts."

    def waking(self) -> str:
        flatpak.require_host("Waking the computer for an alarm")
        call = WakeUpCall(f"{self._name}.doctor")
        is_allowed = call.set(local_time.now() + timedelta(days=1))
        call.cancel()
        if not is_allowed:
            raise WardenError(
                "An alarm can't wake this computer from suspend. That needs systemd 254 or later, so keep it awake."
            )
        return "The system lets an alarm wake it from suspend."

    def host_commands(self) -> str:
        flatpak.require_host("Opening applications, and running MCP servers or the computer's own programs,")
        return f"On. `{flatpak.switch()}` switches them off."

    async def _on_wayland_through(self, portal: str, what: str) -> str:
        if not os.environ.get("WAYLAND_DISPLAY"):
            return f"Through X11, on {await asyncio.to_thread(self.display)}."
        with contextlib.closing(Bus()) as bus:
            try:
                await bus.get(PORTAL, PORTAL_PATH, f"org.freedesktop.portal.{portal}.version", seconds=30)
            except BusError:
                raise WardenError(
                    f"This desktop has no {portal} portal, so Warden can't {what}. Install the desktop's own "
                    "xdg-desktop-portal package."
                ) from None
        return f"Through the {portal} portal, which asks you the first time."


async def _is_accessible(bus: Bus) -> bool:
    with contextlib.suppress(BusError):
        return bool(await bus.get("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Status.IsEnabled"))
    return False
