"""The conversation as it is shown: requests, replies and the receipt of every tool call."""

import json
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from agents.contracts.calls import Outcome, Receipt
from agents.contracts.events import Answer, Origin, TurnStarted
from agents.contracts.messages import Message
from agents.language.translation import tr
from agents.seat.history import CUT
from app.windows.cards.answers import cards_for
from app.windows.cards.card import Card
from app.windows.cards.file import FileCard
from app.windows.failures import plainly
from app.windows.kit import Kit
from app.windows.markdown import Markdown
from app.windows.parts import (
    MOST_SHOWN,
    Scrolling,
    announce,
    boxed,
    breakable,
    column,
    discard,
    label,
    led_by,
    picture,
    row,
)
from app.windows.receipt import CallLine
from app.windows.suggestions import Suggestions
from app.windows.theme import Theme

MAX_ENTRIES = 200
_MOST_RESTORED = 80
_AT_ONCE = 5
_CARD_WIDTH = 480
_SENDERS: dict[str, tuple[str, str]] = {
    Origin.VOICE: (tr("Heard"), "microphone"),
    Origin.SCHEDULER: (tr("Scheduled"), "waiting"),
    Origin.CREW: (tr("Specialist"), "agents"),
}


class _Request(QWidget):
    def __init__(self, theme: Theme, text: str, origin: str) -> None:
        super().__init__()
        self._bubble = label(breakable(text), "bubble", selectable=True)
        who, icon = _SENDERS.get(origin, (tr("You"), ""))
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

    def __init__(self, kit: Kit) -> None:
        self._entries = column(None, spacing=4, margin=18)
        super().__init__(self._entries)
        self._queued: dict[int, QWidget] = {}
        """The requests that wait, by their turns. They stay below all else."""
        self._asked: dict[int, TurnStarted] = {}
        self._turn = 0
        self._kit = kit
        self.setAccessibleName(tr("Conversation"))
        self._theme = kit.theme
        self._reply: Markdown | None = None
        self._open: list[CallLine] = []
        self._unseen: list[QWidget] = []
        """The entries that came while the page was out of sight. They are shown a few at a time, newest first."""
        self.suggestions = Suggestions(kit)
        self._entries.insertWidget(0, self.suggestions, 1000)
        self._following = True
        bar = self.verticalScrollBar()
        bar.valueChanged.connect(lambda value: setattr(self, "_following", value >= bar.maximum() - 4))
        bar.rangeChanged.connect(lambda _, most: bar.setValue(most) if self._following else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._reveal_some()

    def restore(self, messages: tuple[Message, ...]) -> None:
        """Replaces the conversation that is shown with `messages`. Requests that wait stay."""
        while self._entries.count() > 2 + len(self._queued):
            self._drop_oldest()
        self._open.clear()
        self.suggestions.show()
        for message in messages[-_MOST_RESTORED:]:
            if message.role == "user" and message.text:
                sender = Origin.CREW if message.from_crew else Origin.SCHEDULER
                self._add(_Request(self._theme, message.text, sender if message.scheduled else Origin.CHAT))
            elif message.receipt:
                self.call_ended(message.receipt, announced=False)
                if message.receipt.file:
                    self._add(FileCard(self._kit, Path(message.receipt.file)))
            elif message.text:
                self._reply = None
                self._write(message.text.replace(CUT, "…"))
        self._reply = None
        self._following = True

    def queued(self, turn: int, text: str, origin: str) -> None:
        waits = label(tr("Waiting for the request before it"), "dim")
        waits.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._following = True
        self._queued[turn] = entry = boxed(column(_Request(self._theme, text, origin), waits, spacing=0))
        self._entries.insertWidget(self._entries.count() - 1, entry)
        announce(self, waits.text())

    def started(self, started: TurnStarted) -> None:
        """Of a button's turn only the receipt is shown, and the card that was pressed stays where it is."""
        self._dequeue(started.turn)
        self._asked[started.turn] = started
        self._following = not (started.by_button and self.isVisible())
        if not started.by_button:
            self._turn = started.turn
            self._add(_Request(self._theme, started.text, started.origin))

    def reply(self, turn: int, text: str) -> None:
        if not self._is_a_buttons(turn):
            self._follow(turn)
            self._write(text)

    def call_started(self, turn: int, summary: str) -> None:
        """Adds a call's line. A plan's steps begin and end while the plan's own line is open, and are indented."""
        if not self._is_a_buttons(turn):
            self._follow(turn)
        call = CallLine(self._theme, summary, self._kit.seat.undo)
        call.setContentsMargins(22 * len(self._open), 0, 0, 0)
        self._open.append(call)
        self._add(call)

    def call_output(self, text: str) -> None:
        if self._open:
            self._open[-1].show_output(text)

    def call_ended(self, receipt: Receipt, *, announced: bool) -> None:
        """A call that ended in a question has no line, since nothing has gone wrong."""
        if not announced:
            self.call_started(self._turn, receipt.summary)
        arguments = json.dumps(dict(receipt.call.args), ensure_ascii=False)[:1000]
        details = f"{receipt.call.tool} {arguments}\n\n{receipt.result}"
        line = self._open.pop()
        line.end(receipt.summary, receipt.outcome, details, receipt.undo)
        if receipt.outcome is Outcome.FAILED and not receipt.undo and receipt.result.endswith("?"):
            self._remove(line)

    def set_undoable(self, numbers: frozenset[int]) -> None:
        for call in self.findChildren(CallLine):
            call.set_undoable(numbers)

    def ended(self, turn: int, answer: Answer) -> None:
        self._dequeue(turn)
        asked = self._asked.pop(turn, None)
        if asked and asked.by_button:  # Its page or card tells how it went.
            return
        if answer.error:
            self.complain(answer.error)
        elif answer.stopped:
            self.note(tr("Stopped."), "stop", "dim")
        elif answer.reply:
            announce(self, answer.reply)
        request = asked.text if asked and asked.origin in (Origin.CHAT, Origin.VOICE) else ""
        for card in cards_for(self._kit, answer, request):
            for older in self.findChildren(Card):
                if older.subject == card.subject:
                    self._remove(older)
            card.setMaximumWidth(_CARD_WIDTH)
            self._add(card)

    def complain(self, problem: str) -> None:
        self.note(plainly(problem), "warning", "danger")

    def note(self, text: str, icon: str, colour: str, *, aloud: bool = True) -> None:
        words = label(breakable(text), {"danger": "error", "dim": "dim"}.get(colour, ""), selectable=True)
        self._add(boxed(led_by(picture(self._theme, icon, colour, 16), words, spacing=7, margin=5)))
        if aloud:
            announce(self, text)

    def _is_a_buttons(self, turn: int) -> bool:
        return turn in self._asked and self._asked[turn].by_button

    def _follow(self, turn: int) -> None:
        """What comes next belongs to `turn`. Where a reflex has come in between, its request is named again."""
        if turn != self._turn and turn in self._asked:
            request = " ".join(self._asked[turn].text.split())[:80]
            self.note(tr("About “{request}”", request=request), "waiting", "dim", aloud=False)
        self._turn = turn

    def _write(self, text: str) -> None:
        if self._reply is None:
            view = Markdown(self._theme)
            self._add(view)
            self._reply = view
        self._reply.add(text)

    def _add(self, entry: QWidget) -> None:
        self._reply = None
        self.suggestions.hide()
        self._entries.insertWidget(self._entries.count() - 1 - len(self._queued), entry)
        if not self.isVisible():
            entry.hide()
            self._unseen.append(entry)
        if self._entries.count() > MAX_ENTRIES + 1:
            self._drop_oldest()

    def _reveal_some(self) -> None:
        for entry in self._unseen[-_AT_ONCE:]:
            if not (isinstance(entry, Card) and entry.is_stale):
                entry.show()
        del self._unseen[-_AT_ONCE:]
        if self._unseen:
            QTimer.singleShot(1, self, self._reveal_some)

    def _dequeue(self, turn: int) -> None:
        if entry := self._queued.pop(turn, None):
            self._remove(entry)

    def _drop_oldest(self) -> None:
        """Removes the oldest entry after the suggestions, which come first and stay."""
        if (item := self._entries.itemAt(1)) and (widget := item.widget()):
            self._remove(widget)

    def _remove(self, entry: QWidget) -> None:
        self._unseen = [each for each in self._unseen if each is not entry]
        self._entries.removeWidget(entry)
        discard(entry)
