"""Rooms with a real Wayland desktop in them, and its real portals. Only logind and GDM are stand-ins."""

import asyncio
import json
import os
import shutil
import subprocess
import time
from contextlib import closing, suppress

from dbus_next import Variant
from PIL import Image, ImageGrab

from agents.platform.bus import Bus, BusError
from app.bench.room import wait_for
from tests.support import fetch
from tests.support.pipewire import PipeWireRoom
from tests.support.servers import start_keyring

WIDTH, HEIGHT = 1280, 800
LOGIND, SESSION = "org.freedesktop.login1", "/org/freedesktop/login1/session/auto"
_MOCK = "org.freedesktop.DBus.Mock"
_SYSTEM_BUS = """<busconfig><type>system</type><listen>unix:path={}</listen><policy context="default">
<allow user="*"/><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class Desktop(PipeWireRoom):
    """As after a login: the home folder is the usual one, and the bus starts services when they are called."""

    name = ""
    portals = ()

    def start_bus(self):
        self.home = self.folder / "user"
        for folder in (".cache", ".local/share/applications", "portals"):
            (self.home / folder).mkdir(parents=True)
        (self.home / ".cache/warden").symlink_to(fetch.CACHE)
        for each in self.portals:  # Those of the other desktops are installed too.
            shutil.copy(f"/usr/share/xdg-desktop-portal/portals/{each}.portal", self.home / "portals")
        for name in ("WARDEN_HOME", "QT_QPA_PLATFORM", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            self.env.pop(name, None)
        self.env |= {
            "HOME": str(self.home),
            "XDG_CURRENT_DESKTOP": self.name,
            "XDG_DESKTOP_PORTAL_DIR": str(self.home / "portals"),
            "XDG_SESSION_TYPE": "wayland",
            "XDG_SESSION_ID": "auto",
            "WAYLAND_DISPLAY": "wayland-0",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/system",
        }
        (self.folder / "system.conf").write_text(_SYSTEM_BUS.format(self.folder / "system"))
        self.spawn(["dbus-daemon", "--nofork", f"--config-file={self.folder}/system.conf"])
        self.spawn(["dbus-daemon", "--nofork", "--session", f"--address=unix:path={self.folder}/bus"])
        wait_for(lambda: (self.folder / "bus").exists() and (self.folder / "system").exists(), "the buses")

    def log_in(self, scale=1):
        self.scale = scale
        self._stand_in("--template", "logind", name=LOGIND)
        manager = LOGIND, "/org/freedesktop/login1"
        self.call(*manager, f"{_MOCK}.AddSession", "ssusb", "auto", "seat0", os.getuid(), "ada", True, system=True)
        start_keyring(self)
        self._start_shell()

    def call(self, *arguments, system=False, seconds=30):
        async def call():
            with closing(Bus(self.env[f"DBUS_{'SYSTEM' if system else 'SESSION'}_BUS_ADDRESS"])) as bus:
                return await bus.call(*arguments, seconds=seconds)

        return asyncio.run(call())

    def has(self, name, system=False):
        daemon = "org.freedesktop.DBus"
        return self.call(daemon, "/", f"{daemon}.NameHasOwner", "s", name, system=system)[0]

    def run(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=True).stdout

    def unlock(self):
        """As `loginctl unlock-session` does."""
        self.call(
            LOGIND, SESSION, f"{_MOCK}.EmitSignal", "sssav", f"{LOGIND}.Session", "Unlock", "", [], system=True
        )

    def _stand_in(self, *arguments, name):
        self.spawn(["/usr/bin/python3", "-m", "dbusmock", "--system", "--logfile=/dev/null", *arguments])
        wait_for(lambda: self.has(name, system=True), name)


class Gnome(Desktop):
    """GNOME Shell with no screen. Its unsafe mode lets a test take pictures, and be the keyboard and the mouse."""

    name = "GNOME"
    portals = ("gnome-shell", "gnome", "gtk")

    def _start_shell(self):
        gdm = "org.gnome.DisplayManager", "/org/gnome/DisplayManager/Manager"
        self._stand_in(*gdm, f"{gdm[0]}.Manager", name=gdm[0])
        self.call(
            *gdm, f"{_MOCK}.AddProperty", "ssv", f"{gdm[0]}.Manager", "Version", Variant("s", "43.0"), system=True
        )
        self.run("gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'999'")
        self.run("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "false")
        self.run("gsettings", "set", "org.gnome.desktop.interface", "scaling-factor", str(self.scale))
        monitor = f"{WIDTH * self.scale}x{HEIGHT * self.scale}"
        self.spawn(
            ["gnome-shell", "--headless", "--wayland", "--no-x11", "--unsafe-mode", "--virtual-monitor", monitor]
        )

        def is_up():
            with suppress(BusError):
                return self.has("org.gnome.Shell") and self.evaluate("!Main.layoutManager._startingUp")

        wait_for(is_up, "GNOME Shell", 90)
        self.evaluate(
            """const {Clutter} = imports.gi, seat = Clutter.get_default_backend().get_default_seat();
            global.keys = seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
            global.mouse = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
            Main.overview.hide(); 1"""
        )

    def open_menu(self):
        self.press(0xFFEB)

    def evaluate(self, script):
        worked, result = self.call("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell.Eval", "s", script)
        assert worked, result
        return json.loads(result or "null")

    def press(self, *keysyms):
        events = [(each, 1) for each in keysyms] + [(each, 0) for each in reversed(keysyms)]
        for key, is_down in events:
            self.evaluate(f"global.keys.notify_keyval(0, {key}, {is_down})")
            time.sleep(0.05)

    def click(self, x, y):
        self.evaluate(f"global.mouse.notify_absolute_motion(0, {x}, {y})")
        time.sleep(0.2)
        self.evaluate("global.mouse.notify_button(0, 1, 1); global.mouse.notify_button(0, 1, 0)")

    def picture(self):
        name, file = "org.gnome.Shell.Screenshot", self.folder / "shot.png"
        self.call(name, "/org/gnome/Shell/Screenshot", f"{name}.Screenshot", "bbs", False, False, str(file))
        return Image.open(file).convert("RGB")


class Plasma(Desktop):
    """KWin and Plasma's shell. KWin's screen is a window of Xvfb, which gives the pictures and the input."""

    name = "KDE"
    portals = ("kde",)

    def _start_shell(self):
        width, height = WIDTH * self.scale, HEIGHT * self.scale
        self.start_screen(f"{width}x{height}")
        self._display = self.env.pop("DISPLAY")
        del self.env["QT_QPA_PLATFORM"]
        self.env |= {"KDE_FULL_SESSION": "true", "KDE_SESSION_VERSION": "5", "QT_QPA_PLATFORM": "wayland"}
        self.run("dbus-update-activation-environment", "KDE_FULL_SESSION", "KDE_SESSION_VERSION", "QT_QPA_PLATFORM")
        self.run("kbuildsycoca5")
        size = f"--width={WIDTH}", f"--height={HEIGHT}", f"--scale={self.scale}"
        # The installed file has a capability, which a container may forbid.
        kwin = shutil.copy(shutil.which("kwin_wayland"), self.folder)
        self.spawn(
            ["env", "-u", "WAYLAND_DISPLAY", kwin, f"--x11-display={self._display}", "--socket=wayland-0", *size]
        )
        wait_for(lambda: self.has("org.kde.KWin") and (self.folder / "wayland-0").exists(), "KWin", 60)
        self.spawn(["kded5"])
        self.spawn(["plasmashell"])
        wait_for(lambda: self.has("org.freedesktop.Notifications"), "Plasma's shell", 90)

    def open_menu(self):
        self.click(18 * self.scale, (HEIGHT - 22) * self.scale)

    def _xdo(self, *arguments):
        subprocess.run(
            ["xdotool", *map(str, arguments)], env={"DISPLAY": self._display, "PATH": os.defpath}, check=True
        )

    def press(self, *keysyms):
        self._xdo("key", "+".join(map(hex, keysyms)))

    def click(self, x, y):
        self._xdo("mousemove", x, y, "sleep", 0.2, "click", 1)

    def picture(self):
        return ImageGrab.grab(xdisplay=self._display)
