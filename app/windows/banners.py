"""A banner for each part of Warden that doesn't work."""

import hashlib
from functools import partial

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QWidget

from agents.language.translation import tr
from app.windows.failures import plainly, remedy
from app.windows.kit import Kit
from app.windows.parts import (
    announce,
    boxed,
    breakable,
    button,
    column,
    empty_out,
    icon_button,
    label,
    led_by,
    picture,
)

_HEADLINES = {
    "model": tr("Only everyday requests work, as there is no chat model."),
    "microphone": tr("Warden can’t hear you."),
    "hearing": tr("Warden can’t hear you."),
    "speaker": tr("Warden can’t speak."),
    "voice": tr("Warden can’t speak."),
    "classifier": tr("Warden understands fewer phrasings than it could."),
}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Banners(QWidget):
    """Shows the problems that the user hasn't dismissed. A dismissal lasts until its cause goes or changes."""

    changed = Signal()

    def __init__(self, kit: Kit, remembered: QSettings) -> None:
        super().__init__()
        self._kit = kit
        self._remembered = remembered
        self._problems: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        self._layout = column(spacing=6)
        self.setLayout(self._layout)

    @property
    def is_out_of_sight(self) -> bool:
        """Whether there is a problem that can't be seen just now."""
        return bool(self._problems) and (self.isHidden() or self._shown != self._problems)

    def set_problems(self, problems: dict[str, str]) -> None:
        if problems != self._problems:
            for part in self._problems.keys() - problems.keys():
                self._remembered.remove(f"dismissed/{part}")
            self._problems = problems
            self._draw()

    def bring_back(self) -> None:
        self._remembered.remove("dismissed")
        self._draw()

    def _dismiss(self, part: str) -> None:
        self._remembered.setValue(f"dismissed/{part}", _digest(self._problems[part]))
        self._draw()

    def _draw(self) -> None:
        before = self._shown
        self._shown = {
            part: text
            for part, text in self._problems.items()
            if self._remembered.value(f"dismissed/{part}") != _digest(text)
        }
        empty_out(self._layout)
        self._layout.setContentsMargins(18, 10 if self._shown else 0, 18, 0)
        for part, text in self._shown.items():
            self._layout.addWidget(self._banner(part, text))
            if before.get(part) != text:
                announce(self, plainly(text))
        self.changed.emit()

    def _banner(self, part: str, text: str) -> QWidget:
        theme = self._kit.theme
        headline = [label(_HEADLINES[part], "heading")] if part in _HEADLINES else []
        words = column(*headline, label(breakable(plainly(text)), selectable=True), spacing=1)
        mend = [button(found[1], partial(self._kit.go, found[0]))] if (found := remedy(text)) else []
        dismiss = icon_button(theme, "close", tr("Dismiss"), partial(self._dismiss, part))
        return boxed(led_by(picture(theme, "warning", "warn"), words, *mend, dismiss, margin=10), "banner")
