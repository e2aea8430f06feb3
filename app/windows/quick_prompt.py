"""A single line over any window, for typing a request. The answer appears below it."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel

from agents.contracts.events import CallStarted, Origin, ReplyText, TurnEnded, TurnQueued, TurnStarted
from agents.language.translation import tr
from agents.seat.seat import MAX_REQUEST
from app.assistant.events import Event
from app.assistant.status import Status
from app.windows.cards.answers import cards_for
from app.windows.failures import plainly
from app.windows.floating import Floating
from app.windows.kit import Kit
from app.windows.lines import field, rule
from app.windows.markdown import Markdown
from app.windows.parts import Elided, announce, boxed, breakable, button, column, empty_out, label, led_by, row
from app.windows.places import Place
from app.windows.theme import app_icon

_WIDTH = 600
_BELOW_THE_TOP = 0.14
_MOST_ANSWER = 900


class QuickPrompt(Floating):
    """Enter sends the request. Escape stops it, or closes the prompt, as a click in another window does."""

    def __init__(self, kit: Kit) -> None:
        kind = Qt.WindowType  # As a dialog, it would bring the main window up with it.
        super().__init__(kit.theme, kind.Window | kind.FramelessWindowHint | kind.WindowStaysOnTopHint, _WIDTH)
        self.setWindowTitle(tr("Ask Warden"))
        self._kit = kit
        self._turn: int | None = None
        """The turn that is being answered here."""
        self._request = ""
        self._length = 0
        self._reply: Markdown | None = None
        icon = QLabel()
        icon.setPixmap(app_icon().pixmap(QSize(28, 28)))
        self._line = field(tr("Ask Warden"))
        self._line.setProperty("role", "prompt")
        self._line.setMaxLength(MAX_REQUEST)
        self._line.returnPressed.connect(self._send)
        self._doing = label("", "dim")
        self._answer = column(spacing=6)
        footer = row(self._doing, button(tr("Open the chat"), self._open_chat, "quiet"))
        footer.setStretch(0, 1)
        self._below = boxed(column(rule(), self._answer, footer))
        self.setLayout(column(led_by(icon, self._line, spacing=4), self._below, margin=12))
        self._below.hide()
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._escape)
        kit.seat.happened.connect(self._on_event)

    def present(self) -> None:
        self.place(_BELOW_THE_TOP)
        self.show()
        self.raise_()
        self.activateWindow()
        self._line.setFocus()
        self._line.selectAll()

    def changeEvent(self, event: QEvent) -> None:
        """While a request is under way, the prompt stays. The focus may have gone to its approval dialog."""
        if event.type() is QEvent.Type.ActivationChange and not self.isActiveWindow() and self._turn is None:
            self.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        self._turn = None
        self._below.hide()
        empty_out(self._answer)

    def _send(self) -> None:
        if text := self._line.text().strip():
            self._line.clear()
            self._kit.ask(text)

    def _escape(self) -> None:
        if self._turn is None:
            self.hide()
        else:
            self._kit.seat.stop()

    def _open_chat(self) -> None:
        self.hide()
        self._kit.go(Place.CHAT)

    def _on_event(self, event: Event) -> None:
        if not self.isVisible():
            return
        match event:
            case Status(locked=True):
                self.hide()
            case TurnQueued(turn, text, Origin.CHAT):
                self._begin(turn, text, tr("Waiting for the request before it"))
            case TurnStarted(turn, text, Origin.CHAT, by_button=False):
                self._begin(turn, text, tr("Thinking…"))
            case CallStarted(turn, summary) if turn == self._turn:
                self._doing.setText(breakable(summary[:200]))
            case ReplyText(turn, text) if turn == self._turn and self._reply:
                room = _MOST_ANSWER - self._length
                self._length += len(text)
                if room > 0:
                    self._reply.add(text if len(text) < room else f"{text[:room]}…")
                    self._reply.show()
            case TurnEnded(turn, answer) if turn == self._turn:
                self._turn = None
                self._doing.setText(tr("Stopped.") if answer.stopped else "")
                if answer.error:
                    self._answer.addWidget(label(breakable(plainly(answer.error)), "error"))
                for card in cards_for(self._kit, answer, self._request)[-2:]:
                    self._answer.addWidget(card)
                announce(self, answer.error or answer.reply)

    def _begin(self, turn: int, request: str, doing: str) -> None:
        self._turn = turn
        self._request = request
        self._length = 0
        self._reply = Markdown(self._kit.theme)
        self._line.setFocus()
        empty_out(self._answer)
        self._answer.addWidget(Elided(request, "dim"))
        self._answer.addWidget(self._reply)
        self._reply.hide()
        self._doing.setText(doing)
        self._below.show()
