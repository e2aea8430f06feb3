from concurrent.futures import Future

import numpy as np
import pytest

from voice.events import Heard, InvitationLapsed, Stirred, Unheard
from voice.listener import MAX_SECONDS, Ending, Listener, Reading
from voice.samples import FRAME, frames_in


class Scene:
    """A listener whose frames are plainly speech or not, and whose readings are given."""

    def __init__(self, *readings, pace=0.0):
        self.events, self._readings, self._wakes = [], list(readings), False
        self.listener = Listener(
            lambda frame: frame[0] > 0, self._woke, self._read, self.events.append, lambda: pace
        )

    def _woke(self, *_):
        woke, self._wakes = self._wakes, False
        return woke

    def _read(self, *_):
        text, ending = self._readings.pop(0) if len(self._readings) > 1 else self._readings[0]
        (future := Future()).set_result(Reading(text, text, not text.startswith("other"), ending))
        return future

    def passes(self, seconds, *, speech=False, wakes=False):
        self._wakes = wakes
        for _ in range(frames_in(seconds)):
            self.listener.feed(np.full(FRAME, speech, np.float32))
        return [event.text for event in self.events if isinstance(event, Heard)]


def test_a_complete_request_ends_early():
    scene = Scene(("a timer for ten minutes", Ending.COMPLETE))
    scene.passes(0.8, speech=True, wakes=True)
    assert scene.passes(0.35) == ["a timer for ten minutes"]


def test_an_unfinished_request_outlasts_a_pause_and_someone_who_has_halted_is_given_longer():
    scene = Scene(("a timer for", Ending.UNFINISHED), ("a timer for ten minutes", Ending.COMPLETE))
    scene.passes(0.8, speech=True, wakes=True)
    assert scene.passes(1.2) == []
    scene.passes(0.5, speech=True)
    assert scene.passes(0.6) == []
    assert scene.passes(0.25) == ["a timer for ten minutes"]


def test_a_guess_that_later_speech_overturns_is_never_given_out():
    scene = Scene(("mute", Ending.COMPLETE), ("mute the microphone", Ending.COMPLETE))
    scene.passes(0.8, speech=True, wakes=True)
    scene.passes(0.2)
    scene.passes(0.5, speech=True)
    assert scene.passes(2) == ["mute the microphone"]


def test_without_the_name_a_wake_comes_to_nothing():
    scene = Scene(("other words", Ending.COMPLETE))
    scene.passes(0.8, speech=True, wakes=True)
    assert scene.passes(2) == []
    assert scene.events[-1] == Unheard()


def test_talk_that_never_ends_is_cut_and_an_invitation_lapses():
    scene = Scene(("on and on", Ending.UNFINISHED))
    assert scene.passes(MAX_SECONDS + 1, speech=True, wakes=True) == ["on and on"]
    scene.listener.invite(2)
    scene.passes(2.1)
    assert scene.events[-1] == InvitationLapsed()


@pytest.mark.parametrize("ending", [Ending.COMPLETE, Ending.UNFINISHED])
def test_a_held_key_decides_when_the_request_ends(ending):
    scene = Scene(("words", ending))
    scene.listener.invite(2)
    scene.listener.press()
    scene.passes(3)
    scene.passes(0.5, speech=True)
    assert scene.passes(3) == []
    scene.passes(0.5, speech=True)
    scene.listener.release(ends=True)
    assert scene.passes(0.04) == ["words"]


def test_a_slow_computer_does_not_stop_to_read_the_name_alone():
    scene = Scene(("the whole request", Ending.COMPLETE), ("a second reading", Ending.COMPLETE), pace=1.0)
    scene.passes(0.2, speech=True, wakes=True)
    scene.passes(0.3)
    scene.passes(1.5, speech=True)
    assert scene.passes(0.35) == ["the whole request"]


def test_one_frame_of_speech_is_told_at_once_but_begins_no_request():
    scene = Scene(("noise", Ending.COMPLETE))
    scene.listener.invite(9)
    scene.passes(0.03, speech=True)
    assert (scene.passes(2), scene.events) == ([], [Stirred()])
