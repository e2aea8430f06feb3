"""Plays clips in order, knows how far it has come, and reports every block that it really played."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from voice.devices import BLOCKS_A_SECOND, Devices
from voice.samples import RATE, Clip, Samples, silence

# Speakers that were asleep swallow this much.
_LEAD_IN = round(0.3 * BLOCKS_A_SECOND)
_STALLED_AFTER = 3.0
_NOTHING = silence(1 / BLOCKS_A_SECOND)


@dataclass
class Track:
    """A clip cut into blocks for the speaker, and how far it has been played."""

    blocks: Samples
    reference: Samples
    """The same blocks at the microphone's rate."""
    audible: int
    """How many blocks come before its closing pause."""
    position: int = 0
    whole: bool = True
    """False while it is only the opening of a clip."""

    @property
    def share_played(self) -> float:
        return min(1.0, self.position / len(self.blocks)) if self.whole else 0.0

    def complete(self, whole: "Track") -> None:
        """Replaces the opening with the whole clip. The order of the assignments matters: it may be playing."""
        self.reference, self.audible = whole.reference, whole.audible
        self.blocks = whole.blocks
        self.whole = True


def _in_blocks(samples: Samples, size: int, count: int) -> Samples:
    return np.pad(samples, (0, max(0, size * count - len(samples))))[: size * count].reshape(count, size)


class Speaker:
    """Owns the output stream, and plays the queued tracks on it.

    `held`, `held_until` and `clear` are for any thread. The rest belongs to the thread that owns the speaker.
    """

    def __init__(self, devices: Devices, played: Callable[[Samples], None]) -> None:
        self.held = False
        self.held_until = self.sounded_at = 0.0
        self._devices = devices
        self._played = played
        self._tracks: deque[Track] = deque()
        self._stream: Any = None
        self._lead_in = 0
        self._last_block = 0.0

    @property
    def waiting(self) -> int:
        return len(self._tracks)

    @property
    def is_open(self) -> bool:
        return self._stream is not None

    @property
    def stalled(self) -> bool:
        return self.is_open and (not self._stream.active or time.monotonic() - self._last_block > _STALLED_AFTER)

    def open(self, wanted: str) -> None:
        if self.stalled:
            self.close()
        if not self.is_open:
            stream = self._devices.open("speaker", self._devices.choose("speaker", wanted), self._fill)
            self._lead_in = _LEAD_IN
            self._last_block = time.monotonic()
            self._devices.start(stream)
            self._stream = stream

    def track(self, clip: Clip) -> Track:
        count = max(1, -(-len(clip.samples) * BLOCKS_A_SECOND // clip.rate))
        return Track(
            _in_blocks(clip.at(round(self._stream.samplerate)), self._stream.blocksize, count),
            _in_blocks(clip.at(RATE), len(_NOTHING), count),
            len(np.trim_zeros(clip.samples, "b")) * BLOCKS_A_SECOND // clip.rate,
        )

    def opening(self, clip: Clip) -> Track:
        """Plays up to where the clip's cut-off end would be heard, then waits to be completed."""
        track = self.track(clip)
        return replace(track, blocks=track.blocks[:-2], whole=False)

    def play(self, track: Track) -> None:
        self._tracks.append(track)

    def clear(self) -> None:
        self._tracks = deque()
        self.held = False

    def close(self) -> None:
        self.clear()
        if self.is_open:
            self._devices.close(self._stream)
            self._stream = None

    def _fill(self, block: Samples) -> None:
        self._last_block = time.monotonic()
        tracks = self._tracks
        track = tracks[0] if tracks else None
        held = self._lead_in or self.held or self._last_block < self.held_until
        if held or not track or track.position >= len(track.blocks):
            self._lead_in = max(0, self._lead_in - 1)
            block.fill(0)
            self._played(_NOTHING)
        else:
            if track.position < track.audible:
                self.sounded_at = self._last_block
            block[:] = track.blocks[track.position]
            self._played(track.reference[track.position])
            track.position += 1
        if track and track.share_played == 1:
            tracks.popleft()
