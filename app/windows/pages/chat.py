"""The chat page: the conversation, and the means to add to it."""

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QPushButton, QWidget

from agents.contracts.events import (
    CallEnded,
    CallOutput,
    CallStarted,
    HistoryChanged,
    ReplyText,
    TurnEnded,
    TurnQueued,
    TurnStarted,
)
from agents.contracts.match import Match
from agents.features.personas.events import PersonasChanged
from agents.language.translation import tr
from agents.seat.seat import MAX_REQUEST
from app.assistant.events import ActivityChanged, Announced, Event, Resumed
from app.assistant.status import Status
from app.windows.attachments import Attachments
from app.windows.kit import Kit
from app.windows.parts import Centred, button, column, row
from app.windows.saved_prompts import SavedPrompts
from app.windows.transcript import Transcript

_HEIGHT = 38
_MOST_LINES = 6


def _files_in(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


class _Input(QPlainTextEdit):
    """The field for typing a request. Enter sends it, and Shift+Enter starts a new line."""

    entered = Signal()
    given_files = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Message"))
        self.setPlaceholderText(tr("Type a request, or drop a file here"))
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not shifted:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := _files_in(source):
            self.given_files.emit(files)
        else:
            super().insertFromMimeData(source)

    def _fit(self) -> None:
        lines = min(max(round(self.document().size().height()), 1), _MOST_LINES)
        self.setFixedHeight(max(_HEIGHT, lines * self.fontMetrics().lineSpacing() + 21))


class ChatPage(QWidget):
    """Shows the transcript above the field for typing, with the buttons to talk, stop and send."""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self._theme = theme = kit.theme
        self._seat = seat = kit.seat
        self._ask = kit.ask
        self.transcript = Transcript(kit)
        self._complain = self.transcript.complain
        self._input = _Input()
        self.setFocusProxy(self._input)
        self._talk = self._round(button("", seat.talk), tr("Talk"), "Ctrl+T", "microphone", "text")
        self._stop = self._round(button("", seat.stop), tr("Stop"), "Esc", "stop", "danger")
        self._send = self._round(button("", self._submit, "primary"), tr("Send"), "Enter", "send", "on_accent")
        composer = row(self._input, self._stop, self._talk, self._send)
        self._attached = Attachments(theme)
        fresh = button(tr("New thought"), self.new_thought, "quiet")
        fresh.setToolTip(tr("Start afresh. What was said can still be recalled (Ctrl+N)"))
        clear = button(
            tr("Clear conversation"),
            lambda: self._order(tr("Clear the conversation"), "clear_conversation"),
            "quiet",
        )
        clear.setToolTip(tr("Delete every conversation for good"))
        saved = SavedPrompts(kit.home.config / "prompts.txt", self._ask, self._input.toPlainText, self._complain)
        self._persona = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._persona.setAccessibleName(tr("Persona"))
        self._persona.setProperty("role", "quiet")
        self._persona.setToolTip(tr("Switching starts a new thought"))
        self._persona.activated.connect(self._switch_persona)
        self._personas: tuple[object, ...] = ()
        below = column(
            saved,
            self._attached,
            composer,
            row(fresh, clear, None, saved.opener, self._persona, spacing=2),
            spacing=6,
        )
        below.setContentsMargins(18, 4, 18, 8)
        for each in (self._stop, self._talk, self._send):
            composer.setAlignment(each, Qt.AlignmentFlag.AlignBottom)
        page = column(self.transcript, Centred(below), spacing=0)
        page.setStretch(0, 1)
        self.setLayout(page)
        self._input.entered.connect(self._submit)
        self._input.given_files.connect(self._attached.add)
        for changed in (self._input.textChanged, self._attached.changed):
            changed.connect(lambda: self._send.setEnabled(bool(self._request())))
        self.setAcceptDrops(True)
        self._send.setEnabled(False)
        self._stop.hide()

    def new_thought(self) -> None:
        self._order(tr("New thought"), "new_thought")

    def draft(self, request: str) -> None:
        """What the user has typed already is kept, before it."""
        self._input.appendPlainText(request)
        self._input.moveCursor(QTextCursor.MoveOperation.End)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_in(event.mimeData()):
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._attached.add(_files_in(event.mimeData()))
        self._input.setFocus()

    def on_event(self, event: Event) -> None:
        self.transcript.suggestions.on_event(event)
        match event:
            case Resumed(messages):
                self.transcript.restore(messages)
            case HistoryChanged(messages, note):
                if messages is not None:
                    self.transcript.restore(messages)
                if note:
                    self.transcript.note(note, "ok", "dim", aloud=False)
            case TurnQueued(turn, text, origin):
                self.transcript.queued(turn, text, origin)
            case TurnStarted():
                self.transcript.started(event)
            case ReplyText(turn, text):
                self.transcript.reply(turn, text)
            case CallStarted(turn, summary):
                self.transcript.call_started(turn, summary)
            case CallOutput(text):
                self.transcript.call_output(text)
            case CallEnded(_, receipt, announced):
                self.transcript.call_ended(receipt, announced=announced)
            case ActivityChanged():
                self.transcript.set_undoable(event.undoable)
            case TurnEnded(turn, answer):
                self.transcript.ended(turn, answer)
            case Announced(text, private):
                self.transcript.note(text, "bell", "accent", aloud=not private)
            case PersonasChanged() if self._personas != (event.names, event.current):
                self._personas = (event.names, event.current)
                self._persona.clear()
                for name in ("", *event.names):
                    self._persona.addItem(name[:30] or tr("No persona"), name)
                self._persona.setCurrentIndex(self._persona.findData(event.current))
            case Status():
                self._stop.setVisible(event.is_busy)
                self._talk.setEnabled(event.can_listen)

    def _switch_persona(self) -> None:
        name = self._persona.currentData()
        request = tr("Switch to: {persona}", persona=self._persona.currentText())
        meaning = Match("persona", {"action": "switch", "name": name})
        self._personas = ()  # So the next event redraws the list, with the persona that is really in use.
        self._seat.do(lambda assistant: assistant.ask(request, meaning))

    def _order(self, request: str, action: str) -> None:
        self._input.setFocus()
        self._seat.do(lambda assistant: assistant.ask(request, Match("memory", {"action": action})))

    def _round(self, made: QPushButton, name: str, keys: str, icon: str, colour: str) -> QPushButton:
        made.setAccessibleName(name)
        made.setToolTip(f"{name} ({keys})")
        made.setProperty("round", True)
        made.setFixedSize(_HEIGHT, _HEIGHT)
        made.setIconSize(QSize(20, 20))
        self._theme.paint(made, lambda: made.setIcon(self._theme.icon(icon, colour)))
        return made

    def _request(self) -> str:
        text = self._input.toPlainText().strip()
        files = self._attached.paths
        return (
            "\n".join([text or tr("What is in this?"), *(f"Attached file: {path}" for path in files)])
            if files
            else text
        )

    def _submit(self) -> None:
        text = self._request()
        if len(text) > MAX_REQUEST:
            self._complain(tr("That is over {count} characters. Shorten it.", count=MAX_REQUEST))
        elif text:
            self._input.clear()
            self._attached.clear()
            self._ask(text)
