import pytest

from voice.hearing import Hearing
from voice.listener import Ending
from voice.name import Expectation, Name
from voice.samples import silence


@pytest.mark.parametrize(("outdated", "words"), [(False, "how do I boil an egg"), (True, "how do I boil it")])
def test_an_unsure_reading_gets_a_second_look_unless_a_later_one_waits(outdated, words):
    def transcribe(_samples, _hint, will_do, _is_dropped):
        first = "Hey Warden, how do I boil it"
        return first if will_do(first) else "Hey Warden, how do I boil an egg"

    hearing = Hearing(transcribe, lambda *_: False, Name("hey warden"), lambda _: Ending.LIKELY)
    reading = hearing.read(silence(1), Expectation.WOKEN, lambda: outdated)
    assert (reading.named, reading.request) == (True, words)


def test_an_outdated_reading_is_dropped_unless_it_is_the_one_that_has_the_name(transcriber, speak):
    hearing = Hearing(transcriber, lambda *_: False, Name("hey warden"), lambda _: Ending.LIKELY)
    sound = speak("What time is it?")
    first, later = (hearing.read(sound, Expectation.NONE, lambda: True, is_first=each) for each in (True, False))
    assert (first.request, later.request) == ("What time is it?", "")
