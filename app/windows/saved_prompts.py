"""One-touch prompts beside the chat, kept one a line in a file that the user may edit."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from agents.contracts.errors import ToolError
from agents.language.translation import tr
from agents.platform.shared_file import SharedFile
from app.windows.parts import button, row

_IN_VIEW = 3
_MOST = 50


def _short(text: str, most: int) -> str:
    return (text if len(text) <= most else f"{text[: most - 1]}…").replace("&", "&&")


class SavedPrompts(QWidget):
    """A button for each of the first few prompts, and a menu that sends, saves and removes prompts."""

    def __init__(
        self, path: Path, send: Callable[[str], None], typed: Callable[[], str], complain: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._file = SharedFile(path)
        self._send = send
        self._typed = typed
        self._complain = complain
        self._chips: list[QPushButton] = []
        self._menu = QMenu(self)
        self.opener = button(tr("Saved prompts"), self._offer, "quiet")
        self._row = row(None, spacing=6)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _prompts(self) -> list[str]:
        with contextlib.suppress(ToolError):  # The error is shown when the user saves a prompt.
            return list(dict.fromkeys(filter(None, map(str.strip, self._file.lines() or ()))))[:_MOST]
        return []

    def _draw(self) -> None:
        for chip in self._chips:
            chip.hide()
            chip.deleteLater()
        self._chips = []
        for at, text in enumerate(self._prompts()[:_IN_VIEW]):
            chip = button(_short(text, 24), partial(self._send, text), "chip")
            self._chips.append(chip)
            chip.setAccessibleName(text)
            chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._row.insertWidget(at, chip)

    def _offer(self) -> None:
        prompts = self._prompts()
        typed = " ".join(self._typed().split())
        menu = self._menu
        menu.clear()
        for text in prompts:
            menu.addAction(_short(text, 70), partial(self._send, text))
        menu.addSeparator()
        save = menu.addAction(
            tr("Save what is typed") if typed else tr("Type a request to save it"),
            partial(self._edit, lambda lines: [typed, *lines]),
        )
        save.setEnabled(bool(typed) and typed not in prompts and len(prompts) < _MOST)
        if prompts:
            removing = menu.addMenu(tr("Remove"))
            for text in prompts:
                removing.addAction(_short(text, 70), partial(self._edit, partial(_without, text)))
        menu.popup(self.opener.mapToGlobal(self.opener.rect().topLeft()))

    def _edit(self, change: Callable[[list[str]], list[str]]) -> None:
        try:
            self._file.edit(change)
        except ToolError as error:
            self._complain(str(error))
        self._draw()


def _without(text: str, lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip() != text]
