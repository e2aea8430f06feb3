"""Piper, with a memory of the phrases that it has said."""

import json
import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from voice.errors import VoiceError
from voice.samples import Clip, Samples, silence
from voice.spoken import spoken
from voice.stock import Stock
from voice.vocoder import Vocoder, halves

_REMEMBERED = 128
_AUDIBLE = 0.02
_VOLUME = 0.8
_OPENING_FRAMES = 44

Early = Callable[[Clip], None]
"""A callback that is given the opening of a clip while the rest is still being made."""


def _session(model: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would spin on the cores that Whisper and the chat model need, and the arena would
    # keep the memory of the longest sentence for good.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def load_voice(model: Path, threads: int) -> PiperVoice:
    return _load(model, threads, folder=None)[0]


def _load(model: Path, threads: int, folder: Path | None) -> tuple[PiperVoice, Vocoder | None]:
    """Loads the voice, in two halves if it can. With a vocoder, the voice gives frames in place of sound."""
    try:
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        if folder and config.num_speakers == 1 and (parts := halves(model, folder)):
            try:
                return PiperVoice(_session(parts[0], threads), config), Vocoder(_session(parts[1], threads))
            except Exception:  # They are damaged, and the next start makes them again.
                parts[0].unlink(missing_ok=True)
        return PiperVoice(_session(model, threads), config), None
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise VoiceError(
            f"The voice {model} can't be loaded. It needs {model.name}.json beside it; "
            "if it is damaged, delete it and run `warden setup`."
        ) from error


def _peak(samples: Samples) -> float:
    return float(np.abs(samples).max(initial=1e-8))


class Synthesizer:
    """Turns text into clips with a Piper voice, and keeps the short ones for the next time."""

    def __init__(self, model: Path, speed: float = 1.0, folder: Path | None = None) -> None:
        """Only with a `folder` to keep the voice's halves in can a clip's opening come early."""
        self._voice, self._vocoder = _load(model, min(len(os.sched_getaffinity(0)), 4), folder)
        self._config = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        self._english = self._voice.config.espeak_voice.startswith("en")
        self._rate = self._voice.config.sample_rate
        self._remembered: dict[str, Clip | None] = {}
        self._peaks: deque[float] = deque(maxlen=8)
        stat = model.stat()
        self._version = f"{model} {stat.st_size} {stat.st_mtime_ns} {self._config.length_scale} {_VOLUME}"
        self._stock: Stock | None = None

    def keep_in(self, folder: Path, phrases: Iterable[str]) -> None:
        """Each of `phrases` is saved when it is first synthesized, and read from there by later starts."""
        self._stock = Stock(folder, self._version, (spoken(each, english=self._english) for each in phrases))

    def __call__(self, text: str, early: Early | None = None) -> Clip | None:
        """`text` as it should sound, or None if nothing in it is for the ear."""
        words = spoken(text, english=self._english)
        if not words:
            return None
        clip = self._remembered.pop(words) if words in self._remembered else self._obtain(words, early)
        if len(words) <= 60:
            self._remembered[words] = clip
            if len(self._remembered) > _REMEMBERED:
                del self._remembered[next(iter(self._remembered))]
        return clip

    def _obtain(self, words: str, early: Early | None) -> Clip | None:
        if self._stock and (kept := self._stock.get(words)):
            self._peaks.append(kept[1])
            return kept[0]
        clip = self._synthesize(words, early)
        if self._stock and clip:
            self._stock.keep(words, clip, self._peaks[-1])
        return clip

    def _synthesize(self, words: str, early: Early | None) -> Clip | None:
        sentences = [phonemes for phonemes in self._voice.phonemize(words) if phonemes]
        sounds = [self._sentence(phonemes, early if len(sentences) == 1 else None) for phonemes in sentences]
        samples = self._from_first_sound(np.concatenate([silence(0), *sounds]))
        if not len(samples):
            return None
        end = np.flatnonzero(np.abs(samples) > _AUDIBLE)[-1] + self._rate // 20
        pause = silence(0.2 if words.endswith((".", "?", "!")) else 0.05, self._rate)
        return Clip(np.concatenate([samples[:end], pause]), self._rate)

    def _sentence(self, phonemes: list[str], early: Early | None) -> Samples:
        sound = frames = cast(
            Samples, self._voice.phoneme_ids_to_audio(self._voice.phonemes_to_ids(phonemes), self._config)
        )
        if self._vocoder:
            if early and self._peaks and frames.shape[1] > 2 * _OPENING_FRAMES:
                return self._opening_first(self._vocoder, frames, early)
            sound = self._vocoder(frames, 0, frames.shape[1])
        self._peaks.append(_peak(sound))
        return sound * (_VOLUME / _peak(sound))

    def _opening_first(self, vocoder: Vocoder, frames: Samples, early: Early) -> Samples:
        started = time.monotonic()
        count = frames.shape[1]
        opening = vocoder(frames, 0, _OPENING_FRAMES)
        rest_takes = (time.monotonic() - started) * (count / _OPENING_FRAMES - 1)
        gain = _VOLUME / max(_peak(opening), *self._peaks)  # The sentence's own peak isn't known yet.
        audible = self._from_first_sound(opening * gain)
        # A gap in the middle of a word is worse than a later start.
        if 1.5 * rest_takes < len(audible) / self._rate:
            early(Clip(audible, self._rate))
        sound = np.concatenate([opening, vocoder(frames, _OPENING_FRAMES, count)])
        self._peaks.append(_peak(sound))
        return np.clip(sound * gain, -1, 1)

    def _from_first_sound(self, samples: Samples) -> Samples:
        loud = np.flatnonzero(np.abs(samples) > _AUDIBLE)
        return samples[max(0, loud[0] - self._rate // 50) :] if len(loud) else samples[:0]
