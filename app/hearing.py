"""Builds the hearing that the settings describe, and tells it when a request sounds finished."""

import re
from collections.abc import Callable
from pathlib import Path

from agents.contracts.match import Match
from agents.language.plain import plain
from agents.language.unfinished import LINKING_WORDS, may_go_on, sounds_half_said, trails_off
from app.install import cuda
from app.install.speech import SpeechModels
from app.install.wake import WakeModel
from app.settings import VoiceSettings
from voice.hearing import Hearing
from voice.listener import Ending
from voice.name import Name
from voice.transcriber import Transcriber
from voice.wake import WakeWord

_LEFT_OPEN = re.compile(
    r"(?:\b(?:u+m+|u+h+|and|or|in|into|for|from|with|by|to|at|of|an?|my|your|some|the|though|the next|past|until"
    r"|about|except)\W*|\.\.\.|…|,)$",
    re.IGNORECASE,
)

Understand = Callable[[str], Match | None]


def ending_of(text: str, match: Match | None, language: str) -> Ending:
    is_a_guess = match is not None and language == "en" and _ends_in_any_words(text, match)
    if is_a_guess and (trails_off(text) or sounds_half_said(text)):
        return Ending.UNFINISHED
    if match and (match.missing or _LEFT_OPEN.search(text)):
        return Ending.UNFINISHED
    if match:
        # "At seven" may yet become "at seven thirty".
        return Ending.LIKELY if "at" in match.args or is_a_guess else Ending.COMPLETE
    if language != "en":
        return Ending.UNFINISHED if text.endswith(("...", "…", ",")) else Ending.UNJUDGED
    if trails_off(text):
        return Ending.UNFINISHED
    return Ending.UNSURE if may_go_on(text) else Ending.LIKELY


def _ends_in_any_words(text: str, match: Match) -> bool:
    """Whether the reflex takes the last words for the name of a thing that it has yet to look up."""
    values = (plain(str(value)) for name, value in match.args.items() if name != "action")
    return match.if_known and any(value and plain(text).endswith(value) for value in values)


def transcriber_for(cache: Path, voice: VoiceSettings) -> Transcriber:
    transcriber = Transcriber(
        SpeechModels(cache, voice).whisper(),
        voice.language,
        gpu_libraries=cuda.folder_in(cache) if voice.gpu else None,
        leading_on=LINKING_WORDS.split() if voice.language == "en" else (),
    )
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
        sounded_unfinished=lambda: transcriber.sounded_unfinished,
        transcribe_dictation=lambda samples: transcriber(samples, may_repeat=True),
        trails_off=lambda text: text.endswith(("...", "…")) or (voice.language == "en" and trails_off(text)),
    )
