"""The card that trains a wake word, and lets the user try the one in use."""

import json
import subprocess
import sys

from PySide6.QtWidgets import QLineEdit

from agents.language.translation import tr
from app.assistant.events import Event, SettingsApplied, WakeTried
from app.assistant.status import State, Status
from app.errors import WardenError
from app.install.download import Progress, Report
from app.install.wake import phrase_of
from app.install.wake_training import MAX_LENGTH, checked
from app.seat_thread import SeatThread
from app.windows.parts import boxed, button, row
from app.windows.step import Step
from app.windows.theme import Theme


def _train(phrase: str, report: Report) -> str:
    """Trains the wake word in a process of its own, at low priority, so that Warden goes on listening."""
    command = ["nice", sys.executable, "-P", "-m", "app", "wake", "train", "--json", "--progress", "--", phrase]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as child:
        assert child.stdout
        message = ""
        try:
            for line in child.stdout:
                if line.startswith('{"label"'):
                    report(Progress(**json.loads(line)))
                else:
                    message = line.strip().removeprefix("warden: ")
        except WardenError:
            child.terminate()
            raise WardenError("Stopped. The wake word is unchanged.") from None
    if child.returncode:
        raise WardenError(message or f"Training ended with status {child.returncode}.")
    return phrase


class WakeWordCard(Step):
    """The card in Settings with a field for a new phrase, and the buttons to train and try it."""

    def __init__(self, theme: Theme, seat: SeatThread) -> None:
        super().__init__(theme, tr("A wake word of your own"))
        self._seat = seat
        self._phrase = ""
        self._trying = False
        self._field = QLineEdit(placeholderText=tr("Three or four syllables work best"), maxLength=MAX_LENGTH)
        self._field.setAccessibleName(tr("New wake word"))
        self._field.returnPressed.connect(self._start)
        self._try = button(tr("Try it"), lambda: self._set_trying(not self._trying))
        controls = boxed(row(self._field, button(tr("Train"), self._start, "primary"), self._try))
        self.add_below(controls)
        self.job.busy_changed.connect(controls.setDisabled)
        self._show_instructions()
        seat.happened.connect(self.on_event)

    def hideEvent(self, event: object) -> None:
        if self._trying:
            self._set_trying(False)

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            self._phrase = phrase_of(event.settings.voice.wake_word).title()
            if self._trying:
                self._set_trying(True)
        elif isinstance(event, Status):
            self._try.setEnabled(self._trying or event.state not in (State.STARTING, State.MUTED))
        elif isinstance(event, WakeTried) and self._trying:
            if event.woke:
                self.done(tr("Heard “{phrase}”. Say it again, or finish.", phrase=self._phrase))
            else:
                self.trouble(tr("That was close, but Whisper heard other words. Say it again, or train another."))

    def _show_instructions(self) -> None:
        self.waiting(tr("Type a phrase, and Warden learns it in a few minutes. It needs no recordings."))

    def _start(self) -> None:
        try:
            phrase = checked(self._field.text())
        except WardenError as error:
            self.trouble(str(error))
            return
        self._set_trying(False)
        self.waiting(tr("Getting ready…"))
        self.job.start(lambda report: _train(phrase, report), self._trained)

    def _trained(self, phrase: str) -> None:
        self._field.clear()
        self._phrase = phrase.title()
        self._seat.do(lambda assistant: assistant.configure("voice.wake_word", phrase), self.trouble)
        if self.isVisible():
            self._set_trying(True)
        else:
            self.done(tr("Warden now answers to “{phrase}”.", phrase=self._phrase))

    def _set_trying(self, trying: bool) -> None:
        self._trying = trying
        self._try.setText(tr("Finish") if trying else tr("Try it"))
        self._seat.do(lambda assistant: assistant.try_wake_word(trying))
        if trying:
            self.waiting(
                tr("Say “{phrase}”. Until you finish, Warden only shows that it heard you.", phrase=self._phrase)
            )
        else:
            self._show_instructions()
