"""A failure as the windows tell it: without the command line's marks, and with the place where it is mended."""

import re

from agents.language.translation import tr
from app.windows.places import Place

_SET_UP = r"`warden setup[^`]*`"
_REMEDIES = (
    (r"`warden setup|Set-up", Place.SETUP, tr("Open Set-up")),
    (r"account[^.]*Settings|mail account|refused the password", Place.ACCOUNTS, tr("Open Accounts")),
    (r"Home Assistant[^.]*Settings", Place.ACCOUNTS, tr("Open Accounts")),
    (r"under Specialists", Place.SPECIALISTS, tr("Open Specialists")),
    (r"under Extensions|MCP server", Place.EXTENSIONS, tr("Open Extensions")),
    (r"under Keys", Place.KEYS, tr("Open Keys")),
    (r"`warden restore`", Place.BACKUPS, tr("Open Backups")),
    (r"models\.(?:context|seat|server)|larger model", Place.CHAT_MODEL, tr("Choose a model")),
    (r"models\.vision", Place.OTHER_MODELS, tr("Choose a model")),
    (r"in Settings", Place.SETTINGS, tr("Open Settings")),
)


def plainly(text: str) -> str:
    """Messages are worded for a terminal too, where a command stands in backticks."""
    text = re.sub(rf"([Rr])un {_SET_UP}", lambda found: f"{'O' if found[1] == 'R' else 'o'}pen Set-up", text)
    text = re.sub(_SET_UP, "Set-up", re.sub(rf"with {_SET_UP}", "in Set-up", text))
    return re.sub("`([^`]+)`", "“\\1”", text.replace("run `warden restore`", "restore a backup")).replace("`", "")


def remedy(text: str) -> tuple[Place, str] | None:
    """The place where a failure is mended, and the words for the button that leads there."""
    return next(((place, words) for cause, place, words in _REMEDIES if re.search(cause, text)), None)


def command_in(text: str) -> str:
    """A command that the message asks the user to run, where the windows can't do it."""
    found = re.search(r"[Rr]un `([^`]+)`", text)
    return found[1] if found and not remedy(text) else ""
