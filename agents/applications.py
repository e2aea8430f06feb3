"""The desktop's installed applications and its well-known folders, found by the names that people say."""

import json
import re
import threading
import time
from pathlib import Path

from agents import flatpak
from agents.desktop_entries import Application, installed
from agents.files import decode
from agents.tools.naming import called

_FRESH_FOR = 30
_FOLDERS = ("desktop", "documents", "downloads", "music", "pictures", "videos", "templates")
_CATEGORIES = {
    "browser": "WebBrowser", "web browser": "WebBrowser", "terminal": "TerminalEmulator",
    "file manager": "FileManager", "files": "FileManager", "text editor": "TextEditor", "editor": "TextEditor",
    "email": "Email", "mail": "Email", "calendar": "Calendar", "calculator": "Calculator",
}  # fmt: skip


def _installed() -> list[Application]:
    if not flatpak.inside():
        return list(installed())
    listing = flatpak.reaches_host() and flatpak.ask_host(*flatpak.python_module("agents.desktop_entries"))
    return [Application(*each) for each in json.loads(listing or "[]")]


class Applications:
    def __init__(self) -> None:
        self._known: list[Application] = []
        self._read_at = -float("inf")

    def called(self, name: str) -> list[Application]:
        """Several only where the name fits them equally well."""
        name = name.casefold()
        if time.monotonic() - self._read_at > _FRESH_FOR:
            if known := self._exactly(name):  # Its request needn't wait for the new list.
                threading.Thread(target=self._read, daemon=True).start()
                return known
            self._read()
        found = self._exactly(name) or called(name, self._known, lambda each: each.name, alike=85)
        return list({each.name: each for each in found}.values())

    def _exactly(self, name: str) -> list[Application]:
        named = [each for each in self._known if name in (each.name.casefold(), Path(each.command[0]).name)]
        return (named or [each for each in self._known if _CATEGORIES.get(name, "?") in each.categories])[:1]

    def _read(self) -> None:
        self._known, self._read_at = _installed(), time.monotonic()


def user_folder(name: str) -> Path | None:
    """A folder such as Downloads, wherever and in whatever language the user has it."""
    name = name.casefold().removesuffix(" folder").removesuffix(" directory").replace("photos", "pictures")
    if name == "home":
        return Path.home()
    name = next((each for each in _FOLDERS if name in (each, each[:-1])), "")
    if not name:
        return None
    config = Path(flatpak.user_base("CONFIG"), "user-dirs.dirs")
    text = (decode(config.read_bytes()) or "") if config.is_file() else ""
    moved = re.search(rf'^XDG_{name[:-1].upper()}\w?_DIR="(.+)"', text, re.MULTILINE)
    return Path(moved[1].replace("$HOME", str(Path.home()))) if moved else Path.home() / name.title()
