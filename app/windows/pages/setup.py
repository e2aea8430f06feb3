"""The set-up page: speech models, sound, Ollama and a chat model."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog

from agents.language.translation import tr
from agents.platform import flatpak
from app.assistant.events import Event, SettingsApplied
from app.errors import NotFoundError
from app.install import chat_model, cuda, menu, ollama_server
from app.install.download import Progress, Report, size_text
from app.install.library import Library
from app.models import model_for, ollama_url
from app.paths import Home
from app.prompts import prompt_for
from app.seat_thread import SeatThread
from app.settings import Settings
from app.windows.parts import Scrolling, boxed, button, column, label, monospaced, row
from app.windows.sound_steps import SoundSteps
from app.windows.step import Step
from app.windows.theme import Theme


class SetupPage(Scrolling):
    """A card for each part that Warden needs."""

    def __init__(
        self, theme: Theme, seat: SeatThread, home: Home, sound: SoundSteps, test: Callable[[], None]
    ) -> None:
        self._page = page = column(label(tr("Set-up"), "title"), spacing=10, margin=18)
        super().__init__(page)
        self.setAccessibleName(tr("Set-up"))
        self._seat = seat
        self._home = home
        self._sound = sound
        self._settings: Settings | None = None
        self._get_cuda = button(tr("Download"), self._fetch_cuda)
        self._gpu = Step(theme, tr("Graphics card"), self._get_cuda)
        self._install = button(tr("Install Ollama"), self._install_ollama, "primary")
        self._ollama = Step(theme, "Ollama", self._install, button(tr("Check again"), self._find_ollama))
        self._choice = QComboBox(editable=True, minimumContentsLength=18)
        self._choice.setAccessibleName(tr("Chat model: an Ollama name, a Hugging Face name or a folder"))
        self._model = Step(theme, tr("Chat model"))
        self._test = button(tr("Test for two minutes"), test)
        buttons = row(
            button(tr("Folder…"), self._browse),
            None,
            self._test,
            button(tr("Use this model"), self._get_model, "primary"),
        )
        self._picker = boxed(column(self._choice, buttons))
        self._model.add_below(self._picker)
        self._model.job.busy_changed.connect(self._picker.setDisabled)
        for step in (self._ollama, self._model, self._gpu):
            page.addWidget(step)
        page.addWidget(_host_step(theme) if flatpak.inside() else self._menu_step(theme))
        page.addStretch(1)
        self._gpu.hide()
        self._test.hide()
        self._install.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self._page.insertWidget(3, self._sound)
        self._sound.show()
        self._find_ollama()
        if self._gpu.isHidden() and not self._gpu.job.busy:
            self._gpu.waiting(
                tr(
                    "Speech can be recognised on this computer’s NVIDIA graphics card. "
                    "That needs NVIDIA’s cuBLAS library "
                    "({size}), which comes under NVIDIA’s own licence.",
                    size=size_text(cuda.WHEEL.size),
                )
            )
            self._gpu.job.start(lambda _: cuda.is_lacking(self._home.cache), self._gpu.setVisible)

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            before = self._settings
            self._settings = event.settings
            if self.isVisible() and (before is None or before.models.server != event.settings.models.server):
                self._find_ollama()

    def _menu_step(self, theme: Theme) -> Step:
        def show(_: None = None) -> None:
            lacking = menu.lacks_entry(self._home)
            add.setVisible(lacking)
            if lacking:
                step.waiting(tr("With an entry in the menu, Warden starts without a terminal."))
            else:
                step.done(tr("Warden is in the menu. Settings can start it at login."))

        add = button(tr("Add to the menu"), lambda: step.job.start(lambda _: menu.add_entry(self._home), show))
        step = Step(theme, tr("Menu entry"), add)
        show()
        return step

    def _fetch_cuda(self) -> None:
        def fetched(_: None) -> None:
            self._get_cuda.hide()
            self._gpu.done(tr("Downloaded. Whisper moves to the GPU if it works there."))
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

        self._ollama.waiting(tr("Looking for it…"))
        self._picker.setEnabled(False)
        self._model.waiting(tr("This needs Ollama. Everyday requests such as timers work without it."))
        self._ollama.job.start(find, lambda names: self._found(settings, names))

    def _install_ollama(self) -> None:
        self._find_ollama(install=True)

    def _found(self, settings: Settings, names: list[str] | None) -> None:
        self._install.setVisible(names is None)
        if names is None:
            self._ollama.trouble(
                tr("It isn't installed. Warden can download it (1 to 2 GB) into your own folders.")
            )
            return
        self._ollama.done(tr("Running at {address}.", address=ollama_url(settings)))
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
            self._model.done(tr("Warden uses {name}.", name=current))
        else:
            self._model.waiting(
                tr(
                    "{name} suits this computer's {size} of memory. You can also give a Hugging Face "
                    "name or a folder.",
                    name=offer.name,
                    size=size_text(chat_model.memory()),
                )
            )

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("The folder of a model")):
            self._choice.setEditText(folder)

    def _get_model(self) -> None:
        text = self._choice.currentText().strip()
        settings = self._settings
        if not text or settings is None:
            return
        source = self._choice.itemData(self._choice.findText(text, Qt.MatchFlag.MatchExactly)) or text

        timing = tr("Timing the model")

        def get(report: Report) -> tuple[str, chat_model.Timing]:
            name = Library(ollama_url(settings), self._home.cache).obtain(source, report)
            report(Progress(timing))
            self._seat.do(lambda assistant: assistant.configure("models.seat", name))
            model = model_for(settings.changed("models.seat", name), resident=True)
            return name, chat_model.timed(model, prompt_for(settings))

        self._model.waiting(tr("Getting {source}…", source=source))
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
        theme,
        tr("Host commands"),
        button(tr("Copy"), lambda: QGuiApplication.clipboard().setText(flatpak.switch())),
    )
    if flatpak.reaches_host():
        step.done(
            tr("On. The gate and the command sandbox hold there too. To switch them off, run this and restart:")
        )
    else:
        step.waiting(
            tr(
                "Off. Opening applications, the browser, the clipboard, MCP servers and the computer’s"
                " own programs need them. They let Warden out of the Flatpak. To switch them on, run "
                "this and restart Warden:"
            )
        )
    command = label(flatpak.switch(), "output", selectable=True)
    step.add_below(command)
    command.setFont(monospaced())
    return step
