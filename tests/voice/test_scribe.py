from concurrent.futures import Future

import numpy as np

from voice.events import Dictated, DictationHeardOut
from voice.listener import Ending, Reading
from voice.samples import FRAME, frames_in
from voice.scribe import Scribe


def test_no_sound_is_lost_in_a_long_dictation_while_whisper_lags():
    events, readings = [], []

    def read(samples):
        readings.append((Future(), str(np.count_nonzero(samples) // FRAME)))
        return readings[-1][0]

    scribe = Scribe(lambda frame: bool(frame[0]), read, events.append)
    stretches = [(1, 3), (0, 2), (1, 70), (0, 0.2), (1, 2)]
    for level, seconds in stretches:
        for _ in range(frames_in(seconds)):
            scribe.feed(np.full(FRAME, level, np.float32))
    scribe.finish()
    assert events == []
    for future, text in readings:
        if not future.cancelled():
            future.set_result(Reading(text, text, False, Ending.LIKELY))
        scribe.poll()
    lengths = [int(each.text) for each in events if isinstance(each, Dictated) and each.is_whole]
    assert sum(lengths) == sum(frames_in(seconds) for level, seconds in stretches if level)
    assert (max(lengths) <= frames_in(26), events[-1]) == (True, DictationHeardOut())


def test_a_sentence_that_is_dictated_twice_is_kept_twice(speak, transcriber):
    said = "The garden needs water. The roses are doing well this year, but the lawn has gone brown."
    assert transcriber(speak(f"{said} {said}"), may_repeat=True).count("garden") == 2
