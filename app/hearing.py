"""Builds the hearing that the settings describe, and tells it when a request sounds finished."""

import re
from collections.abc import Callable
from pathlib import Path

from agents.contracts.match import Match
from agents.language.unfinished import may_go_on, trails_off
from app.install.speech import SpeechModels
from app.install.wake import WakeModel
from app.settings import VoiceSettings
from voice.hearing import Hearing
from voice.listener import Ending
from voice.name import Name
from voice.transcriber import Transcriber
from voice.wake import WakeWord

_LEFT_OPEN = re.compile(
    r"(?:\b(?:u+m+|u+h+|and|in|for|by|to|at|of|my|the|though|the next|past|until|about|except)\W*|\.\.\.|…|,)$",
    re.IGNORECASE,
)

Understand = Callable[[str], Match | None]


def ending_of(text: str, match: Match | None, language: str) -> Ending:
    if match and (match.missing or _LEFT_OPEN.search(text)):
        return Ending.UNFINISHED
    if match:
        # "At seven" may yet become "at seven thirty".
        return Ending.LIKELY if "at" in match.args else Ending.COMPLETE
    if language != "en":
        return Ending.UNFINISHED if text.endswith(("...", "…", ",")) else Ending.UNJUDGED
    if trails_off(text):
        return Ending.UNFINISHED
    return Ending.UNSURE if may_go_on(text) else Ending.LIKELY


def transcriber_for(cache: Path, voice: VoiceSettings) -> Transcriber:
    transcriber = Transcriber(SpeechModels(cache, voice).whisper(), voice.language, gpu=voice.gpu)
    transcriber.warm()
    return transcriber


def hearing_for(wake: WakeModel, voice: VoiceSettings, transcriber: Transcriber, understand: Understand) -> Hearing:
    return Hearing(
        transcribe=transcriber,
        is_wake_word=WakeWord(wake.path, voice.wake_threshold),
        name=Name(wake.phrase),
        judge=lambda text: ending_of(text, understand(text), voice.language),
        confirm=wake.phrase_is_known,
        pace=lambda: transcriber.pace,
    )
