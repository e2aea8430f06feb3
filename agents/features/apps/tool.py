"""The `app` tool and its arguments."""

import asyncio
import mimetypes
import os
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Tool
from agents.features.apps.applications import Applications
from agents.gate.places import Places
from agents.language.wording import listed
from agents.platform import flatpak
from agents.platform.programs import start_program
from agents.platform.user_folders import user_folder

# File types that a viewer only shows. A page, a drawing, a playlist or an office file can fetch or run things.
_INERT = {
    "text/plain", "text/markdown", "application/pdf", "image/png", "image/jpeg", "image/gif", "image/webp",
    "audio/mpeg", "audio/flac", "audio/ogg", "audio/x-wav", "video/mp4", "video/webm", "video/x-matroska",
}  # fmt: skip


class AppArguments(Arguments):
    """The arguments of a call to the `app` tool."""

    action: Literal["open"] = "open"
    name: str = Field(min_length=1, max_length=4096, description="an application's name, or a file or folder")


class AppTool(Tool[AppArguments]):
    """Starts an application, or opens a file or folder with `xdg-open`."""

    name = "app"
    description = "Open an application, a file or a folder on the desktop."
    cues = r"open|launch|start|show me"
    arguments = AppArguments
    overtakes = True

    def __init__(self, applications: Applications, places: Places) -> None:
        self._applications = applications
        self._places = places

    async def plan(self, args: AppArguments, caller: Caller) -> Action:
        return await asyncio.to_thread(self._plan, args.name.strip())

    def _plan(self, name: str) -> Action:
        folder = (
            self._places.workspace if name.casefold().removesuffix(" folder") == "workspace" else user_folder(name)
        )
        found = [] if "/" in name or (folder and folder.is_dir()) else self._applications.called(name)
        if len(found) > 1:
            raise ToolError(f"Which one: {listed([each.name for each in found[:6]], 'or')}?")
        if not found:
            return self._plan_path(self._places.resolve(str(folder or name)), name)
        (application,) = found
        command = application.command
        if application.in_terminal:
            terminals = self._applications.called("terminal")
            if not terminals:
                raise ToolError(f"{application.name} needs a terminal, and none is installed.")
            command = (*terminals[0].command, "-e", *command)
        run = partial(start_program, flatpak.on_host(command), application.name, application.folder)
        return Action(Tier.REVERSIBLE, f"Open {application.name}", run)

    def _plan_path(self, path: Path, name: str) -> Action:
        if not os.path.exists(path):  # noqa: PTH110
            if not re.search(r"[/.]", name):
                flatpak.require_host("Opening an application")
            raise ToolError(f"I can't find an application, file or folder called {name[:200]}.")
        if not shutil.which("xdg-open"):
            raise ToolError("Opening files needs xdg-open. Install xdg-utils.")
        run = partial(start_program, ("xdg-open", str(path)), path.name or str(path))
        if path.is_dir() or (_is_inert(path) and not self._places.is_secret(path)):
            return Action(Tier.REVERSIBLE, f"Open {path}", run, target=str(path))
        reason = "Opening this kind of file may run a program, reach the network or show a secret."
        return Action(
            Tier.SENSITIVE, f"Open {path.name}", run, reason=reason, detail=f"xdg-open {path}", target=str(path)
        )


def _is_inert(path: Path) -> bool:
    """Whether opening the file only shows it.

    Desktops judge a file by its content too, so one that begins as a script, a page or a launcher doesn't count.
    """
    if not path.is_file() or os.access(path, os.X_OK) or mimetypes.guess_type(path)[0] not in _INERT:
        return False
    try:
        with path.open("rb") as file:
            start = file.read(4096).lower()
    except OSError as error:
        raise ToolError(f"{path} can't be read: {error.strerror}.") from error
    return not any(
        mark in start
        for mark in (b"#!/", b"[desktop entry]", b"<html", b"<!doctype", b"<script", b"<svg", b"#extm3u")
    )
