import numpy as np
import pytest

from voice import chimes
from voice.echo import Echo
from voice.samples import RATE, frames_of, silence
from voice.vad import VoiceActivity, speech_in

REPLY = "The day will be mostly sunny with a light breeze, and by evening there is a good chance of rain in places."


def room(gain):
    tail = np.random.default_rng(0).normal(size=4000) * np.exp(-np.arange(4000) / 900) * 0.02
    return gain * np.concatenate([np.zeros(2400), [0.6], tail])


def cleaned(played, gain, near=None):
    heard = np.convolve(np.tanh(played * 1.2) / 1.2, room(gain))[: len(played)].astype(np.float32)
    if near is not None:
        heard[4 * RATE : 4 * RATE + len(near)] += near
    echo, frames = Echo(), []
    for start in range(0, len(played) - 320, 320):
        echo.played(played[start : start + 320])
        frames += echo.cleaned(heard[start : start + 320])
    return np.concatenate(frames)


def test_its_own_voice_is_no_speech(speak):
    assert not len(speech_in(cleaned(np.concatenate([speak(REPLY), silence(1)]), 1)))


@pytest.mark.parametrize("gain", [0, 1], ids=["headphones", "speakers"])
@pytest.mark.parametrize("sound", ["speech", "bell"])
def test_the_user_is_understood_over_it(speak, transcriber, gain, sound):
    played = speak(REPLY) if sound == "speech" else np.tile(chimes.ring().at(RATE), 5)
    assert "stop" in transcriber(speech_in(cleaned(played, gain, speak("Please stop.")))).lower()


def test_speech_is_noticed_at_once_after_digital_silence(speak):
    is_speech, word = VoiceActivity(), speak("Stop.")
    loudest = int(np.abs(word).argmax())
    assert not any(map(is_speech, frames_of(silence(1))))
    assert any(map(is_speech, frames_of(word[loudest - 800 :])))
