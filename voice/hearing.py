"""The models that turn sound into a request, put together the same way for a microphone and for a file."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from voice.events import Addressed, Heard, ListenerEvent, NameAlone
from voice.listener import Ending, Listener, Reader, Reading
from voice.name import Expectation, Name
from voice.samples import Samples, frames_of, silence
from voice.vad import VoiceActivity

ASK_WITHIN = 6.0
"""Seconds that Warden waits for the request after its name alone."""


@dataclass(frozen=True)
class Hearing:
    """The wake model, Whisper and the judge of finished sentences, from which listeners are made."""

    transcribe: Callable[[Samples, str, Callable[[str], bool], Callable[[], bool]], str]
    is_wake_word: Callable[[Samples, bool], bool]
    name: Name
    judge: Callable[[str], Ending]
    confirm: bool = True
    """False for a wake model whose phrase isn't known, so that Whisper can't vouch for it."""
    pace: Callable[[], float] = lambda: 0.0
    sounded_unfinished: Callable[[], bool] = lambda: False
    """Whether the sound that was last transcribed suggests more to come, whatever its words."""
    transcribe_dictation: Callable[[Samples], str] = lambda _: ""
    trails_off: Callable[[str], bool] = lambda _: False
    """Whether dictated words stop short of a sentence's end."""

    def read(
        self,
        samples: Samples,
        expectation: Expectation,
        outdated: Callable[[], bool] = lambda: False,
        *,
        is_first: bool = True,
    ) -> Reading:
        """Transcribes the speech, finds the name in it, and judges whether the request is finished.

        `outdated` says that a reading of more speech waits behind this one, which then gets no second attempt.
        It is dropped as soon as possible, unless it `is_first` and so settles whether the name was said.
        """

        def will_do(transcript: str) -> bool:
            """Whether a transcript is good enough despite a low confidence.

            The name alone always comes with a low confidence, and a whole reflex is no chance result.
            """
            rest = self.name.after(transcript, expectation)
            if outdated() or (rest is None and expectation is Expectation.WOKEN and self.confirm):
                return True
            return rest == "" or self.judge(transcript if rest is None else rest) is Ending.COMPLETE

        def is_dropped() -> bool:
            return not is_first and outdated()

        started = time.monotonic()
        hint = self.name.hint if self.confirm else ""
        transcript = self.transcribe(
            samples, hint if expectation is Expectation.CONFIRMED else "", will_do, is_dropped
        )
        rest = self.name.after(transcript, expectation)
        # Shown the name, Whisper is apt to hear it anywhere. So it is shown only to settle a near miss.
        doubtful = rest is None and hint and expectation is Expectation.WOKEN
        if doubtful and self.name.after(transcript, Expectation.CONFIRMED) is not None:
            transcript = self.transcribe(samples, hint, will_do, is_dropped)
            rest = self.name.after(transcript, expectation)
        request = transcript if rest is None else rest
        named = rest is not None or (expectation is not Expectation.NONE and not self.confirm)
        ending = self.judge(request) if request else Ending.LIKELY
        if request and ending is Ending.LIKELY and self.sounded_unfinished():
            ending = Ending.UNSURE
        return Reading(transcript, request, named, ending, time.monotonic() - started)

    def read_dictation(self, samples: Samples) -> Reading:
        text = self.transcribe_dictation(samples)
        return Reading(text, text, False, Ending.UNFINISHED if self.trails_off(text) else Ending.LIKELY)

    def listener(self, read: Reader, emit: Callable[[ListenerEvent], None]) -> Listener:
        return Listener(VoiceActivity(), self.is_wake_word, read, emit, self.pace)

    def patient_listener(self, emit: Callable[[ListenerEvent], None]) -> Listener:
        """A listener for recordings, which takes no further frame until Whisper has read."""

        def read(samples: Samples, expectation: Expectation, is_first: bool) -> Future[Reading]:
            future: Future[Reading] = Future()
            future.set_result(self.read(samples, expectation, is_first=is_first))
            return future

        return Listener(VoiceActivity(), self.is_wake_word, read, emit)

    def listen_to(self, recording: Samples) -> tuple[bool, list[Heard]]:
        """Whether a recording wakes Warden, and the requests in it."""
        events: list[ListenerEvent] = []

        def note(event: ListenerEvent) -> None:
            events.append(event)
            if isinstance(event, NameAlone):
                listener.invite(ASK_WITHIN)

        listener = self.patient_listener(note)
        for frame in frames_of(np.concatenate([silence(1), recording, silence(3)])):
            listener.feed(frame)
        return Addressed() in events, [event for event in events if isinstance(event, Heard)]
