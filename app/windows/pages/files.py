"""The Files page: what is in the workspace."""

import asyncio
import contextlib
import os
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.files.feature import FilesFeature
from agents.language.wording import time_text
from app.install.download import size_text
from app.paths import Home
from app.windows.link import Link
from app.windows.page import Page, action, card, field, line, nothing
from app.windows.parts import button, column, label, led_by, picture
from app.windows.receipt import breakable
from app.windows.theme import Theme

_MOST_SHOWN = 60


@dataclass(frozen=True)
class _Entry:
    path: Path
    is_folder: bool
    size: int
    changed: float


def _size(size: int) -> str:
    return size_text(size) if size >= 1e6 else f"{-(-size // 1000)} kB"


def _listing(folder: Path, words: str) -> tuple[Path, list[_Entry], int]:
    """The folder, its first entries that match `words`, and how many match. Folders come first, then the newest."""
    found = []
    with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.startswith(".") and words.casefold() in entry.name.casefold():
                with contextlib.suppress(OSError):
                    facts = entry.stat(follow_symlinks=False)
                    is_folder = entry.is_dir(follow_symlinks=False)
                    found.append(_Entry(Path(entry.path), is_folder, facts.st_size, facts.st_mtime))
    found.sort(key=lambda each: (not each.is_folder, -each.changed))
    return folder, found[:_MOST_SHOWN], len(found)


class FilesPage(Page[FilesFeature]):
    """Browses the workspace a folder at a time, with buttons to open and delete."""

    def __init__(self, theme: Theme, feature: Link[FilesFeature], home: Home) -> None:
        self._search = field("Search this folder")
        outside = button("Open in the file manager", lambda: self._open(self._folder), "quiet")
        about = label("The workspace, where Warden may write without asking.", "dim")
        super().__init__(feature, "Files", about, self._search, tools=[outside])
        self._theme = theme
        self._root = self._folder = home.workspace
        self.follow(self._search)

    def load(self) -> None:
        look = partial(_listing, self._folder, self._search.text())
        self.fetch(lambda _: asyncio.to_thread(look), self._drawn)

    def _enter(self, folder: Path) -> None:
        self._folder = folder
        self._search.clear()
        self.load()

    def _open(self, path: Path) -> None:
        self.order(f"Open {path.name}", "app", action="open", name=str(path))

    def _drawn(self, shown: tuple[Path, list[_Entry], int]) -> QVBoxLayout:
        folder, entries, total = shown
        body = column()
        lines = [*map(self._line, entries)]
        if folder != self._root:
            place = label(breakable(str(folder.relative_to(self._root))), "heading")
            body.addLayout(led_by(button("Back", partial(self._enter, folder.parent)), place))
        if total > len(entries):
            lines.append(line(None, "", f"And {total - len(entries):,} more. Search to find them."))
        empty = "Nothing has that name." if self._search.text() else "Nothing here yet. Ask Warden to write a file."
        body.addWidget(card(lines) if lines else nothing(empty))
        return body

    def _line(self, entry: _Entry) -> QWidget:
        name = entry.path.name
        changed = datetime.fromtimestamp(entry.changed).astimezone()
        when = f"{changed.day} {changed:%b %Y}, {time_text(changed)}"
        delete = partial(self.order, f"Delete {name}", "file", self.load, action="delete", path=str(entry.path))
        return line(
            picture(self._theme, "files" if entry.is_folder else "file", "dim"),
            name,
            when if entry.is_folder else f"{_size(entry.size)} · {when}",
            action("Open", name, partial(self._enter if entry.is_folder else self._open, entry.path)),
            action("Delete", name, delete),
        )
