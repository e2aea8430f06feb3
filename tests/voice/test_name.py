import pytest

from voice.name import Expectation, Name


@pytest.mark.parametrize(
    ("phrase", "transcript", "rest"),
    [
        ("hey warden", "Hey, Wharton. What time is it?", "What time is it?"),
        ("hey warden", "Haywarden set a timer.", "set a timer."),
        ("hey warden", "K. Warden", ""),
        ("hey warden", "Hey Warden. Hey Warden, stop.", "stop."),
        ("hey warden", "And then I said hey Warden, stop.", "stop."),
        ("hey warden", "Hey Gordon, come here.", None),
        ("hey warden", "The warden left.", None),
        ("hey warden", "Our prison warden left.", None),
        ("alexa", "So, Alexa, play something.", "play something."),
        ("alexa", "I like that.", None),
    ],
)
def test_what_follows_the_name(phrase, transcript, rest):
    assert Name(phrase).after(transcript, Expectation.WOKEN) == rest
