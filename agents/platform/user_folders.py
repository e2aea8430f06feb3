"""The user's well-known folders, such as Documents."""

import re
from pathlib import Path

from agents.platform import flatpak
from agents.platform.files import decode

FOLDERS = ("desktop", "documents", "downloads", "music", "pictures", "videos", "templates")


def user_folder(name: str) -> Path | None:
    """A folder such as Downloads, wherever and in whatever language the user has it."""
    name = name.casefold().removesuffix(" folder").removesuffix(" directory").replace("photos", "pictures")
    if name == "home":
        return Path.home()
    name = next((each for each in FOLDERS if name in (each, each[:-1])), "")
    if not name:
        return None
    config = Path(flatpak.user_base("CONFIG"), "user-dirs.dirs")
    text = (decode(config.read_bytes()) or "") if config.is_file() else ""
    moved = re.search(rf'^XDG_{name[:-1].upper()}\w?_DIR="(.+)"', text, re.MULTILINE)
    return Path(moved[1].replace("$HOME", str(Path.home()))) if moved else Path.home() / name.title()
