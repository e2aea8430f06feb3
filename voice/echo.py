"""Takes Warden's own sound out of what the microphone hears, with WebRTC's echo canceller."""

import numpy as np
from pywebrtc_audio import EchoCanceller

from voice.samples import RATE, Samples, silence

_BLOCK = RATE // 100
_RINGS_FOR = RATE
_MOST_AHEAD = RATE


class Echo:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._played = silence(0)
        self._heard = silence(0)
        self._ringing = 0

    def played(self, samples: Samples) -> None:
        """Tell it what went to the speaker, silence included, as it goes."""
        self._played = np.concatenate([self._played, samples])[-_MOST_AHEAD:]

    def cleaned(self, samples: Samples) -> Samples:
        """Gives back whole blocks of 10 ms, and keeps the rest for the next call."""
        heard = np.concatenate([self._heard, samples])
        size = len(heard) - len(heard) % _BLOCK
        heard, self._heard = heard[:size], heard[size:]
        played, self._played = self._played[:size], self._played[size:]
        self._ringing = _RINGS_FOR if played.any() else max(0, self._ringing - size)
        if not self._ringing or not size:
            return heard
        return self._canceller.process(heard, np.pad(played, (0, size - len(played))))
