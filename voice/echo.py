"""Takes Warden's own sound out of what the microphone hears.

WebRTC's canceller lets no echo through, but while Warden speaks it swallows the user's words too. So
wherever clearly more is left after a plain subtraction than echo could explain, that is passed on instead.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np
from pywebrtc_audio import EchoCanceller

from voice.echo_path import PARTS, EchoPath
from voice.samples import FRAME, RATE, Samples, frames_in, silence

_BLOCK = RATE // 100
_MOST_AHEAD = RATE
_CLEARLY = 3.0
_QUIET = 1e-6
_CREEP = 1.5
_STAYS = frames_in(0.4)
_ONSET = frames_in(0.2)
_LEARNS_FOR = frames_in(0.55)
_REMEMBERS = frames_in(4)
_FADES = 0.98
_TRACE = 0.1
_LEAKS = 0.03


class Echo:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._path = EchoPath()
        self._played = self._heard = self._paired = self._suppressed = silence(0)
        self._residues: deque[float] = deque(maxlen=_REMEMBERS)
        self._doubted: deque[tuple[Samples, Samples]] = deque(maxlen=_ONSET)
        self._echo = 0.0
        self._ringing = self._learning = self._user = 0

    def played(self, samples: Samples) -> None:
        """Tell it what went to the speaker, silence included, as it goes."""
        self._played = np.concatenate([self._played, samples])[-_MOST_AHEAD:]

    def cleaned(self, samples: Samples) -> Iterator[Samples]:
        """Gives back whole frames, and keeps the rest for the next call.

        When the user begins to speak, the last few frames are mended in place, so that whoever kept them
        has the first word whole.
        """
        done = len(self._suppressed)
        self._heard = np.concatenate([self._heard, samples])
        size = (len(self._heard) - done) // _BLOCK * _BLOCK
        played, ready = np.zeros(size, np.float32), self._played[:size]
        played[: len(ready)], self._played = ready, self._played[size:]
        heard = self._heard[done : done + size]
        self._paired = np.concatenate([self._paired, played])
        if size and (self._ringing or self._paired.any()):
            heard = self._canceller.process(heard, played)
        self._suppressed = np.concatenate([self._suppressed, heard])
        while len(self._suppressed) >= FRAME:
            yield self._frame(self._heard[:FRAME], self._paired[:FRAME], self._suppressed[:FRAME])
            self._heard, self._paired = self._heard[FRAME:], self._paired[FRAME:]
            self._suppressed = self._suppressed[FRAME:]

    def _frame(self, heard: Samples, played: Samples, suppressed: Samples) -> Samples:
        if played.any():
            if not self._ringing:
                self._path.doubt()
                self._learning = _LEARNS_FOR
                self._residues.clear()
            self._ringing = PARTS + 2
        elif self._ringing:
            self._ringing -= 1
        else:
            self._user = 0
            return heard
        rest = self._path.subtract(heard, played)
        power = float(np.mean(rest**2))
        self._learning = max(0, self._learning - 1)
        # The newest residues are left out: they may be the start of the user's first word.
        earlier = np.array(self._residues)[::-1][_ONSET:]
        self._echo = max(float(np.mean((heard - rest) ** 2)), 0.8 * self._echo)
        usual = (earlier * _FADES ** np.arange(len(earlier))).max(initial=_LEAKS * self._echo)
        self._user = _STAYS if power > _CLEARLY * usual + _QUIET and not self._learning else max(0, self._user - 1)
        if not self._user:
            self._residues.append(power)
            given = suppressed * (np.mean(suppressed**2) > _TRACE * max(usual, power))
            self._doubted.append((given, rest))
            return given
        while self._doubted:
            given, whole = self._doubted.pop()
            given[:] = whole
        if self._ringing > PARTS:
            # Sound that goes on although Warden doesn't pause for it must in the end count as echo.
            self._residues.append(min(power, usual * _CREEP))
        return rest
