"""Finds the installed Chromium or Chrome, which may be shut in as a Snap or a Flatpak."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from agents.platform import flatpak

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLATPAKS = ("org.chromium.Chromium", "com.google.Chrome")
_SNAP = "/snap/bin/chromium"


@dataclass(frozen=True)
class Installed:
    """A browser's program. One that is shut in sees neither hidden folders nor /tmp, but has its `own_folder`."""

    program: str
    own_folder: Path | None = None

    def place_for(self, folder: Path) -> Path:
        """Where the browser can keep what is meant for `folder`."""
        return self.own_folder / f"warden-{zlib.crc32(bytes(folder)):08x}" if self.own_folder else folder


def installed() -> Installed | None:
    """An ordinary browser is preferred, since it keeps its profile with Warden's other data. This blocks."""
    programs = list(filter(None, map(flatpak.which, _PROGRAMS)))
    if ordinary := next((each for each in programs if not _starts_the_snap(each)), None):
        return Installed(ordinary)
    if programs:
        return Installed(programs[0], Path.home() / "snap/chromium/common")
    if flatpak.inside():  # One Flatpak can't see another's folder.
        return None
    for name in _FLATPAKS:
        for folder in (Path(flatpak.user_base("DATA"), "flatpak"), Path("/var/lib/flatpak")):
            if (program := folder / "exports/bin" / name).exists():
                return Installed(str(program), Path.home() / ".var/app" / name / "data")
    return None


def _starts_the_snap(program: str) -> bool:
    """Ubuntu's chromium-browser is a script that does."""
    return program.endswith(_SNAP) or bool(flatpak.ask_host("grep", "-IlF", _SNAP, program))
