"""The listening thread: microphone samples in, listener events out."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from voice.echo import Echo
from voice.errors import VoiceError
from voice.events import DictationHeardOut, Level, Trouble, VoiceEvent
from voice.hearing import Hearing
from voice.hush import Batcher
from voice.listener import Ending, Listener, Reading
from voice.name import Expectation
from voice.samples import Samples, loudness
from voice.scribe import Scribe
from voice.vad import VoiceActivity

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
        self._batcher = Batcher(lambda samples: self._work.put(partial(self._hear, samples)))
        self._hearing: Hearing | None = None
        self._listener: Listener | None = None
        self._scribe: Scribe | None = None
        """While there is one, it gets the sound in the listener's place."""
        self._frames = self._readings = 0
        self._level = 0.0
        self._failed = False
        self._thread = threading.Thread(target=self._run, name="ears", daemon=True)
        self._thread.start()

    def use(self, hearing: Hearing | None) -> None:
        self._work.put(partial(self._use, hearing))

    def captured(self, samples: Samples) -> None:
        self._batcher.add(samples)

    def played(self, samples: Samples) -> None:
        self._batcher.rouse()  # The echo is found by the order in which the two arrive.
        self._work.put(partial(self._echo.played, samples))

    def invite(self, seconds: float) -> None:
        self._tell(lambda listener: listener.invite(seconds))

    def press(self) -> None:
        self._tell(Listener.press)

    def release(self, *, ends: bool) -> None:
        self._tell(partial(Listener.release, ends=ends))

    def reset(self) -> None:
        self._tell(Listener.reset)

    def begin_dictation(self) -> None:
        self._work.put(self._begin_dictation)

    def finish_dictation(self) -> None:
        """A DictationHeardOut always follows."""
        self._work.put(self._finish_dictation)

    def transcribe(self, samples: Samples) -> Future[str]:
        """Reads a piece of a recording, in its turn among what is being said."""
        if (hearing := self._hearing) is None:
            raise VoiceError("The speech models aren't loaded. Open Set-up.")
        return self._whisper.submit(lambda: hearing.read_dictation(samples).request)

    def close(self) -> None:
        self._work.put(None)
        self._thread.join()
        self._whisper.shutdown(cancel_futures=True)

    def _tell(self, action: Callable[[Listener], None]) -> None:
        self._batcher.rouse()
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
        self._hearing = hearing
        self._listener = hearing.listener(partial(self._start_reading, hearing), self._emit) if hearing else None

    def _hear(self, samples: Samples) -> None:
        for frame in self._echo.cleaned(samples):
            self._frames += 1
            if self.metering and not self._frames % _LEVEL_EVERY:
                self._meter(loudness(frame))
            if self._scribe and not self._scribe.is_over:
                self._scribe.feed(frame)
            elif self._listener:
                self._listener.feed(frame)

    def _meter(self, level: float) -> None:
        if abs(level - self._level) > _LEVEL_STEP:
            self._level = level
            self._emit(Level(level))

    def _begin_dictation(self) -> None:
        if (hearing := self._hearing) and self._listener:
            self._listener.reset()
            self._scribe = Scribe(
                VoiceActivity(), lambda samples: self._start(partial(hearing.read_dictation, samples)), self._emit
            )

    def _finish_dictation(self) -> None:
        if self._scribe and not self._scribe.is_over:
            self._scribe.finish()
        else:
            self._emit(DictationHeardOut())

    def _start_reading(
        self, hearing: Hearing, samples: Samples, expectation: Expectation, is_first: bool
    ) -> Future[Reading]:
        number = self._readings = self._readings + 1
        return self._start(
            partial(hearing.read, samples, expectation, lambda: number < self._readings, is_first=is_first)
        )

    def _start(self, read: Callable[[], Reading]) -> Future[Reading]:
        future = self._whisper.submit(self._read, read)
        future.add_done_callback(lambda _: self._work.put(self._poll))
        return future

    def _poll(self) -> None:
        if self._scribe:
            self._scribe.poll()
            self._scribe = None if self._scribe.is_over else self._scribe
        if self._listener:
            self._listener.poll()

    def _read(self, read: Callable[[], Reading]) -> Reading:
        problem = ""
        try:
            reading = read()
        except VoiceError as error:
            reading = Reading(transcript="", request="", named=False, ending=Ending.COMPLETE)
            problem = str(error)
        if problem or self._failed:
            self._failed = bool(problem)
            self._emit(Trouble("transcription", problem))
        return reading
