"""The top of the window: what Warden is doing, the live level, mute, and whatever doesn't work."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from agents.language.wording import listed
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.install.wake import phrase_of
from app.seat_thread import SeatThread
from app.settings import VoiceSettings
from app.windows.parts import announce, boxed, button, column, label, led_by, meter, picture
from app.windows.theme import Theme, state_icon
from voice.events import Level

_MENDED_IN_SETUP = ("hearing", "voice", "classifier", "model")


def how_to_ask(voice: VoiceSettings) -> str:
    return "Press Talk to speak" if voice.push_to_talk_only else f"Say “{phrase_of(voice.wake_word).title()}”"


class Header(QWidget):
    """The bar above every page, with a banner below it for each problem."""

    def __init__(self, theme: Theme, seat: SeatThread, open_setup: Callable[[], None]) -> None:
        super().__init__()
        self._theme = theme
        self._open_setup = open_setup
        self._status = Status()
        self._how = ""
        self._in_setup = False
        self._shown: dict[str, str] = {}
        self._icon = QLabel()
        self._state = label("", "heading")
        self._hint = label("", "dim")
        self._level = meter("Microphone level")
        self._level.setFixedWidth(90)
        self.mute = button("", lambda: seat.set_muted(not self._status.muted))
        self.mute.setToolTip("Close or open the microphone (Ctrl+M)")
        top = led_by(self._icon, column(self._state, self._hint, spacing=0), self._level, self.mute, spacing=12)
        top.setContentsMargins(18, 10, 18, 10)
        rule = QFrame()
        rule.setProperty("role", "rule")
        rule.setFixedHeight(1)
        self._banners = column(spacing=6)
        self.setLayout(column(top, rule, self._banners, spacing=0))
        theme.paint(self, self._draw)

    def set_in_setup(self, in_setup: bool) -> None:
        """While the set-up page is open, the header leaves out the problems that the page itself shows."""
        self._in_setup = in_setup
        self._draw()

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
        hints = {
            State.STARTING: "Loading the speech models",
            State.IDLE: self._how,
            State.LISTENING: "Go ahead",
            State.MUTED: "The microphone is closed. You can still type" if status.muted else "You can still type",
        }
        if status.remote:
            remote = " · Requests go to another computer"
        elif status.remote_roles:
            roles = listed([each.title() for each in status.remote_roles])
            remote = f" · Text for {roles} goes to another computer"
        else:
            remote = ""
        self._icon.setPixmap(state_icon(status.state).pixmap(QSize(32, 32)))
        self._state.setText(status.text)
        hint = hints.get(status.state, "Say “stop” or press Esc")
        if status.model_reading is not None and status.state in (State.IDLE, State.THINKING, State.MUTED):
            hint = f"The chat model is getting ready: {status.model_reading:.0%}. Everyday requests work already"
        self._hint.setText(hint + remote)
        self.mute.setText(" Unmute" if status.muted else " Mute")
        self.mute.setIcon(self._theme.icon("microphone" if status.muted else "muted"))
        if status.muted or status.state is State.MUTED:
            self._level.setValue(0)
        problems = {
            part: text for part, text in status.problems if not (self._in_setup and part in _MENDED_IN_SETUP)
        }
        if problems != self._shown:
            self._draw_banners(problems)

    def _draw_banners(self, problems: dict[str, str]) -> None:
        while (item := self._banners.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        self._banners.setContentsMargins(18, 10 if problems else 0, 18, 0)
        for part, text in problems.items():
            mend = [button("Set up", self._open_setup)] if part in _MENDED_IN_SETUP else []
            words = label(text.replace("`", ""), selectable=True)
            banner = led_by(picture(self._theme, "warning", "warn"), words, *mend, margin=10)
            self._banners.addWidget(boxed(banner, "banner"))
            if self._shown.get(part) != text:
                announce(self, text)
        self._shown = problems
