"""Many speakers out of a few Piper voices: other accents, vowels, paces and throats."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr
from piper import SynthesisConfig
from piper.phonemize_espeak import EspeakPhonemizer

from voice.errors import VoiceError
from voice.samples import RATE, Samples
from voice.synthesizer import load_voice

_ACCENTS = ("en-us", "en-us", "en-us", "en", "en-gb-x-rp", "en-gb-scotland", "en-029", "en-us-nyc")
_NEIGHBOURS = {
    "ə": "ɐʌɪɛɑ", "ɐ": "əʌæɑɛ", "ɪ": "iəɛ", "ɛ": "eæɪ", "æ": "aɛɑ", "ɑ": "aɔʌ", "ɔ": "oɑɒ", "ʌ": "ɐɑə",
    "ɒ": "ɑɔ", "ʊ": "uə", "ɹ": "ɾ", "t": "ɾ", "ɾ": "td", "z": "s", "s": "z", "v": "wb", "w": "v", "ᵻ": "ɪə",
}  # fmt: skip
_SHIFTS = 0.12


class Speakers:
    """Says a text as a randomly varied speaker. Any number of threads may use it at once."""

    def __init__(self, voices: Sequence[Path], language: str) -> None:
        self._voices = [load_voice(path, 1) for path in voices]
        # A voice of high quality takes several times as long.
        shares = np.array([0.3 if path.stem.endswith("high") else 1 for path in voices])
        self._shares = shares / shares.sum()
        self._accents = _ACCENTS if language == "en" else (*_ACCENTS[2:5], *[language] * 3)
        self._phonemizer = EspeakPhonemizer()
        self._lock = threading.Lock()

    def say(self, text: str, random: np.random.Generator) -> Samples:
        """The sound of `text`, without the quiet at either end."""
        voice = self._voices[random.choice(len(self._voices), p=self._shares)]
        sounds = [
            random.choice(list(_NEIGHBOURS[sound])) if sound in _NEIGHBOURS and random.random() < _SHIFTS else sound
            for sound in self._sounds(text, str(random.choice(self._accents)))
        ]
        style = SynthesisConfig(
            length_scale=random.uniform(0.75, 1.45),
            noise_scale=random.uniform(0.3, 1.0),
            noise_w_scale=random.uniform(0.3, 1.2),
        )
        ids = voice.phonemes_to_ids([str(sound) for sound in sounds if sound in voice.config.phoneme_id_map])
        samples = soxr.resample(np.asarray(voice.phoneme_ids_to_audio(ids, style)), voice.config.sample_rate, RATE)
        samples /= np.abs(samples).max() + 1e-6
        loud = np.flatnonzero(np.abs(samples) > 0.03)
        return np.asarray(samples[loud[0] : loud[-1] + 1] if len(loud) else samples, np.float32)

    def _sounds(self, text: str, accent: str) -> list[str]:
        with self._lock:
            try:
                sentences = self._phonemizer.phonemize(accent, text)
            except RuntimeError:  # espeak knows fewer languages than Whisper.
                sentences = self._phonemizer.phonemize("en-us", text)
        if not any(sound.isalpha() for sentence in sentences for sound in sentence):
            raise VoiceError(f"“{text}” can't be pronounced. Spell it as it sounds.")
        return [sound for sentence in sentences for sound in (*sentence, " ")][:-1]
