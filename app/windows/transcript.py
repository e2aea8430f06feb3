"""The conversation as it is shown: requests, replies and the receipt of every tool call."""

import json
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from agents.contracts.calls import Receipt
from agents.contracts.events import Answer, Origin
from agents.contracts.messages import Message
from agents.seat.history import CUT
from app.windows.markdown import Markdown
from app.windows.parts import Scrolling, announce, boxed, column, label, led_by, picture, row
from app.windows.receipt import MOST_SHOWN, CallLine, FileCard, breakable
from app.windows.theme import Theme

MAX_ENTRIES = 200
_SENDERS: dict[str, tuple[str, str]] = {
    Origin.VOICE: ("Heard", "microphone"),
    Origin.SCHEDULER: ("Scheduler", "waiting"),
    Origin.CREW: ("Crew", "agents"),
}


class _Request(QWidget):
    def __init__(self, theme: Theme, text: str, origin: str) -> None:
        super().__init__()
        self._bubble = label(breakable(text), "bubble", selectable=True)
        who, icon = _SENDERS.get(origin, ("You", ""))
        self._bubble.setAccessibleName(f"{who}: {text[:MOST_SHOWN]}")
        heard = [picture(theme, icon, "dim", 16)] if icon else []
        if origin in (Origin.SCHEDULER, Origin.CREW):
            name = label(who, "dim")
            heard.append(name)
            name.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(row(None, *heard, self._bubble))
        self.setContentsMargins(0, 10, 0, 2)

    def heightForWidth(self, width: int) -> int:
        return self.height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        natural = self._bubble.fontMetrics().size(0, self._bubble.text()).width() + 34
        width = min(natural, round(self.width() * 0.75))
        self._bubble.setFixedWidth(width)
        self.setFixedHeight(self._bubble.heightForWidth(width) + 12)


class Transcript(Scrolling):
    """The scrolling list of the conversation. It follows the newest entry unless the user has scrolled up."""

    def __init__(self, theme: Theme, undo: Callable[[int], None]) -> None:
        self._entries = column(None, spacing=4, margin=18)
        super().__init__(self._entries)
        self._queued: dict[int, QWidget] = {}
        """The requests that wait, by their turns. They stay below all else."""
        self._asked: dict[int, str] = {}
        self._turn = 0
        self._undo = undo
        self.setAccessibleName("Conversation")
        self._theme = theme
        self._reply: Markdown | None = None
        self._open: list[CallLine] = []
        self._hint = label("", "dim")
        title = label("What can I do for you?", "title")
        for each in (title, self._hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._welcome = boxed(column(None, title, self._hint, None))
        self._entries.insertWidget(0, self._welcome, 1000)
        self._following = True
        bar = self.verticalScrollBar()
        bar.valueChanged.connect(lambda value: setattr(self, "_following", value >= bar.maximum() - 4))
        bar.rangeChanged.connect(lambda _, most: bar.setValue(most) if self._following else None)

    def set_hint(self, how: str) -> None:
        self._hint.setText(f"{how}, or type below. Try “set a timer for five minutes”.")

    def restore(self, messages: tuple[Message, ...]) -> None:
        """Replaces the conversation that is shown with `messages`. Requests that wait stay."""
        while self._entries.count() > 2 + len(self._queued):
            self._drop_oldest()
        self._open.clear()
        self._welcome.show()
        for message in messages[-MAX_ENTRIES:]:
            if message.role == "user" and message.text:
                sender = Origin.CREW if message.from_crew else Origin.SCHEDULER
                self.request(message.text, sender if message.scheduled else Origin.CHAT)
            elif message.receipt:
                self.call_ended(message.receipt, announced=False)
            elif message.text:
                self._reply = None
                self.reply(message.text.replace(CUT, "…"))
        self._reply = None

    def request(self, text: str, origin: str) -> None:
        self._following = True
        self._add(_Request(self._theme, text, origin))

    def queued(self, turn: int, text: str, origin: str) -> None:
        waits = label("Waiting for the request before it", "dim")
        waits.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._following = True
        self._queued[turn] = entry = boxed(column(_Request(self._theme, text, origin), waits, spacing=0))
        self._entries.insertWidget(self._entries.count() - 1, entry)
        announce(self, waits.text())

    def started(self, turn: int, text: str, origin: str) -> None:
        self._dequeue(turn)
        self._turn = turn
        self._asked[turn] = text
        self.request(text, origin)

    def follow(self, turn: int) -> None:
        """What comes next belongs to `turn`. Where a reflex has come in between, its request is named again."""
        if turn != self._turn and turn in self._asked:
            self.note(f"About “{' '.join(self._asked[turn].split())[:80]}”", "waiting", "dim", aloud=False)
        self._turn = turn

    def reply(self, text: str) -> None:
        if self._reply is None:
            view = Markdown(self._theme)
            self._add(view)
            self._reply = view
        self._reply.add(text)

    def call_started(self, summary: str) -> None:
        """Adds a call's line. A plan's steps begin and end while the plan's own line is open, and are indented."""
        call = CallLine(self._theme, summary, self._undo)
        call.setContentsMargins(22 * len(self._open), 0, 0, 0)
        self._open.append(call)
        self._add(call)

    def call_output(self, text: str) -> None:
        if self._open:
            self._open[-1].show_output(text)

    def call_ended(self, receipt: Receipt, *, announced: bool) -> None:
        if not announced:
            self.call_started(receipt.summary)
        arguments = json.dumps(dict(receipt.call.args), ensure_ascii=False)[:1000]
        details = f"{receipt.call.tool} {arguments}\n\n{receipt.result}"
        self._open.pop().end(receipt.summary, receipt.outcome, details, receipt.undo)
        if receipt.file:
            self._add(FileCard(self._theme, Path(receipt.file)))

    def set_undoable(self, numbers: frozenset[int]) -> None:
        for call in self.findChildren(CallLine):
            call.set_undoable(numbers)

    def ended(self, turn: int, answer: Answer) -> None:
        self._dequeue(turn)
        self._asked.pop(turn, None)
        if answer.error:
            self.note(answer.error, "warning", "danger")
        elif answer.stopped:
            self.note("Stopped.", "stop", "dim")
        elif answer.reply:
            announce(self, answer.reply)

    def note(self, text: str, icon: str, colour: str, *, aloud: bool = True) -> None:
        words = label(breakable(text), {"danger": "error", "dim": "dim"}.get(colour, ""), selectable=True)
        self._add(boxed(led_by(picture(self._theme, icon, colour, 16), words, spacing=7, margin=5)))
        if aloud:
            announce(self, text)

    def _add(self, entry: QWidget) -> None:
        self._reply = None
        self._welcome.hide()
        self._entries.insertWidget(self._entries.count() - 1 - len(self._queued), entry)
        if self._entries.count() > MAX_ENTRIES + 1:
            self._drop_oldest()

    def _dequeue(self, turn: int) -> None:
        if entry := self._queued.pop(turn, None):
            self._entries.removeWidget(entry)
            entry.hide()
            entry.deleteLater()

    def _drop_oldest(self) -> None:
        """Removes the oldest entry after the welcome, which comes first and stays."""
        if (item := self._entries.takeAt(1)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
