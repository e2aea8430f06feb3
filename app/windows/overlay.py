"""Shows a spoken exchange while the window is out of sight. It takes neither the keyboard nor a click."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QBitmap, QCursor, QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel

from agents.contracts.events import CallStarted, Origin, ReplyText, TurnEnded, TurnStarted
from agents.features.dictation.events import DictationChanged
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.channels.chat import Asked, Settled
from app.seat_thread import SeatThread
from app.windows.parts import column, label, led_by
from app.windows.receipt import breakable
from app.windows.theme import state_icon

_WIDTH = 440
_BELOW_THE_TOP = 48
_CORNER = 12
_MOST_HEARD = 140
_MOST_ANSWER = 280
_LINGERS = 4000
_WAITING_TEXT_LINGERS = 60_000
_REDRAWS_AFTER = 120
_BUSY = (State.LISTENING, State.THINKING, State.SPEAKING)


def _cut(text: str, most: int) -> str:
    words = " ".join(text.replace("**", "").replace("`", "").split())
    return words if len(words) <= most else f"{words[:most].rsplit(' ', 1)[0]}…"


def _words_for(dictation: DictationChanged) -> tuple[str, str]:
    """The title and the body. Of a long text the end is shown, since that is what was just said."""
    text = " ".join(f"{dictation.waiting} {dictation.live}".split())
    text = text if len(text) <= _MOST_ANSWER else f"…{text[-_MOST_ANSWER:].partition(' ')[2]}"
    if dictation.waiting and (dictation.note or not dictation.is_on):
        lead = "Say" if dictation.is_on else "Ask Warden to"
        return "Not typed yet", f"“{text}”\n\n{dictation.note} {lead} “type it here” or “copy it”.".replace(
            "\n ", "\n"
        )
    return "Dictating…", text or dictation.note or "Say “stop dictation” to finish."


class Overlay(QFrame):
    """A small window at the top of the screen, with what Warden heard and its answer.

    Wayland lets no window place itself or refuse the focus, so there a notification shows the same words.
    """

    def __init__(self, seat: SeatThread, window_in_use: Callable[[], bool]) -> None:
        kind = Qt.WindowType
        super().__init__(None, kind.ToolTip | kind.WindowDoesNotAcceptFocus | kind.WindowTransparentForInput)
        self.setWindowTitle("Warden overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setProperty("role", "overlay")
        self._seat = seat
        self._window_in_use = window_in_use
        self._status = Status()
        self._wanted = True
        self._open = False
        self._turn: int | None = None
        self._under_way: dict[int, str] = {}
        """The spoken requests that haven't ended, by their turns."""
        self._heard = self._answer = self._doing = ""
        self._notified = "", ""
        self._dictation: DictationChanged | None = None
        self._text_waits = QTimer(self, singleShot=True, interval=_WAITING_TEXT_LINGERS)
        self._text_waits.timeout.connect(lambda: self._on_dictation(DictationChanged()))
        self._icon = QLabel()
        self._title = label("", "heading")
        self._body = label()
        self._layout = led_by(self._icon, column(self._title, self._body, spacing=3), spacing=12, margin=14)
        self._layout.setAlignment(self._icon, Qt.AlignmentFlag.AlignTop)
        self.setLayout(self._layout)
        self._lingering = QTimer(self, singleShot=True, interval=_LINGERS)
        self._lingering.timeout.connect(self._close)
        self._soon = QTimer(self, singleShot=True, interval=_REDRAWS_AFTER)
        self._soon.timeout.connect(self._draw)
        seat.happened.connect(self._on_event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A mask rounds the corners even where no compositor gives transparency."""
        shape = QBitmap(self.size())
        shape.clear()
        with QPainter(shape) as painter:
            painter.setBrush(Qt.GlobalColor.color1)
            painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), _CORNER, _CORNER)
        self.setMask(shape)

    def _on_dictation(self, event: DictationChanged) -> None:
        self._dictation = event if event.is_on or event.waiting else None
        if event.is_on:
            self._text_waits.stop()
            self._close()
        else:
            self._text_waits.start()
            self._draw()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CallStarted | ReplyText | TurnEnded) and event.turn in self._under_way:
            if event.turn != self._turn:  # A later request was answered first.
                self._open = True
                self._turn = event.turn
                self._heard = self._under_way[event.turn]
                self._answer = ""
            if isinstance(event, TurnEnded):
                del self._under_way[event.turn]
        match event:
            case DictationChanged():
                self._on_dictation(event)
                return
            case SettingsApplied(settings):
                self._wanted = settings.app.overlay
            case Status(state):
                self._status = event
                self._open |= state is State.LISTENING and not (self._dictation and self._dictation.is_on)
                if state in _BUSY:
                    self._lingering.stop()
                elif self._open:
                    self._lingering.start(_LINGERS if self._heard else 0)
            case TurnStarted(turn, text, Origin.VOICE):
                self._open = True
                self._turn = turn
                self._heard = text
                self._answer = ""
                self._under_way[turn] = text
            case TurnStarted():
                self._close()
            case CallStarted(turn, summary) if turn == self._turn:
                self._doing = summary
            case ReplyText(turn, text) if turn == self._turn:
                self._answer += text
            case TurnEnded(turn, answer) if turn == self._turn:
                self._answer = answer.error or answer.reply
                self._doing = ""
            case Asked() | Settled():
                pass  # The overlay makes way for a dialog, whose buttons it could cover.
            case _:
                return
        if self._status.locked:
            self._close()
        elif self._open and not self._soon.isActive():
            self._soon.start()

    def _close(self) -> None:
        self._open = False
        self._turn = None
        self._heard = self._answer = self._doing = ""
        self._draw()

    def _draw(self) -> None:
        shown = self._open and self._wanted and not self._window_in_use()
        title = f"“{_cut(self._heard, _MOST_HEARD)}”" if self._heard else self._status.text
        body = _cut(self._answer or self._doing, _MOST_ANSWER)
        if not body and self._heard:
            body = self._status.text
        # Dictation is shown whatever the setting, since the user must know that their words are being typed.
        if self._dictation and not self._status.locked and (self._dictation.is_on or not shown or not self._heard):
            shown = True
            title, body = _words_for(self._dictation)
        if QGuiApplication.platformName().startswith("wayland"):
            words = (title, body) if shown else ("", "")
            if self._notified != words:
                self._notified = words
                self._seat.do(lambda assistant: assistant.notifications.caption(*words))
            return
        self._title.setText(breakable(title))
        self._body.setText(breakable(body))
        self._body.setVisible(bool(body))
        if shown:
            self._icon.setPixmap(state_icon(self._status.state).pixmap(QSize(28, 28)))
            screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
            area = screen.availableGeometry()
            self.setFixedSize(_WIDTH, self._layout.totalHeightForWidth(_WIDTH))
            self.move(area.center().x() - _WIDTH // 2, area.top() + _BELOW_THE_TOP)
        self.setVisible(shown)
