"""The set-up page: speech models, sound, Ollama and a chat model."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QHBoxLayout

import resources
from agents.platform import flatpak
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.errors import NotFoundError
from app.install import chat_model, cuda, menu, ollama_server
from app.install.download import Progress, Report, size_text
from app.install.library import Library
from app.install.speech import SpeechModels
from app.models import model_for, ollama_url
from app.paths import Home
from app.prompts import prompt_for
from app.seat_thread import SeatThread
from app.settings import Settings
from app.windows.parts import Scrolling, boxed, button, column, label, led_by, monospaced, row
from app.windows.step import Step
from app.windows.theme import Theme
from voice.events import Level

_AUDIBLE = 0.4


class SetupPage(Scrolling):
    """A card for each step of setting Warden up. Missing speech models are fetched without being asked for."""

    def __init__(
        self, theme: Theme, seat: SeatThread, home: Home, finish: Callable[[], None], test: Callable[[], None]
    ) -> None:
        page = column(spacing=10, margin=18)
        super().__init__(page)
        self._seat = seat
        self._home = home
        self._settings: Settings | None = None
        self._status = Status()
        self._fetched_for: tuple[str, str] | None = None
        self._heard = False
        self._retry = button("Try again", self._fetch_speech)
        self._speech = Step(theme, "Speech models", self._retry)
        self._get_cuda = button("Download", self._fetch_cuda)
        self._gpu = Step(theme, "Graphics card", self._get_cuda)
        self._microphone = Step(theme, "Microphone")
        self._speaker = Step(theme, "Speaker", button("Play a test", self._test_speaker))
        self._install = button("Install Ollama", self._install_ollama, "primary")
        self._ollama = Step(theme, "Ollama", self._install, button("Check again", self._find_ollama))
        self._choice = QComboBox(editable=True, minimumContentsLength=18)
        self._choice.setAccessibleName("Chat model: an Ollama name, a Hugging Face name or a folder")
        self._model = Step(theme, "Chat model")
        self._test = button("Test for two minutes", test)
        picker = row(
            self._choice,
            button("Folder…", self._browse),
            self._test,
            button("Use this model", self._get_model, "primary"),
        )
        picker.setStretch(0, 1)
        self._picker = boxed(picker)
        self._model.add_below(self._picker)
        self._model.job.busy_changed.connect(self._picker.setDisabled)
        self._speech.job.failed.connect(self._retry.show)
        abilities = [_bullet(line.removeprefix("- ")) for line in resources.text("abilities.md").splitlines()]
        page.addLayout(led_by(label("Set up Warden", "title"), None, button("Go to the chat", finish)))
        page.addWidget(
            boxed(column(label("What Warden can do", "heading"), *abilities, spacing=5, margin=14), "card")
        )
        for step in (self._speech, self._gpu, self._microphone, self._speaker, self._ollama, self._model):
            page.addWidget(step)
        page.addWidget(_host_step(theme) if flatpak.inside() else self._menu_step(theme))
        page.addStretch(1)
        self._retry.hide()
        self._gpu.hide()
        self._test.hide()
        self._install.hide()
        self._speaker.waiting("Play a test to check that you can hear Warden.")

    def showEvent(self, event: QShowEvent) -> None:
        self._find_ollama()
        if self._gpu.isHidden() and not self._gpu.job.busy:
            self._gpu.waiting(cuda.OFFER)
            self._gpu.job.start(lambda _: cuda.is_lacking(self._home.cache), self._gpu.setVisible)

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            before = self._settings
            self._settings = event.settings
            if self._fetched_for != self._wanted(event.settings):
                self._fetch_speech()
            if self.isVisible() and (before is None or before.models.server != event.settings.models.server):
                self._find_ollama()
        elif isinstance(event, Status):
            self._status = event
            self._show_sound()
        elif isinstance(event, Level) and event.value > _AUDIBLE and not self._heard:
            self._heard = True
            self._show_sound()

    def _menu_step(self, theme: Theme) -> Step:
        def show(_: None = None) -> None:
            lacking = menu.lacks_entry(self._home)
            add.setVisible(lacking)
            if lacking:
                step.waiting("With an entry in the menu, Warden starts without a terminal.")
            else:
                step.done("Warden is in the menu. Settings can start it at login.")

        add = button("Add to the menu", lambda: step.job.start(lambda _: menu.add_entry(self._home), show))
        step = Step(theme, "Menu entry", add)
        show()
        return step

    def _show_sound(self) -> None:
        problems = dict(self._status.problems)
        if self._status.muted or "microphone" in problems:
            self._heard = False
            self._microphone.trouble(problems.get("microphone", "Warden is muted."))
        elif self._status.state in (State.STARTING, State.MUTED):
            self._microphone.waiting("It opens once the speech models are loaded.")
        elif self._heard:
            self._microphone.done("Warden hears sound. The level is at the top.")
        else:
            self._microphone.waiting("Say a few words. The level at the top should move.")
        if "speaker" in problems:
            self._speaker.trouble(problems["speaker"])
        if self._settings and not self._speech.job.busy and self._retry.isHidden():
            if problem := problems.get("hearing") or problems.get("voice"):
                self._speech.trouble(problem)
            elif lack := SpeechModels(self._home.cache, self._settings.voice).lack_of_a_voice:
                self._speech.done(f"Whisper {self._settings.voice.whisper_model} is ready. {lack}")
            else:
                self._speech.done("Whisper {} and the voice {} are ready.".format(*self._wanted(self._settings)))

    def _wanted(self, settings: Settings) -> tuple[str, str]:
        return settings.voice.whisper_model, SpeechModels(self._home.cache, settings.voice).voice_name

    def _test_speaker(self) -> None:
        self._seat.do(lambda assistant: assistant.test_speaker())
        self._speaker.done("If you heard nothing, check the volume, or choose a speaker in Settings.")

    def _fetch_speech(self) -> None:
        if self._settings is None or self._speech.job.busy:
            return
        voice = self._settings.voice
        self._fetched_for = self._wanted(self._settings)
        self._retry.hide()
        self._speech.waiting("Checking…")
        self._speech.job.start(SpeechModels(self._home.cache, voice).fetch, self._speech_fetched)

    def _speech_fetched(self, _: None) -> None:
        self._seat.do(lambda assistant: assistant.reload())
        self._speech.done("Downloaded.")
        if not dict(self._status.problems).keys() & {"hearing", "voice"}:
            self._show_sound()

    def _fetch_cuda(self) -> None:
        def fetched(_: None) -> None:
            self._get_cuda.hide()
            self._gpu.done("Downloaded. Whisper moves to the GPU if it works there.")
            self._seat.do(lambda assistant: assistant.reload())

        self._gpu.job.start(lambda report: cuda.fetch(self._home.cache, report), fetched)

    def _find_ollama(self, install: bool = False) -> None:
        settings = self._settings
        if settings is None or self._ollama.job.busy or self._model.job.busy:
            return

        def find(report: Report) -> list[str] | None:
            url = ollama_url(settings)
            if install:
                ollama_server.install(ollama_server.release(), self._home, report)
            try:
                self._seat.servers.start(url)
            except NotFoundError:
                return None
            return Library(url, self._home.cache).names()

        self._ollama.waiting("Looking for it…")
        self._picker.setEnabled(False)
        self._model.waiting("This needs Ollama. Everyday requests such as timers work without it.")
        self._ollama.job.start(find, lambda names: self._found(settings, names))

    def _install_ollama(self) -> None:
        self._find_ollama(install=True)

    def _found(self, settings: Settings, names: list[str] | None) -> None:
        self._install.setVisible(names is None)
        if names is None:
            self._ollama.trouble("It isn't installed. Warden can download it (1 to 2 GB) into your own folders.")
            return
        self._ollama.done(f"Running at {ollama_url(settings)}.")
        offer = chat_model.fitting(chat_model.memory())
        current = settings.models.seat.removesuffix(":latest")
        self._picker.setEnabled(True)
        self._choice.clear()
        for name in names:
            self._choice.addItem(name, name)
        for each in chat_model.OFFERS:
            if each.name not in names:
                self._choice.addItem(str(each), each.name)
        self._choice.setCurrentIndex(self._choice.findData(current if current in names else offer.name))
        self._test.setVisible(current in names)
        if current in names:
            self._model.done(f"Warden uses {current}.")
        else:
            self._model.waiting(
                f"{offer.name} suits this computer's {size_text(chat_model.memory())} of memory. "
                "You can also give a Hugging Face name or a folder."
            )

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder of a model"):
            self._choice.setEditText(folder)

    def _get_model(self) -> None:
        text = self._choice.currentText().strip()
        settings = self._settings
        if not text or settings is None:
            return
        source = self._choice.itemData(self._choice.findText(text, Qt.MatchFlag.MatchExactly)) or text

        def get(report: Report) -> tuple[str, chat_model.Timing]:
            name = Library(ollama_url(settings), self._home.cache).obtain(source, report)
            report(Progress(f"Timing {name}"))
            self._seat.do(lambda assistant: assistant.configure("models.seat", name))
            model = model_for(settings.changed("models.seat", name), resident=True)
            return name, chat_model.timed(model, prompt_for(settings))

        self._model.waiting(f"Getting {source}…")
        self._model.job.start(get, self._timed)

    def _timed(self, result: tuple[str, chat_model.Timing]) -> None:
        name, timing = result
        verdict = chat_model.verdict(name, timing)
        if timing.caches and timing.first_word <= chat_model.SLOW_SECONDS:
            self._model.done(verdict)
        else:
            self._model.trouble(verdict)
        self._test.show()
        self._seat.do(lambda assistant: assistant.warm())


def _host_step(theme: Theme) -> Step:
    step = Step(
        theme, "Host commands", button("Copy", lambda: QGuiApplication.clipboard().setText(flatpak.switch()))
    )
    if flatpak.reaches_host():
        step.done("On. The gate and the command sandbox hold there too. To switch them off, run this and restart:")
    else:
        step.waiting(
            "Off. Opening applications, the browser, the clipboard, MCP servers and the computer’s own programs "
            "need them. They let Warden out of the Flatpak. To switch them on, run this and restart Warden:"
        )
    command = label(flatpak.switch(), "output", selectable=True)
    step.add_below(command)
    command.setFont(monospaced())
    return step


def _bullet(text: str) -> QHBoxLayout:
    dot = label("•", "dim")
    dot.setAlignment(Qt.AlignmentFlag.AlignTop)
    return led_by(dot, label(text.replace("`", "“", 1).replace("`", "”"), "dim"), spacing=8)
