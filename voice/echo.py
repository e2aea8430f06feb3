"""Takes Warden's own sound out of what the microphone hears.

WebRTC's canceller lets little echo through, but while Warden speaks it swallows most of the user's words too.
So wherever clearly more is left after a plain subtraction than echo could explain, that is passed on instead.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np
from pywebrtc_audio import EchoCanceller

from voice.double_talk import ONSET, DoubleTalk
from voice.echo_path import PARTS, EchoPath
from voice.samples import FRAME, RATE, Samples, silence

_BLOCK = RATE // 100
_MOST_AHEAD = RATE
_TRACE = 0.2
_FAINT = 0.05


def _power(frame: Samples) -> float:
    return float(np.dot(frame, frame))


class Echo:
    """Pairs what the microphone hears with what was played, and yields frames without the echo."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._path = EchoPath()
        self._played = self._heard = self._paired = self._suppressed = silence(0)
        self._user_speaks = DoubleTalk()
        self._doubted: deque[tuple[Samples, Samples]] = deque(maxlen=ONSET)
        self._ringing = 0

    def played(self, samples: Samples) -> None:
        """Takes note of what went to the speaker. Call it as the sound goes out, silence included."""
        self._played = np.concatenate([self._played, samples])[-_MOST_AHEAD:]

    def cleaned(self, samples: Samples) -> Iterator[Samples]:
        """Gives back whole frames, and keeps the rest for the next call.

        When the user begins to speak, the last few frames are mended in place, so that whoever kept them
        has the first word whole.
        """
        done = len(self._suppressed)
        self._heard = np.concatenate([self._heard, samples])
        size = (len(self._heard) - done) // _BLOCK * _BLOCK
        played = np.zeros(size, np.float32)
        ready = self._played[:size]
        played[: len(ready)] = ready
        self._played = self._played[size:]
        heard = self._heard[done : done + size]
        self._paired = np.concatenate([self._paired, played])
        if size and (self._ringing or self._paired.any()):
            heard = self._canceller.process(heard, played)
        self._suppressed = np.concatenate([self._suppressed, heard])
        while len(self._suppressed) >= FRAME:
            yield self._frame(self._heard[:FRAME], self._paired[:FRAME], self._suppressed[:FRAME])
            self._heard = self._heard[FRAME:]
            self._paired = self._paired[FRAME:]
            self._suppressed = self._suppressed[FRAME:]

    def _frame(self, heard: Samples, played: Samples, suppressed: Samples) -> Samples:
        if played.any():
            if not self._ringing:
                self._path.doubt()
            self._ringing = PARTS + 2
        elif self._ringing:
            self._ringing -= 1
        else:
            self._user_speaks.rest(heard)
            self._doubted.clear()
            return heard
        rest = self._path.subtract(heard, played)
        if not self._user_speaks(rest, heard - rest, played):
            if self._user_speaks.lost:
                self._path.doubt()
                self._user_speaks.doubt()
            # When the delay has changed, the canceller passes echo that subtraction has already removed.
            kept = _TRACE * _power(heard) + _FAINT < _power(suppressed) < 1.2 * _power(rest)
            given = suppressed.copy() if kept else np.zeros_like(suppressed)
            self._doubted.append((given, rest))
            return given
        while self._doubted:
            given, whole = self._doubted.pop()
            given[:] = whole
        return rest
