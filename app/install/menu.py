"""Warden in the desktop's menu, and at login."""

import asyncio
import contextlib
import os
import re
import sys
from pathlib import Path

from dbus_next.signature import Variant

import resources
from agents.platform import flatpak
from agents.platform.bus import Bus, BusError
from agents.platform.files import write_atomically
from agents.platform.portal import Portal
from app.errors import WardenError
from app.paths import APP_ID, Home

_ANSWERED_WITHIN = 120


def _quoted(word: str) -> str:
    """Quotes a word for a desktop entry, which escapes twice: once for the command line, and once for the file."""
    inner = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    return word if re.fullmatch(r"[\w/.=-]+", word) else f'"{inner}"'


def _command(home: Home, *program: str) -> list[str]:
    if home.bus_name == APP_ID:
        return list(program)
    return ["env", f"WARDEN_HOME={home.config.parent}", *program]


def _entry(home: Home, options: str = "") -> bytes:
    command = " ".join(map(_quoted, _command(home, sys.executable, "-P", "-m", "app")))
    text = resources.text("warden.desktop").replace("Exec=warden\n", f"Exec=warden{options}\n")
    return re.sub(r"(?m)^Exec=warden", lambda _: f"Exec={command}", text).encode()


def entry_path(home: Home) -> Path:
    return Path(flatpak.user_base("DATA"), "applications", f"{home.bus_name}.desktop")


def lacks_entry(home: Home) -> bool:
    return not flatpak.inside() and not os.path.exists(entry_path(home))  # noqa: PTH110


def _add_icon() -> None:
    icon = Path(flatpak.user_base("DATA"), "icons/hicolor/scalable/apps", f"{APP_ID}.svg")
    write_atomically(icon, resources.text("icons/app.svg").encode())


def add_entry(home: Home) -> None:
    if flatpak.inside():
        raise WardenError("The Flatpak is in the menu already.")
    _add_icon()
    write_atomically(entry_path(home), _entry(home))


async def start_at_login(home: Home, wanted: bool) -> None:
    if flatpak.inside():
        await _ask_the_portal(home, wanted)
        return
    file = Path(flatpak.user_base("CONFIG"), "autostart", f"{home.bus_name}.desktop")
    try:
        if wanted:
            await asyncio.to_thread(_add_icon)
            await asyncio.to_thread(write_atomically, file, _entry(home, " --hidden"))
        else:
            await asyncio.to_thread(file.unlink, missing_ok=True)
    except OSError as error:
        raise WardenError(f"{file} can't be changed: {error.strerror}. Check the disk and permissions.") from error


async def _ask_the_portal(home: Home, wanted: bool) -> None:
    by_hand = f"{'Add Warden to' if wanted else 'Take Warden off'} the start-up programs in its settings."
    options = {
        "reason": Variant("s", "To listen for its name, and ring timers and reminders"),
        "autostart": Variant("b", wanted),
        "commandline": Variant("as", _command(home, "warden", "--hidden")),
    }
    try:
        with contextlib.closing(Bus()) as bus:
            async with asyncio.timeout(_ANSWERED_WITHIN):
                granted = await Portal(bus).request("Background.RequestBackground", "s", "", **options)
    except BusError:
        raise WardenError(f"This desktop has no Background portal. {by_hand}") from None
    except (PermissionError, TimeoutError):
        granted = {}
    if bool(granted.get("autostart")) != wanted or not granted:
        raise WardenError(f"The desktop didn't allow that. {by_hand}")
