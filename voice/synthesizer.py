"""Piper, with a memory of the phrases that it has said."""

import json
import os
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from voice.errors import VoiceError
from voice.samples import Clip, silence
from voice.spoken import spoken

_REMEMBERED = 128
_AUDIBLE = 0.02
_VOLUME = 0.8


def load_voice(model: Path, threads: int) -> PiperVoice:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would spin on the cores that Whisper and the chat model need, and the arena would
    # keep the memory of the longest sentence for good.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    try:
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        return PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), config)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise VoiceError(
            f"The voice {model} can't be loaded. It needs {model.name}.json beside it; "
            "if it is damaged, delete it and run `warden setup`."
        ) from error


class Synthesizer:
    def __init__(self, model: Path, speed: float = 1.0) -> None:
        self._voice = load_voice(model, min(len(os.sched_getaffinity(0)), 4))
        self._config = SynthesisConfig(length_scale=self._voice.config.length_scale / speed, volume=_VOLUME)
        self._english = self._voice.config.espeak_voice.startswith("en")
        self._remembered = lru_cache(_REMEMBERED)(self._synthesize)

    def __call__(self, text: str) -> Clip | None:
        """`text` as it should sound, or None if nothing in it is for the ear."""
        words = spoken(text, english=self._english)
        if not words:
            return None
        return self._remembered(words) if len(words) <= 60 else self._synthesize(words)

    def _synthesize(self, words: str) -> Clip | None:
        rate = self._voice.config.sample_rate
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(words, self._config)]
        samples = np.concatenate([silence(0), *chunks])
        loud = np.flatnonzero(np.abs(samples) > _AUDIBLE)
        if not len(loud):
            return None
        pause = silence(0.2 if words.endswith((".", "?", "!")) else 0.05, rate)
        return Clip(np.concatenate([samples[max(0, loud[0] - rate // 50) : loud[-1] + rate // 20], pause]), rate)
