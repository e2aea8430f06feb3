"""The settings in force, as their controls see and change them."""

import contextlib
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.assistant.events import Event, SettingsApplied
from app.errors import WardenError
from app.install.library import Library
from app.install.speech import VOICES, WHISPER_SIZES
from app.install.wake import known_words
from app.models import ollama_url
from app.settings import Settings, Value
from app.windows.job import Job
from app.windows.kit import Kit
from voice.devices import Devices
from voice.errors import VoiceError


class Values(QObject):
    """One setting may have several controls, such as in its section and among a search's results."""

    changed = Signal()
    suggested = Signal()

    def __init__(self, kit: Kit, devices: Devices) -> None:
        super().__init__()
        self.kit = kit
        self.settings = Settings()
        self.are_loaded = False
        self.suggestions: dict[str, list[str]] = {}
        self._job = Job(self)
        self.suggesters: dict[str, Callable[[], list[str]]] = {
            "voice.wake_word": lambda: sorted(known_words(kit.home.cache)),
            "voice.whisper_model": lambda: list(WHISPER_SIZES),
            "voice.voice": lambda: ["", *VOICES],
            "voice.microphone": lambda: ["", *devices.labels("microphone")],
            "voice.speaker": lambda: ["", *devices.labels("speaker")],
            "models.seat": self._models,
            **dict.fromkeys(("models.vision", "models.judge", "models.verdict"), lambda: ["", *self._models()]),
        }
        kit.seat.happened.connect(self._on_event)

    def change(self, key: str, value: Value, complain: Callable[[str], None]) -> None:
        try:
            changed = self.settings.changed(key, value)
        except WardenError as error:
            complain(str(error))
            return
        complain("")
        if changed != self.settings:
            self.settings = changed
            self.kit.seat.do(lambda assistant: assistant.configure(key, value), complain)

    def look_for_suggestions(self) -> None:
        self._job.start(lambda _: self._found(), self._suggest)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            self.settings = event.settings
            self.are_loaded = True
            self.changed.emit()

    def _models(self) -> list[str]:
        return Library(ollama_url(self.settings), self.kit.home.cache).names()

    def _found(self) -> dict[str, list[str]]:
        found = {}
        for key, suggest in self.suggesters.items():
            with contextlib.suppress(WardenError, VoiceError):  # A banner names a part that is missing.
                found[key] = suggest()
        return found

    def _suggest(self, suggestions: dict[str, list[str]]) -> None:
        if suggestions != self.suggestions:
            self.suggestions = suggestions
            self.suggested.emit()
