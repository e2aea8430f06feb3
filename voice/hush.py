"""Notices when the room is quiet, so that listening to it costs next to nothing."""

import threading
from collections import deque
from collections.abc import Callable

import numpy as np

from voice.samples import RATE, Samples

_STIRS = 2.5
_NOTHING = 1e-9
_REMEMBERED_BLOCKS = 120
_DOZES_AFTER = 2 * RATE
_LONGEST_BATCH = RATE // 4


class NoiseFloor:
    """The room's quietest in the last few seconds."""

    def __init__(self) -> None:
        self._powers: deque[float] = deque(maxlen=_REMEMBERED_BLOCKS)

    def is_hushed(self, block: Samples) -> bool:
        """Takes the next block of sound, and says whether it is hardly louder than the floor."""
        power = float(np.dot(block, block)) / max(len(block), 1)
        self._powers.append(power)
        return power <= _STIRS * min(self._powers) + _NOTHING


class Batcher:
    """Passes a quiet room's sound on in batches, since waking a thread costs more than the work on one block.

    Any louder block is passed on at once, with all that came before it.
    """

    def __init__(self, deliver: Callable[[Samples], None]) -> None:
        self._deliver = deliver
        self._floor = NoiseFloor()
        self._held: list[Samples] = []
        self._hushed = 0
        self._lock = threading.Lock()

    def add(self, block: Samples) -> None:
        with self._lock:
            self._hushed = self._hushed + len(block) if self._floor.is_hushed(block) else 0
            self._held.append(block)
            if self._hushed < _DOZES_AFTER or sum(map(len, self._held)) >= _LONGEST_BATCH:
                self._pass_on()

    def rouse(self) -> None:
        """Passes on what is held, and holds nothing back until the room has been quiet again."""
        with self._lock:
            self._hushed = 0
            self._pass_on()

    def _pass_on(self) -> None:
        if self._held:
            self._deliver(np.concatenate(self._held))
            self._held.clear()
