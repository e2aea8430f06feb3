"""Locking, suspending and shutting down through logind, the screen's brightness, and the battery."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.language.wording import duration_text
from agents.platform.bus import PROPERTIES, Bus, BusError
from agents.platform.waiting import comes_true

BACKLIGHTS = Path("/sys/class/backlight")
_LOGIND = "org.freedesktop.login1"
_SESSION = "/org/freedesktop/login1/session/auto"
_UPOWER = "org.freedesktop.UPower"
_SAVERS = ("org.gnome", "org.cinnamon", "org.mate", "org.xfce", "org.freedesktop")
_LOCKS_WITHIN = 3
_BATTERY = 2
_CHARGING, _DISCHARGING, _FULL = 1, 2, 4
_DARKEST = 1
"""At nothing at all, some screens go black."""


@dataclass(frozen=True)
class _Backlight:
    name: str
    level: int
    most: int

    @property
    def percent(self) -> int:
        return round(100 * self.level / self.most)


class Power:
    """Speaks to logind and UPower."""

    def __init__(self, session_bus: Bus, system_bus: Bus) -> None:
        self._session = session_bus
        self._system = system_bus

    async def lock(self) -> None:
        """Tells logind, which the desktops listen to, and then any screen saver that hasn't heard."""
        with contextlib.suppress(BusError):
            await self._system.call(_LOGIND, _SESSION, f"{_LOGIND}.Session.Lock")
            if await comes_true(self._is_locked, _LOCKS_WITHIN):
                return
        if await self._ask_savers("Lock") and await comes_true(self._is_locked, _LOCKS_WITHIN):
            return
        raise ToolError("I asked the desktop to lock the screen, but I can't see that it has.")

    async def tell_logind(self, method: str, what: str) -> None:
        """`method` is Suspend, PowerOff or Reboot. The desktop may ask for a password first."""
        try:
            await self._system.call(
                _LOGIND, "/org/freedesktop/login1", f"{_LOGIND}.Manager.{method}", "b", True, seconds=60
            )
        except BusError as error:
            raise ToolError(f"The computer wouldn't {what}: {error}") from error

    def brightness(self) -> int:
        return _backlight().percent

    async def set_brightness(self, percent: int) -> int:
        """Returns the brightness that the screen then has."""
        light = _backlight()
        level = max(_DARKEST, round(light.most * min(percent, 100) / 100))

        async def has_changed() -> bool:
            return _backlight().level == level

        try:
            await self._system.call(
                _LOGIND, _SESSION, f"{_LOGIND}.Session.SetBrightness", "ssu", "backlight", light.name, level
            )
        except BusError as error:
            raise ToolError(f"The brightness can't be set: {error}") from error
        if not await comes_true(has_changed, 1):
            raise ToolError("The screen's brightness stayed as it was.")
        return _backlight().percent

    async def battery(self) -> str:
        try:
            path = "/org/freedesktop/UPower/devices/DisplayDevice"
            (properties,) = await self._system.call(_UPOWER, path, f"{PROPERTIES}.GetAll", "s", f"{_UPOWER}.Device")
        except BusError as error:
            raise ToolError("I can't ask about the battery, since UPower isn't running.") from error
        about = {name: each.value for name, each in properties.items()}
        if not about.get("IsPresent") or about.get("Type") != _BATTERY:
            return "This computer has no battery."
        level = f"The battery is at {about['Percentage']:.0f}%"
        if about["State"] == _CHARGING:
            return f"{level} and charging{_roughly(', and will be full in {}', about.get('TimeToFull', 0))}."
        if about["State"] == _DISCHARGING:
            return f"{level}{_roughly(', with {} left', about.get('TimeToEmpty', 0))}."
        return "The battery is full." if about["State"] == _FULL else f"{level}, and isn't charging."

    async def _is_locked(self) -> bool:
        with contextlib.suppress(BusError):
            if await self._system.get(_LOGIND, _SESSION, f"{_LOGIND}.Session.LockedHint"):
                return True
        return [True] in await self._ask_savers("GetActive")

    async def _ask_savers(self, method: str) -> list[list[object]]:
        answers = []
        for name in (f"{each}.ScreenSaver" for each in _SAVERS):
            with contextlib.suppress(BusError):
                if await self._session.has(name):
                    answers.append(await self._session.call(name, f"/{name.replace('.', '/')}", f"{name}.{method}"))
        return answers


def _roughly(wording: str, seconds: int) -> str:
    return wording.format(f"about {duration_text(max(60, seconds // 300 * 300))}") if seconds > 0 else ""


def _backlight() -> _Backlight:
    """Of several, the firmware's comes before the platform's, and that before a raw one, as their names sort."""
    with contextlib.suppress(OSError, ValueError):
        for folder in sorted(BACKLIGHTS.iterdir(), key=lambda each: (each / "type").read_text()):
            level, most = (int((folder / name).read_text()) for name in ("brightness", "max_brightness"))
            if most:
                return _Backlight(folder.name, level, most)
    raise ToolError("This screen's brightness can't be set from the computer. Use the monitor's own buttons.")
