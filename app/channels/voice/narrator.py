"""Reads a long text aloud, a sentence at a time, and keeps the place when it is interrupted."""

import asyncio
import math
import re
import time
from collections import deque
from collections.abc import Callable

from agents.platform.waiting import Wakeup
from voice.mouth import Line, Mouth

_AHEAD = 2
_TICK = 0.05
_STILL_MEANT_FOR = 15
"""Seconds after an interruption in which "pause" and "skip" are about the reading, and not about music."""
_KEPT_FOR = 1800
_SENTENCE = re.compile(r"(?s)\S.{0,400}?(?:[.!?…][\"”’)]*(?=\s+[^\sa-z])|\n\s*\n|\Z)|\S.{0,300}\s|\S{1,300}")


class Narrator:
    """Gives the mouth the next sentences whenever nobody else needs it."""

    def __init__(self, mouth: Mouth, must_wait: Callable[[], bool], changed: Callable[[], None]) -> None:
        """`must_wait` is whether Warden is still answering."""
        self.is_playing = False
        self._mouth = mouth
        self._must_wait = must_wait
        self._changed = changed
        self._sentences: list[str] = []
        self._at = 0
        self._lines: deque[Line] = deque()
        self._stopped_at = -math.inf
        self._wakeup = Wakeup()

    @property
    def is_reading(self) -> bool:
        return self.is_playing or (self.has_more and time.monotonic() - self._stopped_at < _STILL_MEANT_FOR)

    @property
    def has_more(self) -> bool:
        return self._at < len(self._sentences) and (
            self.is_playing or time.monotonic() - self._stopped_at < _KEPT_FOR
        )

    def read(self, text: str) -> None:
        self.pause()
        self._sentences = [" ".join(each.split()) for each in _SENTENCE.findall(text)]
        self._at = 0
        self.go_on(0)

    def pause(self) -> None:
        if self.is_playing:
            self.is_playing = False
            self._stopped_at = time.monotonic()
        if self._lines:
            self._lines.clear()
            self._mouth.hush()

    def forget(self) -> None:
        self.pause()
        self._sentences = []

    def go_on(self, sentences: int) -> None:
        self.pause()
        self._at = max(0, self._at + sentences)
        self.is_playing = True
        self._wakeup.set()

    async def run(self) -> None:
        while True:
            await self._wakeup.sleep(_KEPT_FOR)
            while self.is_playing:
                self._step()
                await asyncio.sleep(_TICK)
            if not self.has_more:
                self._sentences = []

    def _step(self) -> None:
        while self._lines and self._lines[0].done:
            self._lines.popleft()
            self._at += 1
        if self._at >= len(self._sentences):
            self.is_playing = False
            self._changed()
        elif (
            self._lines and not self._mouth.busy and not self._lines[0].done
        ):  # Something else has hushed the mouth.
            self.pause()
            self._changed()
        elif self._lines or not (self._must_wait() or self._mouth.busy):
            ahead = self._sentences[self._at + len(self._lines) : self._at + _AHEAD]
            self._lines += map(self._mouth.say, ahead)
            self._changed()
