"""Tells the user's voice from what is left of Warden's own, after the echo has been subtracted.

It works band by band, so a bell hides only its own pitches, and a hiss that subtraction misses only the treble.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from voice.echo_path import PARTS
from voice.samples import FRAME, RATE, Samples, frames_in, silence

ONSET = frames_in(0.2)
"""Frames by which the start of a word may come before it is noticed."""
_EDGES = np.round(np.geomspace(125, 7200, 17) * FRAME / RATE).astype(int)
_WINDOW = np.hanning(FRAME).astype(np.float32)
_CLEARLY = 4.0
_BANDS = 3
_UNLEARNED = 2.0
_SPREADS = 0.003
_MISSES = 0.05
_FADES = 0.7
_QUIET = 2e-3
_LEARNS_FOR = frames_in(0.55)
_REMEMBERS = frames_in(1.2)
_STAYS = frames_in(0.4)
_SETTLED = 3
_COMPARED = _SETTLED * FRAME
_ALIKE = 0.6
_MISJUDGED = 0.5


def _bands(frame: Samples) -> NDArray[np.float64]:
    power = np.abs(np.fft.rfft(frame * _WINDOW)) ** 2
    return np.add.reduceat(power, _EDGES)[:-1].astype(np.float64)


class DoubleTalk:
    """Decides, a frame at a time, whether the user is speaking over Warden."""

    def __init__(self) -> None:
        self._played = silence((PARTS * FRAME + _COMPARED) / RATE)
        self._rest = self._echo = silence(_COMPARED / RATE)
        self._sources: deque[NDArray[np.float64]] = deque(maxlen=PARTS)
        self._leaks: deque[NDArray[np.float64]] = deque(maxlen=_REMEMBERS)
        self._noise = np.full(len(_EDGES) - 1, _QUIET)
        self._expected = np.zeros_like(self._noise)
        self._learning = _LEARNS_FOR
        self._user_frames_left = 0
        self._spoken = 0
        self.lost = False
        """Whether the last frame showed that the echo has moved, as it does when the sound stutters."""

    def doubt(self) -> None:
        """Starts to learn afresh how much echo gets through, since the volume or the delay may have changed."""
        self._learning = _LEARNS_FOR
        self._leaks.clear()

    def rest(self, heard: Samples) -> None:
        """Learns the room's noise from a frame with no echo in it."""
        self._user_frames_left = 0
        self._noise = np.maximum(_QUIET, np.minimum(self._noise * 1.02, 0.9 * self._noise + 0.3 * _bands(heard)))

    def __call__(self, rest: Samples, echo: Samples, played: Samples) -> bool:
        """Whether the user speaks."""
        self._played = np.concatenate([self._played[FRAME:], played])
        self._rest = np.concatenate([self._rest[FRAME:], rest])
        self._echo = np.concatenate([self._echo[FRAME:], echo])
        self._sources.append(_bands(played))
        source = np.max(self._sources, axis=0)
        source += _SPREADS * source.sum() + _QUIET  # A small loudspeaker adds pitches that weren't played.
        left = _bands(rest)
        usual = self._usual_leak()
        self._expected = np.maximum(_bands(echo), _FADES * self._expected)
        explained = usual * source + _MISSES * self._expected + self._noise
        stands_out = int(np.count_nonzero(left > _CLEARLY * explained)) >= _BANDS
        self.lost = stands_out and self._spoken < _SETTLED and self._is_echo()
        if self.lost:
            self._user_frames_left = 0
        elif stands_out:
            self._user_frames_left = _STAYS
        else:
            self._user_frames_left = max(0, self._user_frames_left - 1)
        self._spoken = self._spoken + 1 if self._user_frames_left else 0
        self._learning = max(0, self._learning - bool(played.any()))
        if not self._user_frames_left and played.any():
            self._leaks.append(left / source)
        elif played.any():  # Sound that goes on although Warden doesn't pause for it must in the end count as echo.
            self._leaks.append(np.minimum(left / source, 1.5 * usual))
        return bool(self._user_frames_left)

    def _usual_leak(self) -> NDArray[np.float64]:
        earlier = list(self._leaks)[:-ONSET]
        if self._learning or not earlier:
            return np.full(len(self._noise), _UNLEARNED)
        return np.asarray(np.quantile(earlier, 0.9, axis=0))

    def _is_echo(self) -> bool:
        """Whether what is left resembles something that was played, or the echo that was expected."""
        size = len(self._played)
        spectrum = np.fft.rfft(self._played) * np.fft.rfft(self._rest, size).conj()
        overlap = np.fft.irfft(spectrum, size)[: size - _COMPARED]
        energy = np.cumsum(self._played.astype(np.float64) ** 2)
        scale = np.sqrt((energy[_COMPARED:] - energy[:-_COMPARED]) * np.dot(self._rest, self._rest) + 1e-4)
        misjudged = np.dot(self._rest, self._echo) / (
            np.linalg.norm(self._rest) * np.linalg.norm(self._echo) + 1e-2
        )
        return bool(np.max(np.abs(overlap) / scale) > _ALIKE or abs(misjudged) > _MISJUDGED)
