"""Screen lockers that tell nobody that they run. They are found by the names of their processes."""

import contextlib
import os
from pathlib import Path

from agents.platform import flatpak

NAMES = (
    "swaylock",
    "hyprlock",
    "i3lock",
    "gtklock",
    "waylock",
    "slock",
    "xsecurelock",
    "xtrlock",
    "physlock",
    "xlock",
)
"""Each runs only while the screen is locked."""


def one_runs() -> bool:
    """Whether one of the lockers runs. From a Flatpak that is known only if Warden may run commands on the host."""
    if flatpak.inside():
        pattern = f"[.]?({'|'.join(NAMES)})(-.*)?"
        return flatpak.reaches_host() and bool(flatpak.ask_host("pgrep", "-xU", str(os.getuid()), pattern))
    for process in os.scandir("/proc"):
        with contextlib.suppress(OSError):
            if process.name.isdecimal():
                stat = Path(process.path, "stat").read_text(errors="replace")
                name, _, facts = stat.partition("(")[2].rpartition(") ")
                # Builds go by names such as i3lock-color and .swaylock-wrapped. Some run as root.
                is_ours = process.stat().st_uid in (os.getuid(), 0)
                if name.removeprefix(".").partition("-")[0] in NAMES and is_ours and not facts.startswith("Z"):
                    return True
    return False
