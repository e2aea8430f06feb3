"""Shows a spoken exchange while the chat is out of sight. It never takes the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from agents.contracts.events import Answer, CallStarted, Origin, ReplyText, TurnEnded, TurnStarted
from agents.features.dictation.events import DictationChanged
from agents.language.translation import tr
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.channels.chat import Asked, Settled
from app.windows.cards.answers import buttons_for, cards_for
from app.windows.cards.replies import Buttons
from app.windows.failures import plainly
from app.windows.floating import Floating
from app.windows.kit import Kit
from app.windows.parts import breakable, column, empty_out, label, led_by
from app.windows.theme import state_icon

_WIDTH = 440
_BELOW_THE_TOP = 0.05
_MOST_CARDS = 2
_MOST_HEARD = 140
_MOST_ANSWER = 280
_LINGERS = 4000
_CARD_LINGERS = 10_000
_WAITING_TEXT_LINGERS = 60_000
_REDRAWS_AFTER = 120


def _is_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


def _cut(text: str, most: int) -> str:
    words = " ".join(plainly(text.replace("**", "")).split())
    return words if len(words) <= most else f"{words[:most].rsplit(' ', 1)[0]}…"


def _words_for(dictation: DictationChanged) -> tuple[str, str]:
    """The title and the body. Of a long text the end is shown, since that is what was just said."""
    text = " ".join(f"{dictation.waiting} {dictation.live}".split())
    text = text if len(text) <= _MOST_ANSWER else f"…{text[-_MOST_ANSWER:].partition(' ')[2]}"
    if dictation.waiting and (dictation.note or not dictation.is_on):
        how = (
            tr("Say “type it here” or “copy it”.")
            if dictation.is_on
            else tr("Ask Warden to “type it here” or “copy it”.")
        )
        return tr("Not typed yet"), f"“{text}”\n\n{f'{dictation.note} {how}'.strip()}"
    return tr("Dictating…"), text or dictation.note or tr("Say “stop dictation” to finish.")


class Overlay(Floating):
    """A small window at the top of the screen, with what Warden heard, its answer and that answer's cards.

    Clicks pass through it unless it has a card.

    Wayland lets no window place itself or refuse the focus, so there a notification shows the same words, with
    the main buttons.
    """

    def __init__(self, kit: Kit, window_in_use: Callable[[], bool]) -> None:
        kind = Qt.WindowType
        super().__init__(
            kit.theme, kind.ToolTip | kind.WindowDoesNotAcceptFocus | kind.WindowTransparentForInput, _WIDTH
        )
        self.setWindowTitle("Warden overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._kit = kit
        self._window_in_use = window_in_use
        self._status = Status()
        self._wanted = True
        self._open = False
        self._turn: int | None = None
        self._under_way: dict[int, str] = {}
        """The spoken requests that haven't ended, by their turns."""
        self._heard = self._answer = self._doing = ""
        self._notified: object = "", "", []
        self._buttons: Buttons = {}
        self._cards = column()
        self._dictation: DictationChanged | None = None
        self._text_waits = QTimer(self, singleShot=True, interval=_WAITING_TEXT_LINGERS)
        self._text_waits.timeout.connect(lambda: self._on_dictation(DictationChanged()))
        self._icon = QLabel()
        self._title = label("", "heading")
        self._body = label()
        top = led_by(self._icon, column(self._title, self._body, spacing=3), spacing=12)
        top.setAlignment(self._icon, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(top, self._cards, spacing=10, margin=14))
        self._lingering = QTimer(self, singleShot=True, interval=_LINGERS)
        self._lingering.timeout.connect(self._close_unless_in_use)
        self._soon = QTimer(self, singleShot=True, interval=_REDRAWS_AFTER)
        self._soon.timeout.connect(self._draw)
        kit.seat.happened.connect(self._on_event)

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
                self._drop_cards()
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
                if event.is_busy:
                    self._lingering.stop()
                elif self._open:
                    self._linger()
            case TurnStarted(turn, text, Origin.VOICE):
                self._open = True
                self._turn = turn
                self._heard = text
                self._answer = ""
                self._drop_cards()
                self._under_way[turn] = text
            case TurnStarted(by_button=False):
                self._close()
            case CallStarted(turn, summary) if turn == self._turn:
                self._doing = summary
            case ReplyText(turn, text) if turn == self._turn:
                self._answer += text
            case TurnEnded(turn, answer) if turn == self._turn:
                self._answer = answer.error or answer.reply
                self._doing = ""
                self._add_cards(answer)
            case Asked() | Settled():
                pass  # The overlay makes way for a dialog, whose buttons it could cover.
            case _:
                return
        if self._status.locked:
            self._close()
        elif self._open and not self._soon.isActive():
            self._soon.start()

    def _add_cards(self, answer: Answer) -> None:
        if not self._wanted or self._window_in_use() or self._status.locked:
            return
        if _is_wayland():
            self._buttons = buttons_for(self._kit, answer)
        else:
            for card in cards_for(self._kit, answer, self._heard, can_type=False)[-_MOST_CARDS:]:
                self._cards.addWidget(card)
        if self._lingering.isActive():
            self._linger()

    def _drop_cards(self) -> None:
        self._buttons = {}
        empty_out(self._cards)

    def _linger(self) -> None:
        if self._cards.count() or self._buttons:
            self._lingering.start(_CARD_LINGERS)
        else:
            self._lingering.start(_LINGERS if self._heard else 0)

    def _close_unless_in_use(self) -> None:
        if self._cards.count() and self.underMouse():
            self._lingering.start(_LINGERS)
        else:
            self._close()

    def _close(self) -> None:
        self._drop_cards()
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
        if _is_wayland():
            self._notify(*((title, body) if shown else ("", "")))
            return
        self._title.setText(breakable(title))
        self._body.setText(breakable(body))
        self._body.setVisible(bool(body))
        if shown:
            self._icon.setPixmap(state_icon(self._status.state).pixmap(QSize(28, 28)))
            self.place(_BELOW_THE_TOP)
        self.setVisible(shown)
        if shown:
            self.windowHandle().setFlag(Qt.WindowType.WindowTransparentForInput, not self._cards.count())

    def _notify(self, title: str, body: str) -> None:
        buttons = self._buttons if title else {}
        if self._notified != (title, body, list(buttons)):
            self._notified = title, body, list(buttons)
            self._kit.seat.do(lambda assistant: assistant.notifications.caption(title, body, buttons))
