"""A real Wayland compositor without a screen."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

from app.bench.room import end, wait_for
from tests.support.editor import Editor

_NOBODY = 65534


@contextlib.contextmanager
def editor_in_sway(room):
    """Sway refuses to run as root."""
    with tempfile.TemporaryDirectory(prefix="warden-sway-") as name:
        folder = Path(name)
        (folder / "config").write_text("xwayland disable\n")
        as_nobody = {"user": _NOBODY, "group": _NOBODY} if os.geteuid() == 0 else {}
        if as_nobody:
            os.chown(folder, _NOBODY, _NOBODY)
        own = {"XDG_RUNTIME_DIR": name, "HOME": name, "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        sway = room.spawn(["sway", "-c", folder / "config"], own | {"WLR_LIBINPUT_NO_DEVICES": "1"}, **as_nobody)
        try:
            room.env["SWAYSOCK"] = str(wait_for(lambda: next(folder.glob("sway-ipc*"), None), "sway"))
            room.env["WAYLAND_DISPLAY"] = str(wait_for(lambda: next(folder.glob("wayland-?"), None), "its socket"))
            # A desktop has a keyboard all the time. Without one, no window has the focus.
            room.spawn(["wtype", "-s", "600000", ""])
            (file := room.folder / "letter.txt").touch()
            home = {"HOME": str(room.folder), "GSETTINGS_BACKEND": "memory", "NO_AT_BRIDGE": "1"}
            room.spawn(["mousepad", "--disable-server", file], home)
            tree = ["swaymsg", "-t", "get_tree"]
            wait_for(lambda: b"letter.txt" in subprocess.check_output(tree, env=room.env), "the editor")
            save = ["wtype", "-s", "100", "-M", "ctrl", "s", "-m", "ctrl", "-p", "VoidSymbol", "-s", "300"]
            yield Editor(file, lambda: subprocess.run(save, env=room.env, check=True))
        finally:
            end(sway)
