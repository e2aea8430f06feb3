"""The steps that make Warden hear and speak. The first start and the Set-up page both show them."""

from PySide6.QtWidgets import QWidget

from agents.language.translation import tr
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import State, Status
from app.install.speech import SpeechModels
from app.settings import Settings
from app.windows.kit import Kit
from app.windows.parts import button, column
from app.windows.step import Step
from voice.events import Level

_AUDIBLE = 0.4


class SoundSteps(QWidget):
    """A card each for the speech models, the microphone and the speaker. Missing models are fetched unasked.

    There is only one, since it runs the download. The page that is shown takes it into its layout.
    """

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self._seat = kit.seat
        self._home = kit.home
        self._settings: Settings | None = None
        self._status = Status()
        self._fetched_for: tuple[str, str] | None = None
        self._heard = False
        self._retry = button(tr("Try again"), self._fetch_speech)
        self._speech = Step(kit.theme, tr("Speech models"), self._retry)
        self._microphone = Step(kit.theme, tr("Microphone"))
        self._speaker = Step(kit.theme, tr("Speaker"), button(tr("Play a test"), self._test_speaker))
        self.setLayout(column(self._speech, self._microphone, self._speaker, spacing=10))
        self._speech.job.failed.connect(self._retry.show)
        self._retry.hide()
        self._speaker.waiting(tr("Play a test to check that you can hear Warden."))
        kit.seat.happened.connect(self._on_event)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            self._settings = event.settings
            if self._fetched_for != self._wanted(event.settings):
                self._fetch_speech()
        elif isinstance(event, Status):
            self._status = event
            self._show_sound()
        elif isinstance(event, Level) and event.value > _AUDIBLE and not self._heard:
            self._heard = True
            self._show_sound()

    def _show_sound(self) -> None:
        problems = dict(self._status.problems)
        if self._status.muted or "microphone" in problems:
            self._heard = False
            self._microphone.trouble(problems.get("microphone", tr("Warden is muted.")))
        elif self._status.state in (State.STARTING, State.MUTED):
            self._microphone.waiting(tr("It opens once the speech models are loaded."))
        elif self._heard:
            self._microphone.done(tr("Warden hears sound. The level is at the top."))
        else:
            self._microphone.waiting(tr("Say a few words. The level at the top should move."))
        if "speaker" in problems:
            self._speaker.trouble(problems["speaker"])
        if self._settings and not self._speech.job.busy and self._retry.isHidden():
            if problem := problems.get("hearing") or problems.get("voice"):
                self._speech.trouble(problem)
            else:
                lack = SpeechModels(self._home.cache, self._settings.voice).lack_of_a_voice
                self._speech.done(lack or tr("They are on this computer, so your speech never leaves it."))

    def _wanted(self, settings: Settings) -> tuple[str, str]:
        return settings.voice.whisper_model, SpeechModels(self._home.cache, settings.voice).voice_name

    def _test_speaker(self) -> None:
        self._seat.do(lambda assistant: assistant.test_speaker())
        self._speaker.done(tr("If you heard nothing, check the volume, or choose a speaker in Settings."))

    def _fetch_speech(self) -> None:
        if self._settings is None or self._speech.job.busy:
            return
        voice = self._settings.voice
        self._fetched_for = self._wanted(self._settings)
        self._retry.hide()
        self._speech.waiting(tr("Checking…"))
        self._speech.job.start(SpeechModels(self._home.cache, voice).fetch, self._speech_fetched)

    def _speech_fetched(self, _: None) -> None:
        if self._settings and self._fetched_for != self._wanted(
            self._settings
        ):  # The language was changed meanwhile.
            self._fetch_speech()
            return
        self._seat.do(lambda assistant: assistant.reload())
        self._speech.done(tr("Downloaded."))
        if not dict(self._status.problems).keys() & {"hearing", "voice"}:
            self._show_sound()
