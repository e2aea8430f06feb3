"""Cuts a dictation of any length into sentences, a frame at a time. Its only clock is the frames.

Unlike the listener, it never waits for Whisper: the next sentence is collected while the last one is read.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future

import numpy as np

from voice.events import Dictated, DictationHeardOut, ScribeEvent
from voice.listener import Ending, Reading
from voice.samples import Samples, frames_in, frames_of
from voice.vad import LEAD_FRAMES, VoiceActivity

_ONSET = 3
_READ_AFTER = frames_in(0.13)
_SURELY_OVER = frames_in(Ending.UNFINISHED.value)
_GLIMPSE_EVERY = frames_in(1.5)
_LONG = frames_in(15)
"""From this length on, any pause ends the piece."""
_LONGEST = frames_in(26)


class Scribe:
    """Takes frames of sound, and emits each sentence, and now and then the words of the one being said."""

    def __init__(
        self,
        is_speech: Callable[[Samples], bool],
        read: Callable[[Samples], Future[Reading]],
        emit: Callable[[ScribeEvent], None],
    ) -> None:
        self.is_over = False
        self._is_speech = is_speech
        self._read = read
        self._emit = emit
        self._lead: deque[Samples] = deque(maxlen=LEAD_FRAMES)
        self._frames: list[Samples] = []
        self._reading: Future[Reading] | None = None
        """The reading of all that has been said of this sentence."""
        self._glimpse: Future[Reading] | None = None
        """A reading of only its start."""
        self._read_up_to = 0
        self._sentences: deque[Future[Reading]] = deque()
        self._quiet = self._spoken = 0
        self._is_finishing = False

    def feed(self, frame: Samples) -> None:
        if self._is_finishing:
            return
        speech = self._is_speech(frame)
        self._quiet = 0 if speech else self._quiet + 1
        self._spoken = self._spoken + 1 if speech else 0
        if self._frames:
            self._extend(frame)
        else:
            self._lead.append(frame)
            if self._spoken >= _ONSET:
                self._frames = [*self._lead]
                self._lead.clear()
        self.poll()

    def finish(self) -> None:
        """Ends the sentence that is being said, and takes no more."""
        self._is_finishing = True
        if self._frames:
            self._cut()
        self.poll()

    def poll(self) -> None:
        """Acts on any reading that has come in."""
        if self._reading and self._reading.done() and self._quiet >= frames_in(self._reading.result().ending.value):
            self._cut()
        while self._sentences and self._sentences[0].done():
            self._emit(Dictated(self._sentences.popleft().result().request))
        if self._glimpse and self._glimpse.done():
            self._emit(Dictated(self._glimpse.result().request, is_whole=False))
            self._glimpse = None
        if self._is_finishing and not (self._sentences or self.is_over):
            self.is_over = True
            self._emit(DictationHeardOut())

    def _extend(self, frame: Samples) -> None:
        self._frames.append(frame)
        if self._spoken and self._reading:
            self._glimpse = self._glimpse if self._reading.cancel() else self._reading
            self._reading = None
        if not self._reading and self._quiet >= _READ_AFTER:
            self._reading = self._start_reading()
        elif not (self._reading or self._glimpse or self._sentences) and self._has_said_more():
            self._glimpse = self._start_reading()
        length = len(self._frames)
        if self._quiet >= _SURELY_OVER or length >= (_LONG if self._reading else _LONGEST):
            self._cut()

    def _has_said_more(self) -> bool:
        return bool(self._spoken) and len(self._frames) - self._read_up_to >= _GLIMPSE_EVERY

    def _start_reading(self) -> Future[Reading]:
        self._read_up_to = len(self._frames)
        return self._read(np.concatenate(self._frames))

    def _cut(self) -> None:
        self._sentences.append(self._reading or self._start_reading())
        self._frames = []
        self._reading = self._glimpse = None
        self._read_up_to = 0


def pieces_of(recording: Samples) -> Iterator[tuple[Samples, float]]:
    """Each stretch of speech that Whisper can take at once, with the share of the recording that it ends at."""
    is_speech = VoiceActivity()
    frames = list(frames_of(recording))
    start = quiet = 0
    has_speech = False
    for at, frame in enumerate(frames, 1):
        quiet = 0 if is_speech(frame) else quiet + 1
        has_speech |= not quiet
        length = at - start
        if not has_speech:
            start = max(start, at - LEAD_FRAMES)
        elif quiet >= (_READ_AFTER if length >= _LONG else _SURELY_OVER) or length >= _LONGEST or at == len(frames):
            yield np.concatenate(frames[start:at]), at / len(frames)
            start = at
            has_speech = False
