"""The desktop's installed applications, found by the names that people say."""

import json
import threading
import time
from pathlib import Path

from agents.language.naming import called
from agents.platform import flatpak
from agents.platform.desktop_entries import Application, installed

_FRESH_FOR = 30
_CATEGORIES = {
    "browser": "WebBrowser", "web browser": "WebBrowser", "terminal": "TerminalEmulator",
    "file manager": "FileManager", "files": "FileManager", "text editor": "TextEditor", "editor": "TextEditor",
    "email": "Email", "mail": "Email", "calendar": "Calendar", "calculator": "Calculator",
}  # fmt: skip


def _installed() -> list[Application]:
    if not flatpak.inside():
        return list(installed())
    listing = flatpak.reaches_host() and flatpak.ask_host(*flatpak.python_module("agents.platform.desktop_entries"))
    return [Application(*each) for each in json.loads(listing or "[]")]


class Applications:
    """Finds installed applications by name. The list is read again when it is over 30 seconds old."""

    def __init__(self) -> None:
        self._known: list[Application] = []
        self._read_at = -float("inf")

    def called(self, name: str) -> list[Application]:
        """The applications that `name` means. There are several only if it fits them equally well."""
        name = name.casefold()
        if time.monotonic() - self._read_at > _FRESH_FOR:
            if known := self._exactly(name):  # An exact match needn't wait for the new list.
                threading.Thread(target=self._read, daemon=True).start()
                return known
            self._read()
        found = self._exactly(name) or called(name, self._known, lambda each: each.name, alike=85)
        return list({each.name: each for each in found}.values())

    def names(self) -> list[str]:
        return [each.name for each in _installed()]

    def _exactly(self, name: str) -> list[Application]:
        """The best entry with exactly this name or command, or else one of the category that it names.

        A program may have a second entry, such as one for its preferences, which starts it with an option.
        """
        named = [each for each in self._known if name in (each.name.casefold(), Path(each.command[0]).name)]
        named.sort(
            key=lambda each: (each.name.casefold() != name, "Settings" in each.categories, len(each.command))
        )
        return (named or [each for each in self._known if _CATEGORIES.get(name, "?") in each.categories])[:1]

    def _read(self) -> None:
        self._known = _installed()
        self._read_at = time.monotonic()
