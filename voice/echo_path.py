"""Learns how the speaker's sound reaches the microphone, and subtracts it.

This is a partitioned Kalman filter in the frequency domain. It leaves other sound untouched.
"""

import numpy as np

from voice.samples import FRAME, Samples

PARTS = 18
"""How many frames of delay and reverberation the filter covers."""
_UNKNOWN = 0.5
_DRIFT = 0.02
_FLOOR = 1e-6


class EchoPath:
    """An adaptive filter that predicts the echo of what was played."""

    def __init__(self) -> None:
        self._played = np.zeros((PARTS, FRAME + 1), np.complex64)
        self._filter = np.zeros_like(self._played)
        self._doubt = np.full(self._played.shape, _UNKNOWN, np.float32)
        self._near = np.zeros(FRAME + 1, np.float32)
        self._last = np.zeros(FRAME, np.float32)

    def doubt(self) -> None:
        """Raises the filter's uncertainty, so that it adapts quickly: the volume or delay may have changed."""
        strength = np.abs(self._filter) ** 2
        self._doubt += (strength + np.roll(strength, 1, 0) + np.roll(strength, -1, 0)) / 2 + _UNKNOWN / 100
        np.minimum(self._doubt, _UNKNOWN + strength, out=self._doubt)

    def subtract(self, heard: Samples, played: Samples) -> Samples:
        self._played = np.roll(self._played, 1, 0)
        self._played[0] = np.fft.rfft(np.concatenate([self._last, played]))
        self._last = played
        echo = np.fft.irfft((self._played * self._filter).sum(0))[FRAME:]
        rest: Samples = (heard - echo).astype(np.float32)
        error = np.fft.rfft(np.pad(rest, (FRAME, 0)))
        played_power = np.abs(self._played) ** 2
        unsure = (self._doubt * played_power).sum(0)
        self._near = 0.5 * self._near + 0.5 * np.abs(error) ** 2
        gain = self._doubt / (unsure + 2 * self._near + _FLOOR)
        step = np.fft.irfft(gain * self._played.conj() * error)
        self._filter += np.fft.rfft(step[:, :FRAME], 2 * FRAME)
        self._doubt *= 1 - 0.5 * gain * played_power
        self._doubt += _DRIFT * np.abs(self._filter) ** 2 * (played_power > _FLOOR)
        return rest
