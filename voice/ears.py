"""The listening thread: microphone samples in, listener events out."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from voice.echo import Echo
from voice.errors import VoiceError
from voice.events import Level, Trouble, VoiceEvent
from voice.hearing import Hearing
from voice.listener import Ending, Listener, Reading
from voice.name import Expectation
from voice.samples import Samples, loudness

_LEVEL_EVERY = 2
_LEVEL_STEP = 0.02

log = logging.getLogger(__name__)


class Ears:
    """Removes the echo from the microphone's sound, feeds it to the listener, and has Whisper transcribe.

    Every method may be called from any thread. The work is done in order on the listening thread.
    """

    def __init__(self, emit: Callable[[VoiceEvent], None]) -> None:
        self.metering = False
        """Whether anyone is looking at the level."""
        self._emit = emit
        self._work: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._whisper = ThreadPoolExecutor(1, "whisper")
        self._echo = Echo()
        self._listener: Listener | None = None
        self._frames = self._readings = 0
        self._level = 0.0
        self._failed = False
        self._thread = threading.Thread(target=self._run, name="ears", daemon=True)
        self._thread.start()

    def use(self, hearing: Hearing | None) -> None:
        self._work.put(partial(self._use, hearing))

    def captured(self, samples: Samples) -> None:
        self._work.put(partial(self._hear, samples))

    def played(self, samples: Samples) -> None:
        self._work.put(partial(self._echo.played, samples))

    def invite(self, seconds: float) -> None:
        self._tell(lambda listener: listener.invite(seconds))

    def press(self) -> None:
        self._tell(Listener.press)

    def release(self, *, ends: bool) -> None:
        self._tell(partial(Listener.release, ends=ends))

    def reset(self) -> None:
        self._tell(Listener.reset)

    def close(self) -> None:
        self._work.put(None)
        self._thread.join()
        self._whisper.shutdown(cancel_futures=True)

    def _tell(self, action: Callable[[Listener], None]) -> None:
        self._work.put(lambda: action(self._listener) if self._listener else None)

    def _run(self) -> None:
        while work := self._work.get():
            try:
                work()
            except Exception:
                log.exception("Listening failed")
                if self._listener:
                    self._listener.reset()

    def _use(self, hearing: Hearing | None) -> None:
        if self._listener:
            self._listener.reset()
        self._listener = hearing.listener(partial(self._start_reading, hearing), self._emit) if hearing else None

    def _hear(self, samples: Samples) -> None:
        for frame in self._echo.cleaned(samples):
            self._frames += 1
            if self.metering and not self._frames % _LEVEL_EVERY:
                self._meter(loudness(frame))
            if self._listener:
                self._listener.feed(frame)

    def _meter(self, level: float) -> None:
        if abs(level - self._level) > _LEVEL_STEP:
            self._level = level
            self._emit(Level(level))

    def _start_reading(self, hearing: Hearing, samples: Samples, expectation: Expectation) -> Future[Reading]:
        self._readings += 1
        future = self._whisper.submit(self._read, hearing, samples, expectation, self._readings)
        future.add_done_callback(lambda _: self._tell(Listener.poll))
        return future

    def _read(self, hearing: Hearing, samples: Samples, expectation: Expectation, number: int) -> Reading:
        problem = ""
        try:
            reading = hearing.read(samples, expectation, lambda: number < self._readings)
        except VoiceError as error:
            reading = Reading(transcript="", request="", named=False, ending=Ending.COMPLETE)
            problem = str(error)
        if problem or self._failed:
            self._failed = bool(problem)
            self._emit(Trouble("transcription", problem))
        return reading
