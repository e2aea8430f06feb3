"""Builds the hearing that the settings describe, and tells it when a request sounds finished."""

from collections.abc import Callable
from pathlib import Path

from agents.reflex.reflexes import Match
from agents.reflex.wording import trails_off
from app.install.speech import SpeechModels
from app.install.wake import wake_model
from app.settings import VoiceSettings
from voice.hearing import Hearing
from voice.listener import Ending
from voice.name import Name
from voice.transcriber import Transcriber
from voice.wake import WakeWord

Understand = Callable[[str], Match | None]


def ending_of(text: str, match: Match | None, language: str) -> Ending:
    if match:
        return Ending.UNFINISHED if match.missing else Ending.COMPLETE
    if language != "en":
        return Ending.UNFINISHED if text.endswith(("...", "…", ",")) else Ending.UNSURE
    if trails_off(text):
        return Ending.UNFINISHED
    return Ending.LIKELY if text.endswith((".", "?", "!")) else Ending.UNSURE


def transcriber_for(cache: Path, voice: VoiceSettings) -> Transcriber:
    transcriber = Transcriber(SpeechModels(cache, voice).whisper(), voice.language, gpu=voice.gpu)
    transcriber.warm()
    return transcriber


def hearing_for(cache: Path, voice: VoiceSettings, transcriber: Transcriber, understand: Understand) -> Hearing:
    wake = wake_model(cache, voice.wake_word)
    return Hearing(
        transcriber,
        WakeWord(wake.path, voice.wake_threshold),
        Name(wake.phrase),
        lambda text: ending_of(text, understand(text), voice.language),
        wake.phrase_is_known,
    )
