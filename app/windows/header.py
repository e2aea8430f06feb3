"""The top of the window: what Warden is doing, the live level, and the buttons to talk and to mute."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QWidget

from agents.language.translation import tr
from agents.language.wording import listed
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.install.wake import phrase_of
from app.settings import VoiceSettings
from app.windows.kit import Kit
from app.windows.lines import rule
from app.windows.parts import button, column, icon_button, label, led_by, meter
from app.windows.theme import state_icon
from voice.events import Level


def how_to_ask(voice: VoiceSettings) -> str:
    if voice.push_to_talk_only:
        return tr("Press Talk to speak")
    return tr("Say “{phrase}”", phrase=phrase_of(voice.wake_word).title())


class Header(QWidget):
    """The bar above every page."""

    def __init__(self, kit: Kit, show_problems: Callable[[], None]) -> None:
        super().__init__()
        self._theme = kit.theme
        self._status = Status()
        self._how = ""
        self._icon = QLabel()
        self._state = label("", "heading")
        self._hint = label("", "dim")
        self._level = meter(tr("Microphone level"))
        self._level.setFixedWidth(60)
        self.problems = icon_button(kit.theme, "warning", tr("Show what doesn’t work"), show_problems)
        self.talk = button(tr("Talk"), kit.seat.talk)
        self.talk.setToolTip(tr("Speak without the wake word (Ctrl+T)"))
        self.mute = button("", lambda: kit.seat.set_muted(not self._status.muted))
        self.mute.setToolTip(tr("Close or open the microphone (Ctrl+M)"))
        words = column(self._state, self._hint, spacing=0)
        top = led_by(self._icon, words, self.problems, self._level, self.talk, self.mute)
        top.setContentsMargins(18, 8, 18, 8)
        self.setLayout(column(top, rule(), spacing=0))
        self.problems.hide()
        kit.theme.paint(self, self._draw)

    def on_event(self, event: Event) -> None:
        match event:
            case Level(value):
                self._level.setValue(round(value * 100))
            case SettingsApplied(settings):
                self._how = how_to_ask(settings.voice)
                self._draw()
            case Status():
                self._status = event
                self._draw()

    def _draw(self) -> None:
        status = self._status
        self._icon.setPixmap(state_icon(status.state).pixmap(QSize(32, 32)))
        self._state.setText(status.text)
        self._hint.setText(" · ".join(filter(None, (self._advice(), _where_text_goes(status)))))
        self.talk.setEnabled(status.can_listen)
        self.mute.setText(f" {tr('Unmute') if status.muted else tr('Mute')}")
        self.mute.setIcon(self._theme.icon("microphone" if status.muted else "muted"))
        self.problems.setIcon(self._theme.icon("warning", "warn"))
        if not status.can_listen:
            self._level.setValue(0)

    def _advice(self) -> str:
        status = self._status
        if status.model_reading is not None and status.state in (State.IDLE, State.THINKING, State.MUTED):
            return tr(
                "The chat model is getting ready: {percent}%. Everyday requests work already",
                percent=round(100 * status.model_reading),
            )
        return {
            State.STARTING: tr("Loading the speech models"),
            State.IDLE: self._how,
            State.LISTENING: tr("Go ahead"),
            State.MUTED: tr("You can still type"),
        }.get(status.state, tr("Say “stop” or press Esc"))


def _where_text_goes(status: Status) -> str:
    if status.remote:
        return tr("Requests go to another computer")
    roles = listed([each.title() for each in status.remote_roles])
    return tr("Text for {roles} goes to another computer", roles=roles) if roles else ""
