"""The conversation as it is shown: requests, replies and the receipt of every tool call."""

import json
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from agents.calls import Outcome, Receipt
from agents.events import Answer
from agents.gate.approval import visible
from agents.history import CUT
from agents.models.messages import Message
from app.windows.markdown import Markdown
from app.windows.parts import Scrolling, announce, boxed, column, label, led_by, monospaced, picture, row
from app.windows.theme import Theme

MAX_ENTRIES = 200
_MOST_SHOWN = 4000
_OUTCOMES = {
    None: ("waiting", "dim", ""),
    Outcome.OK: ("ok", "good", ""),
    Outcome.FAILED: ("warning", "danger", " (failed)"),
    Outcome.DENIED: ("no", "dim", " (not approved)"),
    Outcome.REFUSED: ("no", "danger", " (refused)"),
}


def _breakable(text: str) -> str:
    """A label wraps only at spaces, so one long word would widen the whole page."""
    text = text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…"
    return re.sub(r"\S{40}(?=\S)", "\\g<0>\u200b", text)


class _Request(QWidget):
    def __init__(self, theme: Theme, text: str, spoken: bool) -> None:
        super().__init__()
        self._bubble = label(_breakable(text), "bubble", selectable=True)
        self._bubble.setAccessibleName(f"{'Heard' if spoken else 'You'}: {text[:_MOST_SHOWN]}")
        heard = [picture(theme, "microphone", "dim", 16)] if spoken else []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(row(None, *heard, self._bubble))
        self.setContentsMargins(0, 10, 0, 2)

    def heightForWidth(self, width: int) -> int:
        return self.height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        natural = self._bubble.fontMetrics().size(0, self._bubble.text()).width() + 34
        width = min(natural, round(self.width() * 0.8))
        self._bubble.setFixedWidth(width)
        self.setFixedHeight(self._bubble.heightForWidth(width) + 12)


class _Call(QWidget):
    """One line, which opens to show the arguments and the result."""

    def __init__(self, theme: Theme, summary: str) -> None:
        super().__init__()
        self._theme = theme
        self._outcome: Outcome | None = None
        self._head = QPushButton()
        self._head.setProperty("role", "receipt")
        self._head.setIconSize(QSize(16, 16))
        self._head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._details = label("Waiting for it to finish.", "output", selectable=True)
        self._details.setFont(monospaced())
        self.setLayout(column(self._head, self._details, spacing=2))
        self._details.hide()
        self._head.clicked.connect(lambda: self._details.setVisible(self._details.isHidden()))
        self._summary = summary
        theme.paint(self, self._paint)

    def end(self, receipt: Receipt) -> None:
        self._outcome, self._summary = receipt.outcome, receipt.summary
        arguments = json.dumps(dict(receipt.call.args), ensure_ascii=False)[:1000]
        self._details.setText(_breakable(visible(f"{receipt.call.tool} {arguments}\n\n{receipt.result}")))
        self._paint()

    def _paint(self) -> None:
        icon, colour, note = _OUTCOMES[self._outcome]
        summary = self._summary if len(self._summary) <= 70 else f"{self._summary[:30]}…{self._summary[-38:]}"
        self._head.setIcon(self._theme.icon(icon, colour))
        self._head.setText(f" {summary}{note}".replace("&", "&&"))
        self._head.setAccessibleName(f"{self._summary}{note}. Show details")


class Transcript(Scrolling):
    def __init__(self, theme: Theme) -> None:
        self._entries = column(None, spacing=4, margin=18)
        super().__init__(self._entries)
        self.setAccessibleName("Conversation")
        self._theme = theme
        self._reply: Markdown | None = None
        self._call: _Call | None = None
        self._hint = label("", "dim")
        title = label("What can I do for you?", "title")
        for each in (title, self._hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._welcome: QFrame | None = boxed(column(None, title, self._hint, None))
        self._entries.insertWidget(0, self._welcome, 1000)
        self._following = True
        bar = self.verticalScrollBar()
        bar.valueChanged.connect(lambda value: setattr(self, "_following", value >= bar.maximum() - 4))
        bar.rangeChanged.connect(lambda _, most: bar.setValue(most) if self._following else None)

    def set_hint(self, how: str) -> None:
        if self._welcome:
            self._hint.setText(f"{how}, or type below. Try “set a timer for five minutes”.")

    def restore(self, messages: tuple[Message, ...]) -> None:
        for message in messages:
            if message.role == "user":
                self.request(message.text, spoken=False)
            elif message.receipt:
                self.call_ended(message.receipt)
            elif message.text:
                self._reply = None
                self.reply(message.text.replace(CUT, "…"))
        self._reply = None

    def request(self, text: str, *, spoken: bool) -> None:
        self._following = True
        self._add(_Request(self._theme, text, spoken))

    def reply(self, text: str) -> None:
        if self._reply is None:
            view = Markdown(self._theme)
            self._add(view)
            self._reply = view
        self._reply.add(text)

    def call_started(self, summary: str) -> _Call:
        call = self._call = _Call(self._theme, summary)
        self._add(call)
        return call

    def call_ended(self, receipt: Receipt) -> None:
        (self._call or self.call_started(receipt.summary)).end(receipt)
        self._call = None

    def ended(self, answer: Answer) -> None:
        if answer.error:
            self.note(answer.error, "warning", "danger")
        elif answer.stopped:
            self.note("Stopped.", "stop", "dim")
        elif answer.reply:
            announce(self, answer.reply)

    def note(self, text: str, icon: str, colour: str) -> None:
        words = label(_breakable(text), {"danger": "error", "dim": "dim"}.get(colour, ""), selectable=True)
        self._add(boxed(led_by(picture(self._theme, icon, colour, 16), words, spacing=7, margin=5)))
        announce(self, text)

    def _add(self, entry: QWidget) -> None:
        self._reply = None
        if self._welcome:
            self._drop(self._welcome)
            self._welcome = None
        self._entries.insertWidget(self._entries.count() - 1, entry)
        oldest = self._entries.itemAt(0)
        if self._entries.count() > MAX_ENTRIES and oldest and (widget := oldest.widget()):
            self._drop(widget)

    def _drop(self, widget: QWidget) -> None:
        self._entries.removeWidget(widget)
        widget.hide()
        widget.deleteLater()
