"""A real X server for a room. Widgets are found as a screen reader finds them, and clicked with the pointer."""

import asyncio
import os
import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np
from PIL import ImageGrab

from agents.platform.bus import PROPERTIES, Bus, BusError
from app.bench.room import wait_for
from tests.support import form
from tests.support.editor import Editor

_LAUNCHERS = ("/usr/libexec/at-spi-bus-launcher", "/usr/lib/at-spi-bus-launcher")
_ATSPI = "org.a11y.atspi"
_ENABLED, _SHOWING = 1 << 8, 1 << 25


@dataclass(frozen=True)
class Widget:
    role: str
    name: str
    text: str
    enabled: bool
    box: tuple


class Screen:
    def __init__(self, room, size="1280x900"):
        self._room = room
        room.start_screen(size)
        self.display = room.env["DISPLAY"]
        room.env["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] = "1"
        self._own_home = {
            "HOME": str(room.folder),
            "XDG_CONFIG_HOME": str(room.folder),
            "GSETTINGS_BACKEND": "memory",
        }
        # Openbox names its desktops before it is ready, and overlooks a window that opens in between.
        ready = room.folder / f"openbox{self.display}"
        room.spawn(["openbox", "--startup", f"touch {ready}"], self._own_home)
        room.spawn([next(filter(os.path.exists, _LAUNCHERS)), "--launch-immediately"], self._own_home)
        self._address = wait_for(self._accessibility_bus, "the accessibility bus")
        wait_for(ready.exists, "the window manager")

    def start(self, *command):
        return self._room.spawn(command, self._own_home)

    def start_form(self, submitted):
        """A program shows its controls before the window manager lists its window."""
        self.start(sys.executable, form.__file__, submitted)
        self.wait_for_focus("Book a table")
        return self.find("Submit")

    def start_editor(self):
        (file := self._room.folder / "letter.txt").touch()
        self.start("mousepad", "--disable-server", file)
        wait_for(lambda: "letter.txt" in self.xdo("getactivewindow", "getwindowname"), "the editor")
        return Editor(file, lambda: self.xdo("key", "ctrl+s", "sleep", 0.3))

    def start_tray(self):
        self.start("tint2")
        wait_for(lambda: self.xdo("search", "--onlyvisible", "--class", "tint2"), "the panel")

    def xdo(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._room.env, capture_output=True, text=True).stdout.strip()

    def window(self, title):
        return self.xdo("search", "--onlyvisible", "--name", f"^{title}$")

    def wait_for_focus(self, title):
        wait_for(lambda: self.xdo("getactivewindow", "getwindowname") == title, f"“{title}” to get the focus")

    def grab(self):
        return ImageGrab.grab(xdisplay=self.display)

    def tray_icon(self, colour):
        """Where that colour is in the panel's right end."""
        pixels = np.asarray(self.grab().convert("RGB")).astype(int)[-40:, -300:]
        rows, columns = np.nonzero(np.abs(pixels - list(bytes.fromhex(colour))).sum(axis=2) < 12)
        return (int(columns.mean()) + 980, int(rows.mean()) + 860) if len(rows) > 20 else None

    def widgets(self):
        return asyncio.run(self._walk())

    def find(self, words, role=""):
        """The first enabled widget that is called `words`, or else whose name or text holds them."""

        deadline = time.monotonic() + 30
        while True:
            usable = [each for each in self.widgets() if each.enabled and role in each.role]
            named = [each for each in usable if each.name.strip() == words]
            if found := named or [each for each in usable if words in f"{each.name}\n{each.text}"]:
                return found[0]
            assert time.monotonic() < deadline, f"No “{words}” among {[each.name for each in usable if each.name]}"
            time.sleep(0.2)  # A walk keeps the app's window thread busy.

    def shows(self, words):
        return any(words in f"{each.name}\n{each.text}" for each in self.widgets())

    def click(self, words, role=""):
        x, y, width, height = self.find(words, role).box
        self.xdo("mousemove", x + width // 2, y + height // 2, "click", 1)

    def scroll_to(self, words):
        def is_in_view():
            x, y, width, height = self.find("Warden", "filler").box
            _, top, _, tall = self.find(words).box
            if top + tall < y + height - 10:
                time.sleep(0.2)  # A page's lines come a few at a time, and may still move.
                return self.find(words).box[1] == top
            self.xdo("mousemove", x + width // 3, y + height // 2, "click", 5, "sleep", 0.1, "click", 5)
            return False

        wait_for(is_in_view, f"“{words}” to scroll into view")

    def open(self, *names):
        """Follows the window's entries, tabs and sections."""
        self.click(names[0])
        for name in names[1:]:
            self.scroll_to(name)
            self.click(name)

    def type_request(self, text):
        self.click("Chat")
        self.click("Message")
        self.xdo("type", "--delay", 5, text)
        self.xdo("key", "Return")

    def _accessibility_bus(self):
        async def ask():
            bus = Bus(self._room.env["DBUS_SESSION_BUS_ADDRESS"])
            try:
                return (await bus.call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"))[0]
            except BusError:
                return None
            finally:
                bus.close()

        return asyncio.run(ask())

    async def _walk(self):
        bus, found = Bus(self._address), []

        async def visit(owner, path, depth):
            async def ask(method, *body):
                return (await bus.call(owner, path, method, *body))[0]

            if depth > 1:
                state = (await ask(f"{_ATSPI}.Accessible.GetState"))[0]
                if not state & _SHOWING:
                    return
                role = await ask(f"{_ATSPI}.Accessible.GetRoleName")
                name = (await ask(f"{PROPERTIES}.Get", "ss", f"{_ATSPI}.Accessible", "Name")).value
                text = await ask(f"{_ATSPI}.Text.GetText", "ii", 0, -1) if role == "text" else ""
                box = await ask(f"{_ATSPI}.Component.GetExtents", "u", 0)
                found.append(Widget(role, name, text, bool(state & _ENABLED), tuple(box)))
            for child in await ask(f"{_ATSPI}.Accessible.GetChildren"):
                await visit(*child, depth + 1)

        try:
            await visit(f"{_ATSPI}.Registry", "/org/a11y/atspi/accessible/root", 0)
        except BusError:  # A widget went away during the walk.
            return await self._walk() if found else []
        finally:
            bus.close()
        return found
