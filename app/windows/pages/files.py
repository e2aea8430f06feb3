"""The Files page: what is in the workspace."""

import asyncio
import contextlib
import os
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.files.feature import FilesFeature
from agents.language.translation import tr
from agents.language.wording import time_text
from app.paths import Home
from app.windows.lines import action, card, field, line, nothing
from app.windows.link import Link
from app.windows.moments import written
from app.windows.page import Page
from app.windows.parts import breakable, button, column, label, led_by, picture
from app.windows.theme import Theme

_MOST_SHOWN = 60


@dataclass(frozen=True)
class _Entry:
    path: Path
    is_folder: bool
    size: int
    changed: float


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
        self._search = field(tr("Search this folder"))
        outside = button(tr("Open in the file manager"), lambda: self._open(self._folder), "quiet")
        about = label(tr("The workspace, where Warden may write without asking."), "dim")
        super().__init__(feature, tr("Files"), about, self._search, tools=[outside])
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
        self.order(tr("Open {name}", name=path.name), "app", action="open", name=str(path))

    def _drawn(self, shown: tuple[Path, list[_Entry], int]) -> QVBoxLayout:
        folder, entries, total = shown
        body = column()
        lines = []
        if folder != self._root:
            place = label(breakable(str(folder.relative_to(self._root))), "heading")
            body.addLayout(led_by(button(tr("Back"), partial(self._enter, folder.parent)), place))
        if total > len(entries):
            lines.append(line(None, "", tr("And {count} more. Search to find them.", count=total - len(entries))))
        if entries:
            body.addWidget(card(chain(map(self._line, entries), lines)))
        elif self._search.text():
            body.addWidget(nothing(tr("Nothing has that name.")))
        else:
            outside = button(tr("Open in the file manager"), partial(self._open, folder))
            body.addWidget(nothing(tr("Nothing here yet. Ask Warden to write a file, or put one here."), outside))
        return body

    def _line(self, entry: _Entry) -> QWidget:
        name = entry.path.name
        changed = datetime.fromtimestamp(entry.changed).astimezone()
        when = f"{written(changed, 'yMMMd')}, {time_text(changed)}"
        delete = partial(
            self.order, tr("Delete {name}", name=name), "file", self.load, action="delete", path=str(entry.path)
        )
        return line(
            picture(self._theme, "files" if entry.is_folder else "file", "dim"),
            name,
            when
            if entry.is_folder
            else f"{QLocale().formattedDataSize(entry.size, 0, QLocale.DataSizeFormat.DataSizeSIFormat)} · {when}",
            action(tr("Open"), name, partial(self._enter if entry.is_folder else self._open, entry.path)),
            action(tr("Delete"), name, delete),
        )
