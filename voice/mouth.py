"""The one queue that owns the speaker. Sentences are synthesized a little ahead of their playing."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from voice.errors import VoiceError
from voice.events import Speaking, Trouble
from voice.samples import Clip
from voice.speaker import Speaker, Track

_AHEAD = 3
_CLOSE_AFTER = 20.0
_RETRY_AFTER = 3.0
_TICK = 0.01
_ECHO_LASTS = 0.3
_HESITATES = 0.15

log = logging.getLogger(__name__)


@dataclass
class Line:
    """A text or clip that is queued to be played, and how much of it has been heard."""

    sound: str | Clip
    track: Track | None = None
    skipped: bool = False
    """Nothing in it could be said."""

    @property
    def done(self) -> bool:
        return self.skipped or (self.track is not None and self.track.share_played == 1)

    @property
    def heard(self) -> str:
        if not isinstance(self.sound, str):
            return ""
        share = self.track.share_played if self.track else self.skipped
        return self.sound if share > 0.9 else self.sound[: round(len(self.sound) * share) + 1].rpartition(" ")[0]


class Mouth:
    """Synthesizes and plays what Warden says, in order, on its own thread. Any thread may call its methods."""

    def __init__(self, speaker: Speaker, emit: Callable[[Speaking | Trouble], None]) -> None:
        self.synthesize: Callable[[str, Callable[[Clip], None] | None], Clip | None] | None = None
        self._speaker = speaker
        self._emit = emit
        self._device = self._opened = ""
        self._lines: deque[Line] = deque()
        self._rehearsals: deque[str] = deque()
        self._changed = threading.Condition()
        self._needed_until = 0.0
        self._speaking = self._voicing = self._closing = False
        self._problem = ""
        self._thread = threading.Thread(target=self._run, name="mouth", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            return bool(self._lines or self._speaker.waiting)

    @property
    def composing(self) -> bool:
        """Whether some of what it was told to say has yet to be synthesized."""
        with self._changed:
            return bool(self._lines) or self._voicing

    def echoes_at(self, moment: float) -> bool:
        """Whether what was last played may still have been in the air then, on the monotonic clock."""
        return moment < self._speaker.sounded_at + _ECHO_LASTS

    def use_device(self, name: str) -> None:
        self._device = name

    def say(self, sound: str | Clip) -> Line:
        """Queues a text or a clip. A Speaking(False) always follows, once all is played or hushed."""
        line = Line(sound)
        with self._changed:
            self._lines.append(line)
            if not self._speaking:
                self._speaking = True
                self._emit(Speaking(True))
            self.prepare()
        return line

    def prepare(self) -> None:
        """Open the speaker now, so that it is awake by the time that there is something to say."""
        with self._changed:
            self._needed_until = time.monotonic() + _CLOSE_AFTER
            self._changed.notify()

    def rehearse(self, phrases: list[str]) -> None:
        """Synthesize these while there is nothing else to do, in place of any still waiting."""
        with self._changed:
            self._rehearsals = deque(phrases)
            self._changed.notify()

    def hold(self, held: bool) -> None:
        self._speaker.held = held

    def hesitate(self) -> None:
        """Fall silent for as long as it takes to tell whether the user has begun to speak."""
        self._speaker.held_until = time.monotonic() + _HESITATES

    def hush(self) -> None:
        with self._changed:
            self._lines.clear()
            self._speaker.clear()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(5)

    def _run(self) -> None:
        while not self._closing:
            try:
                self._tend_speaker()
                self._step()
            except Exception as error:
                if not isinstance(error, VoiceError):
                    log.exception("Speaking failed")
                with self._changed:
                    self._needed_until = 0
                    for line in self._lines:
                        line.skipped = True
                    self.hush()
                self._speaker.close()
                self._report(str(error))
        self._speaker.close()

    def _tend_speaker(self) -> None:
        if self._speaker.stalled and self._speaker.waiting:
            raise VoiceError("The speaker stopped taking sound. Reconnect it.")
        if self.busy:
            self._needed_until = time.monotonic() + _CLOSE_AFTER
        needed = time.monotonic() < self._needed_until
        if not self._speaker.waiting and (not needed or self._opened != self._device):
            self._speaker.close()
        if needed:
            self._opened = self._opened if self._speaker.is_open else self._device
            self._speaker.open(self._opened)
            self._report("")

    def _step(self) -> None:
        with self._changed:
            if self._speaking and not self.busy:
                self._speaking = False
                self._emit(Speaking(False))
            ready = self._speaker.is_open and self._speaker.waiting < _AHEAD
            line = self._lines[0] if self._lines and ready else None
            rehearsal = self._rehearsals.popleft() if self._rehearsals and not self._speaking else None
            self._voicing = line is not None
            if line is None and rehearsal is None:
                self._wait_for_work()
                return
        if line:
            self._voice(line)
        elif rehearsal and self.synthesize:
            self.synthesize(rehearsal, None)

    def _voice(self, line: Line) -> None:
        def early(opening: Clip) -> None:
            self._play(line, self._speaker.opening(opening))

        clip = line.sound if isinstance(line.sound, Clip) else None
        if isinstance(line.sound, str) and self.synthesize:
            clip = self.synthesize(line.sound, None if self._speaker.waiting else early)
        track = self._speaker.track(clip) if clip else None
        if line.track and track:
            line.track.complete(track)
        else:
            self._play(line, track)

    def _play(self, line: Line, track: Track | None) -> None:
        with self._changed:
            if self._lines and self._lines[0] is line:  # Otherwise it was hushed meanwhile.
                self._lines.popleft()
                line.track, line.skipped = track, track is None
                if track:
                    self._speaker.play(track)

    def _wait_for_work(self) -> None:
        if self._closing or (not self._speaker.is_open and time.monotonic() < self._needed_until):
            return
        if self._speaker.is_open:
            self._changed.wait(_TICK if self._speaking else 1.0)
        elif not self._changed.wait(_RETRY_AFTER if self._problem else None):
            self.prepare()

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._problem = problem
            self._emit(Trouble("speaker", problem))
