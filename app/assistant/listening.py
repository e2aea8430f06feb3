"""Whether Warden can listen, and when the microphone is open."""

from collections.abc import Callable

from app.assistant.problems import Problems
from app.assistant.speech import Speech
from app.channels.voice.channel import VoiceChannel
from app.errors import WardenError
from app.settings import VoiceSettings
from voice.events import Trouble


class Listening:
    """Opens the microphone only while it is needed, and turns other programs down while Warden is in talk."""

    def __init__(
        self, speech: Speech, voice: VoiceChannel, problems: Problems, settings: Callable[[], VoiceSettings]
    ) -> None:
        self.is_muted = False
        self.is_trying_wake_word = False
        self._speech = speech
        self._voice = voice
        self._problems = problems
        self._settings = settings
        self._microphone_tried = False
        self._microphone_wanted = False

    @property
    def is_possible(self) -> bool:
        return self._speech.can_hear and not self.is_muted and "microphone" not in self._problems

    @property
    def is_opening(self) -> bool:
        """Whether the microphone has been asked for, and has yet to open or to fail."""
        return self.is_possible and self._microphone_wanted and not self._microphone_tried

    def set_muted(self, muted: bool) -> None:
        self.is_muted = muted
        self._microphone_tried = False

    def require(self) -> None:
        """Raises WardenError, with the reason, unless Warden can listen."""
        if self.is_muted:
            raise WardenError("Warden is muted. Unmute it first.")
        if not self.is_possible:
            reason = self._problems.get("hearing") or self._problems.get("microphone") or "It is still starting."
            raise WardenError(f"Warden can't listen. {reason}")

    def on_trouble(self, trouble: Trouble) -> None:
        if trouble.part == "microphone":
            self._microphone_tried = True
            if trouble.message:
                self._voice.stop_listening()
        self._problems.note(trouble.part, trouble.message)

    def update_devices(self) -> None:
        settings = self._settings()
        talking = self._voice.listening
        # A microphone that is missing is watched for, so that the message goes when it is back.
        needed = talking or self.is_trying_wake_word or "microphone" in self._problems
        wanted = self._speech.can_hear and not self.is_muted and (needed or not settings.push_to_talk_only)
        if self._microphone_wanted and not wanted:
            self._voice.stop_listening()
            self._problems.pop("microphone", None)
        self._microphone_wanted = wanted
        self._speech.microphone.want(settings.microphone if wanted else None)
        self._speech.ducker.want(settings.ducking and (talking or self._voice.speaking))
