"""Reads the desktop's application entries. From a Flatpak, this runs on the host."""

import configparser
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from agents.platform.files import decode


@dataclass(frozen=True)
class Application:
    """An installed application, as its .desktop file describes it."""

    name: str
    command: Sequence[str]
    categories: Sequence[str]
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


def installed() -> Iterator[Application]:
    """The applications to offer. Of entries with one id, the first folder's counts, even if it is hidden."""
    files: dict[Path, Path] = {}
    for folder in _data_folders():
        for file in sorted((folder / "applications").glob("**/*.desktop")):
            files.setdefault(file.relative_to(folder), file)
    yield from filter(None, map(_application, filter(Path.is_file, files.values())))


def main() -> None:
    print(json.dumps([astuple(each) for each in installed()]))
