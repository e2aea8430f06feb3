from pathlib import Path

import numpy as np
import pytest

from voice import gpu
from voice.samples import RATE, silence
from voice.transcriber import Transcriber, repeats, without_loops


@pytest.mark.parametrize("level", [0, 0.05])
def test_silence_and_hiss_have_no_words(transcriber, level):
    assert transcriber(np.random.default_rng(0).normal(0, level, 2 * RATE).astype(np.float32)) == ""


def test_speech_longer_than_a_window_is_heard_to_its_end(transcriber, speak):
    text = transcriber(np.concatenate([speak("Here is the start."), silence(31), speak("And this is the finish.")]))
    assert "start" in text
    assert "finish" in text


def test_repetition_is_told_from_emphasis():
    assert repeats("Turn it off. Turn it off.")
    assert not repeats("No, no, that is very very good.")
    assert without_loops("Go all the way, all the way, all the way.") == "Go all the way."
    assert without_loops("Go all the way, all the way.") == "Go all the way, all the way."
    assert without_loops("Go all the way, all the way.", ran_on=True) == "Go all the way."
    assert without_loops("Dial 5 5 5 5 5 5.") == "Dial 5 5 5 5 5 5."


def test_a_gpu_that_fails_in_the_child_leaves_whisper_on_the_cpu(models, monkeypatch):
    monkeypatch.setattr(gpu.ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "fails on the GPU" in gpu.gpu_problem(models.whisper(), Path("/absent"))
    assert Transcriber(models.whisper(), "en", gpu_libraries=Path("/absent")).device == "cpu"
