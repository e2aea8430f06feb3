"""Owns the ears and the mouth, and loads their models again when the settings change."""

import asyncio
import ctypes
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from agents.platform.files import stamp
from app.assistant import rehearsal
from app.errors import WardenError
from app.hearing import Understand, hearing_for, transcriber_for
from app.install import cuda
from app.install.speech import SpeechModels
from app.install.wake import phrase_of, trained_path, wake_model
from app.paths import Home
from app.settings import VoiceSettings
from voice.devices import Devices
from voice.ducking import Ducker
from voice.ears import Ears
from voice.errors import VoiceError
from voice.events import Trouble, VoiceEvent
from voice.microphone import Microphone
from voice.mouth import Mouth
from voice.speaker import Speaker
from voice.synthesizer import Synthesizer
from voice.transcriber import Transcriber

T = TypeVar("T")


class Speech:
    """The microphone, the ears, the mouth and the ducking of other sound, with the models that they need."""

    def __init__(self, home: Home, devices: Devices, emit: Callable[[VoiceEvent], None]) -> None:
        """`emit` is called from several threads."""
        self.ears = Ears(emit)
        self.mouth = Mouth(Speaker(devices, self.ears.played), emit)
        self.microphone = Microphone(devices, self.ears.captured, emit)
        self.can_hear = False
        self.ducker = Ducker(home.data / "ducked.json")
        self._cache = home.cache
        self._emit = emit
        self._transcriber: Transcriber | None = None
        self._wake_phrase = ""
        self._missing: set[str] = set()
        self._loaded: dict[str, object] = {}

    async def can_load_more(self, voice: VoiceSettings) -> bool:
        """Whether a model that was missing has arrived."""
        return bool(self._missing) and await asyncio.to_thread(self._missing_now, voice) < self._missing

    async def load(self, voice: VoiceSettings, understand: Understand) -> None:
        """Load whatever differs from last time, or failed then."""
        self.mouth.use_device(voice.speaker)
        self._wake_phrase = phrase_of(voice.wake_word)
        self._missing = await asyncio.to_thread(self._missing_now, voice)
        await asyncio.gather(self._load_hearing(voice, understand), self._load_voice(voice))

    async def learn(self, names: list[str]) -> None:
        """Gives Whisper the names of the user's things."""
        key = id(self._transcriber), self._wake_phrase, hash(tuple(names))
        if self._transcriber and self._loaded.get("names") != key:
            await asyncio.to_thread(self._transcriber.learn, names, self._wake_phrase)
            self._loaded["names"] = key

    def release_memory(self) -> None:
        """Returns freed memory to the system.

        The C library would keep a hundred megabytes that the models freed.
        """
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)

    def close(self) -> None:
        self.microphone.close()
        self.mouth.close()
        self.ears.close()
        self.ducker.close()

    def _missing_now(self, voice: VoiceSettings) -> set[str]:
        models = SpeechModels(self._cache, voice)
        finders: dict[str, Callable[[], object]] = {
            "whisper": models.whisper,
            "voice": models.voice,
            "wake": partial(wake_model, self._cache, voice.wake_word),
        }
        missing = set()
        for part, find in finders.items():
            try:
                find()
            except WardenError:
                missing.add(part)
        return missing

    async def _load_hearing(self, voice: VoiceSettings, understand: Understand) -> None:
        has_cuda = await asyncio.to_thread(cuda.folder_in(self._cache).exists)
        whisper = (voice.whisper_model, voice.language, voice.gpu, has_cuda)
        retrained = await asyncio.to_thread(stamp, trained_path(self._cache, phrase_of(voice.wake_word)))
        wanted = (whisper, voice.wake_word, voice.wake_threshold, retrained)
        if self._loaded.get("hearing") == wanted:
            return
        if self._transcriber is None or self._loaded.get("whisper") != whisper:
            self._transcriber = await self._made("hearing", lambda: transcriber_for(self._cache, voice))
            self._loaded["whisper"] = whisper
        hearing = None
        if transcriber := self._transcriber:
            wake = partial(wake_model, self._cache, voice.wake_word)
            hearing = await self._made("hearing", lambda: hearing_for(wake(), voice, transcriber, understand))
        self.ears.use(hearing)
        self.can_hear = hearing is not None
        self._loaded["hearing"] = hearing and wanted

    async def _load_voice(self, voice: VoiceSettings) -> None:
        wanted = (SpeechModels(self._cache, voice).voice_name, voice.speed)
        if self._loaded.get("voice") == wanted:
            return

        def make() -> Synthesizer | None:
            if not wanted[0]:  # The language has no voice. Set-up says so, and nothing is amiss.
                return None
            synthesizer = Synthesizer(SpeechModels(self._cache, voice).voice(), voice.speed, self._cache / "halves")
            synthesizer("One moment.")
            synthesizer.keep_in(self._cache / "answers", rehearsal.everyday())
            return synthesizer

        self.mouth.synthesize = await self._made("voice", make)
        self._loaded["voice"] = self.mouth.synthesize and wanted

    async def _made(self, part: str, make: Callable[[], T]) -> T | None:
        try:
            made = await asyncio.to_thread(make)
        except (WardenError, VoiceError) as error:
            self._emit(Trouble(part, str(error)))
            return None
        self._emit(Trouble(part, ""))
        return made
