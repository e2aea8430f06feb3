"""Tells what a page's button has done, with a button to undo it."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from agents.contracts.events import Answer, TurnEnded, TurnStarted
from agents.language.translation import other_language, tr
from app.assistant.events import Event
from app.windows.kit import Kit
from app.windows.lines import shortened
from app.windows.parts import announce, button, icon_button, label, led_by, picture

_LINGERS = 8000
_WIDEST = 520


class Toast(QFrame):
    """A small card that floats at the bottom of its parent for a few seconds."""

    def __init__(self, kit: Kit, is_wanted: Callable[[], bool]) -> None:
        super().__init__()
        self.setProperty("role", "toast")
        self._kit = kit
        self._is_wanted = is_wanted
        self._pressed: dict[int, str] = {}
        self._number = 0
        self._words = label()
        self._undo = button(tr("Undo"), self._take_back, "quiet")
        close = icon_button(kit.theme, "close", tr("Close"), self.hide)
        self._layout = led_by(picture(kit.theme, "ok", "good"), self._words, self._undo, close, spacing=8)
        self._layout.setContentsMargins(14, 6, 6, 6)
        self.setLayout(self._layout)
        self._lingering = QTimer(self, singleShot=True, interval=_LINGERS)
        self._lingering.timeout.connect(self.hide)

    def on_event(self, event: Event) -> None:
        if isinstance(event, TurnStarted) and event.by_button:
            self._pressed[event.turn] = event.text
        elif isinstance(event, TurnEnded) and (request := self._pressed.pop(event.turn, "")):
            done = event.answer.calls[-1] if event.answer.calls else None
            is_just_seen = done and done.call.args.get("action") == "mark_read"
            if done and done.acted and done.undo and not is_just_seen and self._is_wanted():
                self._number = done.undo
                # Not every reply is translated, but every button's own words are.
                self._say(request if other_language() else event.answer.reply, can_undo=True)

    def place(self) -> None:
        if parent := self.parentWidget():
            width = min(_WIDEST, parent.width() - 36)
            self.resize(width, self._layout.totalHeightForWidth(width))
            self.move((parent.width() - width) // 2, parent.height() - self.height() - 14)

    def _take_back(self) -> None:
        def undone(answer: Answer) -> None:
            has_worked = any(each.acted for each in answer.calls)
            self._say(tr("Undone.") if has_worked else answer.error or answer.reply, can_undo=False)

        number = self._number
        self.hide()
        self._kit.seat.do(self._kit.seat.returning(lambda assistant: assistant.undo(number), undone))

    def _say(self, text: str, *, can_undo: bool) -> None:
        self._words.setText(shortened(text))
        self._undo.setVisible(can_undo)
        self.show()
        self.place()
        self.raise_()
        self._lingering.start()
        announce(self, text)
