from app.bench.requests import NOW
from app.hearing import ending_of, transcriber_for
from app.reflexes import reflexes_for
from app.settings import VoiceSettings
from tests.support import fetch
from voice.listener import Ending


def test_a_reflex_that_takes_any_words_does_not_end_half_a_sentence(home, models):
    reflexes = reflexes_for("en", home, lambda *_: None)
    for text, ending in (
        ("Where is the nearest?", Ending.UNFINISHED),
        ("Find the email from", Ending.UNFINISHED),
        ("Where are my keys?", Ending.LIKELY),
        ("Next!", Ending.COMPLETE),
        ("Turn the lights on.", Ending.COMPLETE),
    ):
        assert ending_of(text, reflexes.match(text, NOW), "en") is ending, text


def test_the_sound_shows_that_a_sentence_broke_off_at_a_linking_word(speak):
    transcriber = transcriber_for(fetch.CACHE, VoiceSettings(language="en"))

    def is_doubted(text):
        transcriber(speak(text))
        return transcriber.sounded_unfinished

    halves = ("how big is my", "when does the", "what is the capital of", "move my meeting with", "open the")
    assert any(map(is_doubted, halves))
    assert not any(map(is_doubted, ("What is the capital of France?", "Who painted the Mona Lisa?")))
