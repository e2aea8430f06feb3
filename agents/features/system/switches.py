"""The things that are either on or off: Wi-Fi, Bluetooth, Do Not Disturb and dark mode."""

import asyncio
import contextlib
from typing import Any, Protocol

from dbus_next.signature import Variant

from agents.contracts.errors import ToolError
from agents.language.wording import listed
from agents.platform import desktop, flatpak
from agents.platform.bus import Bus, BusError
from agents.platform.portal import PORTAL, PORTAL_PATH

_NETWORK = "org.freedesktop.NetworkManager"
_NETWORK_PATH = "/org/freedesktop/NetworkManager"
_NOTIFICATIONS = "org.freedesktop.Notifications"
_NOTIFICATIONS_PATH = "/org/freedesktop/Notifications"
_SWAY = "org.erikreider.swaync.cc"
_XFCE = "org.xfce.Xfconf"
_XFCE_SETTING = ("xfce4-notifyd", "/do-not-disturb")
_PREFERS_DARK = 1


class Switch(Protocol):
    """Each raises ToolError where this computer doesn't have it."""

    name: str

    async def is_on(self) -> bool: ...

    async def turn(self, on: bool) -> None: ...

    async def detail(self) -> str:
        """What else there is to say while it is on, such as the network's name."""
        return ""


class WiFi(Switch):
    """NetworkManager's switch for all wireless networks."""

    name = "Wi-Fi"

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def is_on(self) -> bool:
        try:
            return bool(await self._get(_NETWORK_PATH, "WirelessEnabled"))
        except BusError as error:
            raise ToolError("I can't reach Wi-Fi, since NetworkManager isn't running.") from error

    async def turn(self, on: bool) -> None:
        await self._bus.set(_NETWORK, _NETWORK_PATH, f"{_NETWORK}.WirelessEnabled", Variant("b", on))

    async def detail(self) -> str:
        for path in await self._get(_NETWORK_PATH, "ActiveConnections"):
            if await self._get(path, "Connection.Active.Type") == "802-11-wireless":
                return f", and connected to {await self._get(path, 'Connection.Active.Id')}"
        return ", but not connected"

    async def _get(self, path: str, name: str) -> Any:
        return await self._bus.get(_NETWORK, path, f"{_NETWORK}.{name}")


class Bluetooth(Switch):
    """BlueZ's adapters."""

    name = "Bluetooth"

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def is_on(self) -> bool:
        if not (adapters := await self._objects("Adapter1")):
            raise ToolError("This computer shows no Bluetooth adapter.")
        return any(each["Powered"].value for each in adapters.values())

    async def turn(self, on: bool) -> None:
        for path in await self._objects("Adapter1"):
            await self._bus.set("org.bluez", path, "org.bluez.Adapter1.Powered", Variant("b", on))

    async def detail(self) -> str:
        devices = (await self._objects("Device1")).values()
        names = [str(each["Alias"].value)[:60] for each in devices if each["Connected"].value]
        return f", and connected to {listed(names)}" if names else ""

    async def _objects(self, interface: str) -> dict[str, dict[str, Variant]]:
        try:
            (objects,) = await self._bus.call(
                "org.bluez", "/", "org.freedesktop.DBus.ObjectManager.GetManagedObjects"
            )
        except BusError as error:
            raise ToolError("I can't reach Bluetooth, since BlueZ isn't running.") from error
        return {
            path: each[f"org.bluez.{interface}"]
            for path, each in objects.items()
            if f"org.bluez.{interface}" in each
        }


class DoNotDisturb(Switch):
    """Every desktop has its own. KDE's lasts only while the program that asked for it runs."""

    name = "Do Not Disturb"

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._kde_ticket: int | None = None

    async def is_on(self) -> bool:
        if desktop.is_one_of("GNOME"):
            return await _gsettings("get", "org.gnome.desktop.notifications", "show-banners") == "false"
        if await self._bus.has(_SWAY):
            return bool((await self._call(_SWAY, "GetDnd"))[0])
        if desktop.is_one_of("XFCE"):
            with contextlib.suppress(BusError):  # The setting is missing until it is first changed.
                return bool((await self._call(_XFCE, "GetProperty", "ss", *_XFCE_SETTING))[0].value)
            return False
        try:
            return bool(await self._bus.get(_NOTIFICATIONS, _NOTIFICATIONS_PATH, self._property()))
        except BusError as error:
            raise ToolError("This desktop has no Do Not Disturb that I can reach.") from error

    async def turn(self, on: bool) -> None:
        if desktop.is_one_of("GNOME"):
            await _gsettings("set", "org.gnome.desktop.notifications", "show-banners", str(not on).lower())
        elif await self._bus.has(_SWAY):
            await self._call(_SWAY, "SetDnd", "b", on)
        elif desktop.is_one_of("XFCE"):
            await self._call(_XFCE, "SetProperty", "ssv", *_XFCE_SETTING, Variant("b", on))
        elif not desktop.is_one_of("KDE"):
            await self._bus.set(_NOTIFICATIONS, _NOTIFICATIONS_PATH, self._property(), Variant("b", on))
        elif on:
            (self._kde_ticket,) = await self._call(_NOTIFICATIONS, "Inhibit", "ssa{sv}", "warden", "You asked", {})
        elif self._kde_ticket is not None:
            await self._call(_NOTIFICATIONS, "UnInhibit", "u", self._kde_ticket)

    def _property(self) -> str:
        return f"{_NOTIFICATIONS}.Inhibited" if desktop.is_one_of("KDE") else "org.dunstproject.cmd0.paused"

    async def _call(self, name: str, member: str, signature: str = "", *body: object) -> list[Any]:
        return await self._bus.call(name, f"/{name.replace('.', '/')}", f"{name}.{member}", signature, *body)


class DarkMode(Switch):
    """It is set in the desktop's own way, and read back through the portal, as other programs read it."""

    name = "Dark mode"

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def is_on(self) -> bool:
        with contextlib.suppress(BusError):
            setting = ("org.freedesktop.appearance", "color-scheme")
            (value,) = await self._bus.call(
                PORTAL, PORTAL_PATH, "org.freedesktop.portal.Settings.Read", "ss", *setting
            )
            while isinstance(value, Variant):
                value = value.value
            return bool(value == _PREFERS_DARK)
        if not (scheme := await _gsettings("get", "org.gnome.desktop.interface", "color-scheme")):
            raise ToolError("This desktop has no dark mode that I can reach.")
        return "dark" in scheme

    async def turn(self, on: bool) -> None:
        flatpak.require_host("Changing dark mode")
        if desktop.is_one_of("KDE"):
            await asyncio.to_thread(
                flatpak.ask_host, "plasma-apply-colorscheme", "BreezeDark" if on else "BreezeLight"
            )
        else:
            await _gsettings(
                "set", "org.gnome.desktop.interface", "color-scheme", "prefer-dark" if on else "default"
            )


async def _gsettings(*arguments: str) -> str:
    flatpak.require_host("This desktop setting")
    return await asyncio.to_thread(flatpak.ask_host, "gsettings", *arguments)
