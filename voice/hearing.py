"""The models that turn sound into a request, put together the same way for a microphone and for a file."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from voice.events import Addressed, Heard, ListenerEvent, NameAlone
from voice.listener import Ending, Listener, Reader, Reading
from voice.name import Name
from voice.samples import Samples, frames_of, silence
from voice.vad import VoiceActivity

ASK_WITHIN = 6.0
"""Seconds that Warden waits for the request after its name alone."""


@dataclass(frozen=True)
class Hearing:
    transcribe: Callable[[Samples], str]
    is_wake_word: Callable[[Samples, bool], bool]
    name: Name
    judge: Callable[[str], Ending]
    confirm: bool = True
    """False for a wake model whose phrase isn't known, so that Whisper can't vouch for it."""

    def read(self, samples: Samples, woken: bool) -> Reading:
        started = time.monotonic()
        transcript = self.transcribe(samples)
        rest = self.name.after(transcript, expected=woken)
        request = transcript if rest is None else rest
        named = rest is not None or (woken and not self.confirm)
        ending = self.judge(request) if request else Ending.LIKELY
        return Reading(transcript, request, named, ending, time.monotonic() - started)

    def listener(self, read: Reader, emit: Callable[[ListenerEvent], None]) -> Listener:
        return Listener(VoiceActivity(), self.is_wake_word, read, emit)

    def listen_to(self, recording: Samples) -> tuple[bool, list[Heard]]:
        """Whether a recording wakes Warden, and the requests in it."""
        events: list[ListenerEvent] = []

        def read(samples: Samples, woken: bool) -> Future[Reading]:
            future: Future[Reading] = Future()
            future.set_result(self.read(samples, woken))
            return future

        def note(event: ListenerEvent) -> None:
            events.append(event)
            if isinstance(event, NameAlone):
                listener.invite(ASK_WITHIN)

        listener = self.listener(read, note)
        for frame in frames_of(np.concatenate([silence(1), recording, silence(3)])):
            listener.feed(frame)
        return Addressed() in events, [event for event in events if isinstance(event, Heard)]
