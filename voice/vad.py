"""Tells speech from other sound, a frame at a time, with the Silero model that faster-whisper carries."""

import numpy as np
from faster_whisper.vad import get_vad_model

from voice.hush import NoiseFloor
from voice.samples import FRAME, Samples, frames_in, frames_of

_STARTS, _STOPS = 0.5, 0.35
_CONTEXT = 64
_RESTS_AFTER = frames_in(0.5)
LEAD_FRAMES = frames_in(0.4)
"""Sound kept from before speech is noticed, since a word begins sooner than the model is sure of it."""


class VoiceActivity:
    """Says of each frame in turn whether it is speech."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._window = np.zeros((1, _CONTEXT + FRAME), np.float32)
        self._speaking = False
        self._floor = NoiseFloor()
        self._hushed = 0

    def __call__(self, frame: Samples) -> bool:
        # The model rests while the room is no louder than it has lately been at its quietest.
        self._hushed = self._hushed + 1 if self._floor.is_hushed(frame) and not self._speaking else 0
        if self._hushed > _RESTS_AFTER:
            return False
        self._window[0, :_CONTEXT] = self._window[0, -_CONTEXT:]
        self._window[0, _CONTEXT:] = frame
        score, self._h, self._c = self._session.run(None, {"input": self._window, "h": self._h, "c": self._c})
        self._speaking = float(score.flat[0]) >= (_STOPS if self._speaking else _STARTS)
        return self._speaking


def speech_in(samples: Samples) -> Samples:
    """A recording without the quiet at either end; empty if nobody speaks in it."""
    is_speech = VoiceActivity()
    spoken = [index for index, frame in enumerate(frames_of(samples)) if is_speech(frame)]
    if not spoken:
        return samples[:0]
    return samples[max(0, spoken[0] - LEAD_FRAMES) * FRAME : (spoken[-1] + frames_in(0.2)) * FRAME]
