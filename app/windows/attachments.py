"""The files that were dropped on the chat, waiting to go with the next request."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from agents.contracts.approval import visible
from agents.language.translation import tr
from app.windows.parts import button, label, row
from app.windows.theme import Theme

_MOST_NAMED = 3


class Attachments(QWidget):
    """A row with a button for each of the first few files. A click takes the file off."""

    changed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.paths: list[str] = []
        self._chips = [button("", partial(self._remove, place)) for place in range(_MOST_NAMED)]
        for chip in self._chips:
            theme.paint(chip, partial(lambda each: each.setIcon(theme.icon("file", "accent")), chip))
        self._more = label("", "dim")
        self._more.setWordWrap(False)
        self.setLayout(row(*self._chips, self._more, None, spacing=6))
        self.hide()

    def add(self, paths: list[str]) -> None:
        self.paths = list(dict.fromkeys([*self.paths, *paths]))
        self._show()

    def clear(self) -> None:
        self.paths = []
        self._show()

    def _remove(self, place: int) -> None:
        del self.paths[place]
        self._show()

    def _show(self) -> None:
        for place, chip in enumerate(self._chips):
            chip.setVisible(place < len(self.paths))
            if place < len(self.paths):
                _name(chip, visible(Path(self.paths[place]).name, ""))
        self._more.setText(
            tr("and {count} more", count=len(self.paths) - _MOST_NAMED) if self.paths[_MOST_NAMED:] else ""
        )
        self.setVisible(bool(self.paths))
        self.changed.emit()


def _name(chip: QPushButton, name: str) -> None:
    short = chip.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 130)
    chip.setText(f" {short}  ×".replace("&", "&&"))
    chip.setAccessibleName(tr("Remove {name}", name=name))
