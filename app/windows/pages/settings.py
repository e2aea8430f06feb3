"""The settings page, made from the settings' declarations. A change applies at once."""

import contextlib
from collections.abc import Callable
from typing import get_args

from annotated_types import Ge, Le
from pydantic.fields import FieldInfo
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLabel,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from agents.features.accounts.feature import AccountsFeature
from agents.features.home.feature import HomeFeature
from app.assistant.events import Event, SettingsApplied
from app.errors import WardenError
from app.install.library import Library
from app.install.speech import VOICES, WHISPER_SIZES
from app.install.wake import known_words
from app.models import ollama_url
from app.own_phrases import OwnPhrases
from app.paths import Home
from app.seat_thread import SeatThread
from app.settings import ROLES, Settings, Value, declared
from app.windows.accounts import AccountsCard
from app.windows.backups import BackupsCard
from app.windows.home_assistant import HomeAssistantCard
from app.windows.job import Job
from app.windows.link import link_to
from app.windows.parts import Scrolling, announce, boxed, column, label, row
from app.windows.phrases import PhrasesCard
from app.windows.theme import Theme
from app.windows.wake_word import WakeWordCard
from voice.devices import Devices
from voice.errors import VoiceError
from voice.languages import LANGUAGES

_EDITOR_WIDTH = 230
_DEFAULT_BOUND = 1e9
"""The bound of a number whose setting states none."""
_WHEN_EMPTY = {"models.judge": "None", "models.verdict": "None", "web.private_sites": "None"}


