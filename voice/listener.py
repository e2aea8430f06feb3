"""Decides, a frame at a time, when a request begins and ends. Its only clock is the frames.

Whisper starts at every short pause, while it is still open whether the speaker has finished. If they go
on, that reading is thrown away; if not, its words say how much longer to wait.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum

import numpy as np

from voice.events import (
    Addressed,
    Heard,
    InvitationLapsed,
    ListenerEvent,
    NameAlone,
    SpeechBegan,
    Stirred,
    Unheard,
    Woke,
)
from voice.name import Expectation
from voice.samples import FRAME, RATE, Samples, frames_in

MAX_SECONDS = 45
_BEFORE_NAME = frames_in(2.5)
_LEAD = frames_in(0.4)
_GAP = frames_in(0.5)
_ONSET = 3
_READ_AFTER = frames_in(0.1)
_PATIENCE = 1.25
_AFTER_THE_NAME = frames_in(0.5)


class Ending(Enum):
    """How finished the words so far are, and the seconds of silence that then end the request."""

    COMPLETE = 0.3
    LIKELY = 0.4
    UNJUDGED = 0.8
    UNSURE = 1.25
    UNFINISHED = 1.6


@dataclass(frozen=True)
class Reading:
    """What Whisper made of the speech so far: its words, whether they had the name, and how finished they are."""

    transcript: str
    request: str
    named: bool
    ending: Ending
    seconds: float = 0.0


Reader = Callable[[Samples, Expectation, bool], Future[Reading]]
"""Starts to transcribe. It is told whether this is the first reading of its utterance."""


@dataclass
class _Utterance:
    frames: list[Samples]
    woken: bool
    needs_name: bool
    age: int = 0
    named: bool = False
    released: bool = False
    name_ends: int = 0
    """Where the first reading ended, if that was at a pause."""
    name_dropped: bool = False
    longest_pause: int = 0
    """The frames of the longest pause so far. Someone who has halted once is likely to do so again."""
    reading: Future[Reading] | None = None
    """The reading of all that has been said so far."""
    first_reading: Future[Reading] | None = None
    """Kept even when speech goes on, because it settles whether the name was said."""

    @property
    def expectation(self) -> Expectation:
        if self.name_dropped:
            return Expectation.NONE
        if self.named:
            return Expectation.CONFIRMED
        return Expectation.WOKEN if self.woken else Expectation.NONE

    @property
    def closed(self) -> bool:
        """Whether it is over, whatever its words."""
        return self.released or self.age >= frames_in(MAX_SECONDS)


class Listener:
    """The state machine that takes frames of sound, and emits events as a request begins and ends."""

    def __init__(
        self,
        is_speech: Callable[[Samples], bool],
        is_wake_word: Callable[[Samples, bool], bool],
        read: Reader,
        emit: Callable[[ListenerEvent], None],
        pace: Callable[[], float] = lambda: 0.0,
    ) -> None:
        """`pace` is about how many seconds a reading takes."""
        self._pace = pace
        self._is_speech = is_speech
        self._is_wake_word = is_wake_word
        self._read = read
        self._emit = emit
        self._recent: deque[Samples] = deque(maxlen=_BEFORE_NAME)
        self._utterance: _Utterance | None = None
        self._invited = 0
        self._pressed = False
        self._quiet = _BEFORE_NAME
        self._spoken = 0
        self._since_gap = 0

    @property
    def busy(self) -> bool:
        return self._utterance is not None

    def invite(self, seconds: float) -> None:
        """For this long, speech needs no name. Zero ends the invitation."""
        self._invited = frames_in(seconds)

    def press(self) -> None:
        """Notes that the talk key is down. While it is, no pause ends the request."""
        self._pressed = True

    def release(self, *, ends: bool) -> None:
        self._pressed = False
        if ends and self._utterance:
            self._utterance.released = True

    def reset(self) -> None:
        """Forget what is being said."""
        self._recent.clear()
        self._invited = 0
        self._pressed = False
        if self._utterance:
            self._finish(Unheard())

    def feed(self, frame: Samples) -> None:
        speech = self._is_speech(frame)
        # Once it has fired, the wake model may rest and leave the processor to Whisper.
        woke = self._is_wake_word(frame, speech and not (self._utterance and self._utterance.woken))
        self._recent.append(frame)
        self._since_gap = 1 if speech and self._quiet >= _GAP else self._since_gap + 1
        if speech and self._utterance and self._utterance.age - self._quiet >= _AFTER_THE_NAME:
            self._utterance.longest_pause = max(self._utterance.longest_pause, self._quiet)
        self._quiet = 0 if speech else self._quiet + 1
        self._spoken = self._spoken + 1 if speech else 0
        if self._utterance:
            self._utterance.woken |= woke
            self._extend(self._utterance, frame)
        elif self._invited and self._spoken >= _ONSET:
            self._begin(min(self._since_gap, self._spoken + _GAP), woke, SpeechBegan)
        elif woke:
            self._begin(self._since_gap, woke, Woke)
        elif self._invited and self._spoken == 1:
            self._emit(Stirred())
        elif self._invited and not self._pressed:
            self._invited -= 1
            if not self._invited:
                self._emit(InvitationLapsed())
        self.poll()

    def poll(self) -> None:
        """Act on any reading that has come in."""
        utterance = self._utterance
        if utterance is None:
            return
        first = utterance.first_reading
        latest = utterance.reading
        if first and first.done() and not utterance.named:
            utterance.named = first.result().named
            if utterance.named:
                if utterance.name_ends and not first.result().request:  # Each word that Whisper writes costs time.
                    utterance.frames = utterance.frames[utterance.name_ends - _READ_AFTER :]
                    utterance.name_dropped = True
                self._emit(Addressed())
            elif utterance.needs_name:
                self._finish(Unheard())
                return
        if not (latest and latest.done()):
            return
        reading = latest.result()
        halting = min(_PATIENCE * utterance.longest_pause, frames_in(Ending.UNJUDGED.value))
        if not utterance.closed and (self._pressed or self._quiet < max(frames_in(reading.ending.value), halting)):
            return
        named = utterance.named or reading.named
        if reading.request:
            self._finish(Heard(reading.request, named, reading.transcript, reading.seconds))
        else:
            self._finish(NameAlone() if named else Unheard())

    def _begin(self, frames_back: int, woke: bool, kind: type[SpeechBegan | Woke]) -> None:
        frames = list(self._recent)[-(frames_back + _LEAD) :]
        self._utterance = _Utterance(frames, woke, needs_name=kind is Woke)
        self._emit(kind(frames_back * FRAME / RATE))

    def _extend(self, utterance: _Utterance, frame: Samples) -> None:
        utterance.age += 1
        full = utterance.closed
        if not full:
            utterance.frames.append(frame)
            if self._spoken and utterance.reading:
                if utterance.reading is not utterance.first_reading:
                    utterance.reading.cancel()
                utterance.reading = None
        # A reading can't be stopped. On a slow computer, one of the name alone would hold up the one that counts.
        pace = min(self._pace(), 1.0)
        at_comma = utterance.woken and not utterance.first_reading and utterance.age - self._quiet < _AFTER_THE_NAME
        pause = max(_READ_AFTER, frames_in(pace / 2) if at_comma else 0)
        if not utterance.reading and (full or self._quiet >= pause):
            utterance.reading = self._start_reading(utterance)
            if not utterance.first_reading:
                utterance.first_reading = utterance.reading
                utterance.name_ends = len(utterance.frames)
        elif utterance.needs_name and not utterance.first_reading and utterance.age >= frames_in(max(1, 4 * pace)):
            utterance.first_reading = self._start_reading(utterance)

    def _start_reading(self, utterance: _Utterance) -> Future[Reading]:
        return self._read(np.concatenate(utterance.frames), utterance.expectation, not utterance.first_reading)

    def _finish(self, event: Heard | NameAlone | Unheard) -> None:
        self._utterance = None
        self._recent.clear()
        if not isinstance(event, Unheard):
            self._invited = 0
        self._emit(event)
