"""The first start: a short path that ends with the user's first spoken answer. It needs no chat model."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

import resources
from agents.contracts.events import Origin, TurnEnded, TurnStarted
from agents.language.translation import speaking, tr, translated
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import Status
from app.install.wake import phrase_of
from app.languages import windows_translation, with_reflexes
from app.windows.failures import plainly
from app.windows.kit import Kit
from app.windows.lines import card
from app.windows.parts import (
    Centred,
    Scrolling,
    announce,
    boxed,
    breakable,
    button,
    column,
    label,
    led_by,
    picture,
    row,
)
from app.windows.places import Place
from app.windows.settings.row import SettingRow
from app.windows.settings.values import Values
from app.windows.sound_steps import SoundSteps
from app.windows.theme import app_icon, state_icon

_WIDTH = 620
_HELLO, _SOUND, _ASK, _DONE = range(4)
_ICONS = ("microphone", "lists", "shield", "galaxy")


def _centred(text: str, role: str = "") -> QLabel:
    made = label(text, role)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class WelcomePage(QWidget):
    """Shows one step at a time. Warden listens as soon as it can, and a spoken answer ends the path at any step."""

    def __init__(self, kit: Kit, values: Values, sound: SoundSteps) -> None:
        super().__init__()
        self._kit = kit
        self._values = values
        self._sound = sound
        self._step = _HELLO
        self._needs_a_model = False
        self._asked: dict[int, str] = {}
        self._body = column(None, spacing=14, margin=18)
        self._state = _centred("")
        self._request = _centred("", "title")
        self._advice = _centred("", "dim")
        self._heard = _centred("", "bubble")
        self._answer = _centred("", "heading")
        self._sound_step = column(_centred(tr("Check the sound"), "title"), spacing=14)
        self._steps: list[QWidget] = []
        self._progress = label("", "dim")
        self._skip = button(tr("Skip"), partial(kit.go, Place.TODAY), "quiet")
        self._back = button(tr("Back"), lambda: self._turn_to(self._step - 1))
        self._get_model = button(tr("Get a chat model"), partial(kit.go, Place.SETUP))
        self._next = button("", self._go_on, "primary")
        footer = row(self._progress, self._skip, self._back, self._get_model, self._next, margin=18)
        footer.setStretch(0, 1)
        page = column(Scrolling(self._body, _WIDTH), Centred(footer, _WIDTH), spacing=0)
        page.setStretch(0, 1)
        self.setLayout(page)
        self.setFocusProxy(self._next)

    def showEvent(self, event: object) -> None:
        if not self._steps:
            self._steps = [self._hello(), boxed(self._sound_step), self._ask(), self._done()]
            for step in self._steps:
                self._body.addWidget(step)
            self._body.addStretch(1)
            self._turn_to(_HELLO)

    def on_event(self, event: Event) -> None:
        match event:
            case SettingsApplied(settings):
                with speaking(windows_translation(settings.voice.language)):
                    question = tr("what time is it?")
                self._needs_a_model = settings.voice.language not in ("en", *with_reflexes())
                self._request.setText(f"“{phrase_of(settings.voice.wake_word).title()}, {question}”")
            case Status():
                self._state.setPixmap(state_icon(event.state).pixmap(QSize(72, 72)))
                self._advice.setText(
                    tr("You can also press Talk, and just ask.")
                    if event.can_listen
                    else tr("Warden can’t listen yet. The step before this one shows why.")
                )
            case TurnStarted(turn, text, Origin.VOICE) if self._steps and not self.isHidden():
                self._asked[turn] = text
            case TurnEnded(turn, answer) if turn in self._asked:
                request = self._asked.pop(turn)
                if answer.reply and not answer.error:
                    self._heard.setText(breakable(request))
                    self._answer.setText(breakable(plainly(answer.reply)))
                    self._turn_to(_DONE)
                elif self._step != _DONE:
                    self._advice.setText(
                        tr("Warden heard “{request}”. Try the words above.", request=request[:200])
                    )

    def _hello(self) -> QWidget:
        icon = _centred("")
        icon.setPixmap(app_icon().pixmap(QSize(64, 64)))
        lines = (translated(each.removeprefix("- ")) for each in resources.text("abilities.md").splitlines())
        about = column(*map(self._bullet, _ICONS, lines), spacing=12, margin=6)
        language = card([SettingRow(self._values, "voice.language")])
        return boxed(column(icon, _centred(tr("Welcome to Warden"), "title"), about, language, spacing=14))

    def _bullet(self, icon: str, text: str) -> QHBoxLayout:
        return led_by(picture(self._kit.theme, icon, "accent", 22), label(text), spacing=14)

    def _ask(self) -> QWidget:
        return boxed(column(self._state, _centred(tr("Now say"), "dim"), self._request, self._advice, spacing=14))

    def _done(self) -> QWidget:
        further = tr(
            "Timers, reminders, lists, the weather, your calendar and music all work now. For other questions and "
            "errands, Warden needs a chat model, which is a download of a few gigabytes. You can get one later too."
        )
        exchange = boxed(column(self._heard, self._answer, spacing=12, margin=18), "card")
        return boxed(
            column(_centred(tr("That’s all there is to it"), "title"), exchange, label(further, "dim"), spacing=14)
        )

    def _go_on(self) -> None:
        if self._step == _DONE:
            self._kit.go(Place.TODAY)
        elif self._step == _SOUND and self._needs_a_model:  # Nothing can be answered yet in this language.
            self._kit.go(Place.SETUP)
        else:
            self._turn_to(self._step + 1)

    def _turn_to(self, step: int) -> None:
        self._step = step
        self._skip.setFocus()  # Or it would pass to the header, when the button that has it is hidden.
        if step == _SOUND:
            self._sound_step.addWidget(self._sound)
        for at, each in enumerate(self._steps):
            each.setVisible(at == step)
        self._progress.setText(tr("Step {number} of {count}", number=step + 1, count=_DONE) if step < _DONE else "")
        self._skip.setVisible(step < _DONE)
        self._back.setVisible(step in (_SOUND, _ASK))
        self._get_model.setVisible(step == _DONE)
        self._next.setVisible(step != _ASK)
        if step != _ASK:
            self._next.setFocus()
        self._next.setText(tr("Start using Warden") if step == _DONE else tr("Continue"))
        announce(self, self._request.text() if step == _ASK else self._progress.text() or self._answer.text())
