"""The desktop's installed applications and its well-known folders, found by the names that people say."""

import configparser
import os
import re
import shlex
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agents.files import decode
from agents.tools.naming import called

_FRESH_FOR = 30
_FOLDERS = ("desktop", "documents", "downloads", "music", "pictures", "videos", "templates")
_CATEGORIES = {
    "browser": "WebBrowser", "web browser": "WebBrowser", "terminal": "TerminalEmulator",
    "file manager": "FileManager", "files": "FileManager", "text editor": "TextEditor", "editor": "TextEditor",
    "email": "Email", "mail": "Email", "calendar": "Calendar", "calculator": "Calculator",
}  # fmt: skip


@dataclass(frozen=True)
class Application:
    name: str
    command: tuple[str, ...]
    categories: tuple[str, ...]
    folder: str
    in_terminal: bool


def _data_folders() -> list[Path]:
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [Path(folder) for folder in (own, *shared.split(":")) if Path(folder).is_absolute()]


def _application(file: Path) -> Application | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=")
    try:
        parser.read_string(decode(file.read_bytes()) or "")
        entry = parser["Desktop Entry"]
        words = shlex.split(entry["Exec"].replace("\\\\", "\\"))
        command = tuple(word.replace("%%", "%") for word in words if not re.fullmatch(r".*(?<!%)%[a-zA-Z]", word))
        shown = entry["Type"] == "Application" and "true" not in (entry.get("NoDisplay"), entry.get("Hidden"))
        if not shown or not command or not shutil.which(entry.get("TryExec") or command[0]):
            return None
        categories = tuple(entry.get("Categories", "").split(";"))
        return Application(
            entry["Name"], command, categories, entry.get("Path", ""), entry.get("Terminal") == "true"
        )
    except (OSError, KeyError, ValueError, configparser.Error):
        return None


def _installed() -> Iterator[Application]:
    """Of entries with one id, the first folder's counts, even if it only hides the others."""
    files: dict[Path, Path] = {}
    for folder in _data_folders():
        for file in sorted((folder / "applications").glob("**/*.desktop")):
            files.setdefault(file.relative_to(folder), file)
    yield from filter(None, map(_application, filter(Path.is_file, files.values())))


class Applications:
    def __init__(self) -> None:
        self._known: list[Application] = []
        self._read_at = -float("inf")

    def called(self, name: str) -> list[Application]:
        """Several only where the name fits them equally well."""
        if time.monotonic() - self._read_at > _FRESH_FOR:
            self._known, self._read_at = list(_installed()), time.monotonic()
        name = name.casefold()
        found = (
            [each for each in self._known if name in (each.name.casefold(), Path(each.command[0]).name)][:1]
            or [each for each in self._known if _CATEGORIES.get(name, "?") in each.categories][:1]
            or called(name, self._known, lambda each: each.name, alike=85)
        )
        return list({each.name: each for each in found}.values())


def user_folder(name: str) -> Path | None:
    """A folder such as Downloads, wherever and in whatever language the user has it."""
    name = name.casefold().removesuffix(" folder").removesuffix(" directory").replace("photos", "pictures")
    if name == "home":
        return Path.home()
    name = next((each for each in _FOLDERS if name in (each, each[:-1])), "")
    if not name:
        return None
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "user-dirs.dirs"
    text = (decode(config.read_bytes()) or "") if config.is_file() else ""
    moved = re.search(rf'^XDG_{name[:-1].upper()}\w?_DIR="(.+)"', text, re.MULTILINE)
    return Path(moved[1].replace("$HOME", str(Path.home()))) if moved else Path.home() / name.title()