class SettingsPage(Scrolling):
    """An editor for each setting, and the cards for accounts, the home, the wake word, phrases and backups."""

    def __init__(self, theme: Theme, seat: SeatThread, home: Home, devices: Devices) -> None:
        page = column(label("Settings", "title"), spacing=10, margin=18)
        super().__init__(page)
        self._seat = seat
        self._home = home
        self._devices = devices
        self._settings = Settings()
        self._job = Job(self)
        self.editors: dict[str, QWidget] = {}
        self._errors: dict[str, QLabel] = {}
        self._suggesters = self._make_suggesters()
        self._wake_word = WakeWordCard(theme, seat)
        self._accounts = AccountsCard(theme, link_to(seat, AccountsFeature))
        page.addWidget(label("Accounts", "heading"))
        page.addWidget(self._accounts)
        page.addSpacing(4)
        page.addWidget(label("Your home", "heading"))
        page.addWidget(HomeAssistantCard(link_to(seat, HomeFeature)))
        cards: dict[str, QVBoxLayout] = {}
        for key, field in declared().items():
            section = key.partition(".")[0]
            if section in ROLES:  # These are on the Agents page.
                continue
            if section not in cards:
                cards[section] = column(spacing=14, margin=14)
                page.addSpacing(4)
                page.addWidget(label(str(Settings.model_fields[section].title), "heading"))
                page.addWidget(boxed(cards[section], "card"))
                if section == "voice":
                    page.addWidget(self._wake_word)
                    page.addSpacing(4)
                    page.addWidget(label("Your phrases", "heading"))
                    page.addWidget(PhrasesCard(OwnPhrases(home)))
            self._add(cards[section], key, field)
        page.addSpacing(4)
        page.addWidget(label("Backups", "heading"))
        page.addWidget(BackupsCard(seat, home))
        page.addWidget(label(f"The settings are kept in {home.settings}.", "dim", selectable=True))
        page.addStretch(1)

    def showEvent(self, event: QShowEvent) -> None:
        self._job.start(lambda _: self._suggestions(), self._suggest)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the page must not change whatever passes under the pointer."""
        if event.type() is QEvent.Type.Wheel and watched in self.editors.values():
            QApplication.sendEvent(self.verticalScrollBar(), event)
            return True
        return super().eventFilter(watched, event)

    def on_event(self, event: Event) -> None:
        self._wake_word.on_event(event)
        self._accounts.on_event(event)
        if isinstance(event, SettingsApplied):
            before = self._settings
            self._settings = event.settings
            for key, editor in self.editors.items():
                if before.get(key) != event.settings.get(key) or not editor.hasFocus():
                    _show(editor, event.settings.get(key))

    def _add(self, card: QVBoxLayout, key: str, field: FieldInfo) -> None:
        editor = self.editors[key] = self._editor(key, field)
        editor.setAccessibleName(str(field.title))
        editor.setAccessibleDescription(str(field.description))
        editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if not isinstance(editor, QCheckBox):
            editor.setFixedWidth(_EDITOR_WIDTH)
            editor.installEventFilter(self)
        error = self._errors[key] = label("", "error")
        words = column(label(str(field.title)), label(str(field.description), "dim"), error, spacing=1)
        line = row(words, editor, spacing=16)
        line.setStretch(0, 1)
        card.addLayout(line)
        error.hide()
        _show(editor, self._settings.get(key))

    def _editor(self, key: str, field: FieldInfo) -> QWidget:
        if field.annotation is bool:
            box = QCheckBox()
            box.toggled.connect(lambda checked: self._change(key, checked))
            return box
        if field.annotation in (int, float):
            whole = field.annotation is int
            spin = QDoubleSpinBox(decimals=0 if whole else 2, singleStep=1 if whole else 0.05)
            spin.setKeyboardTracking(False)
            spin.setMinimum(
                next((float(str(rule.ge)) for rule in field.metadata if isinstance(rule, Ge)), -_DEFAULT_BOUND)
            )
            spin.setMaximum(
                next((float(str(rule.le)) for rule in field.metadata if isinstance(rule, Le)), _DEFAULT_BOUND)
            )
            spin.valueChanged.connect(lambda value: self._change(key, round(value) if whole else round(value, 2)))
            return spin
        line = QLineEdit(placeholderText="" if Settings().get(key) else _WHEN_EMPTY.get(key, "Automatic"))
        line.editingFinished.connect(lambda: self._change(key, line.text()))
        choices = get_args(field.annotation)
        if not choices and key not in self._suggesters:
            return line
        combo = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert)
        combo.addItems(choices)
        if not choices:
            combo.setLineEdit(line)
        combo.textActivated.connect(lambda text: self._change(key, text))
        return combo

    def _change(self, key: str, value: Value) -> None:
        try:
            changed = self._settings.changed(key, value)
        except WardenError as error:
            self._complain(key, str(error))
            return
        self._errors[key].hide()
        if changed != self._settings:
            self._settings = changed
            self._seat.do(lambda assistant: assistant.configure(key, value), lambda text: self._complain(key, text))

    def _complain(self, key: str, text: str) -> None:
        self._errors[key].setText(text)
        self._errors[key].show()
        announce(self, text)

    def _make_suggesters(self) -> dict[str, Callable[[], list[str]]]:
        def models() -> list[str]:
            return Library(ollama_url(self._settings), self._home.cache).names()

        return {
            "voice.wake_word": lambda: sorted(known_words(self._home.cache)),
            "voice.language": lambda: sorted(LANGUAGES),
            "voice.whisper_model": lambda: list(WHISPER_SIZES),
            "voice.voice": lambda: ["", *VOICES],
            "voice.microphone": lambda: ["", *self._devices.labels("microphone")],
            "voice.speaker": lambda: ["", *self._devices.labels("speaker")],
            "models.seat": models,
            "models.vision": lambda: ["", *models()],
            "models.judge": lambda: ["", *models()],
            "models.verdict": lambda: ["", *models()],
        }

    def _suggestions(self) -> dict[str, list[str]]:
        found = {}
        for key, suggest in self._suggesters.items():
            with contextlib.suppress(WardenError, VoiceError):  # The header names a part that is missing.
                found[key] = suggest()
        return found

    def _suggest(self, suggestions: dict[str, list[str]]) -> None:
        for key, values in suggestions.items():
            if isinstance(combo := self.editors[key], QComboBox):
                typed = combo.currentText()
                with QSignalBlocker(combo):
                    combo.clear()
                    combo.addItems(values)
                    combo.setEditText(typed)


def _show(editor: QWidget, value: Value) -> None:
    with QSignalBlocker(editor):
        if isinstance(editor, QCheckBox):
            editor.setChecked(bool(value))
        elif isinstance(editor, QDoubleSpinBox):
            editor.setValue(float(value))
        elif isinstance(editor, QComboBox):
            editor.setCurrentText(str(value))
        elif isinstance(editor, QLineEdit):
            editor.setText(str(value))
