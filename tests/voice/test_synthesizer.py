import shutil
import threading
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

from app.bench.room import wait_for
from voice import synthesizer
from voice.mouth import Mouth
from voice.samples import RATE, Clip
from voice.speaker import Speaker
from voice.synthesizer import Synthesizer
from voice.vocoder import Vocoder, halves

WORDS = "The garden is behind the house."


def test_sound_made_in_parts_is_the_sound_made_whole(models, tmp_path):
    vocoder = Vocoder(onnxruntime.InferenceSession(halves(models.voice(), tmp_path)[1]))
    frames = np.random.default_rng(0).normal(size=(192, 90)).astype(np.float32)
    parts = np.concatenate([vocoder(frames, 0, 40), vocoder(frames, 40, 90)])
    assert np.abs(parts - vocoder(frames, 0, 90)).max() < 1e-4


@pytest.mark.parametrize(("opening_takes", "count"), [(0.01, 1), (0.4, 0)])
def test_the_opening_comes_early_unless_the_rest_would_be_late(
    models, transcriber, tmp_path, monkeypatch, opening_takes, count
):
    monkeypatch.setattr(synthesizer, "time", SimpleNamespace(monotonic=iter([0, opening_takes]).__next__))
    synthesize, openings = Synthesizer(models.voice(), folder=tmp_path), []
    synthesize("One moment.")
    clip = synthesize(WORDS, openings.append)
    assert "behind the house" in transcriber(clip.at(RATE))
    assert len(openings) == count
    assert all(np.array_equal(each.samples, clip.samples[: len(each.samples)]) for each in openings)


def test_a_voice_speaks_when_its_halves_are_damaged_or_cannot_be_saved(models, tmp_path):
    folder = tmp_path / "halves"
    halves(models.voice(), folder)[0].write_bytes(b"damaged")
    assert Synthesizer(models.voice(), folder=folder)(WORDS)
    shutil.rmtree(folder)
    folder.touch()
    assert Synthesizer(models.voice(), folder=folder)(WORDS)


def test_only_fixed_phrases_are_kept_for_the_next_start_and_only_for_the_same_voice(models, tmp_path):
    """Piper's noise depends on what it said before, so an equal sound was read from the file."""

    def said_at_a_start(before, speed=1.0):
        synthesize = Synthesizer(models.voice(), speed)
        synthesize.keep_in(tmp_path, ["Paused."])
        assert synthesize(before)
        return synthesize("Paused.").samples.tobytes()

    first = said_at_a_start("Figs.")
    (file,) = tmp_path.iterdir()
    assert said_at_a_start("Apricots.") == first
    file.write_bytes(file.read_bytes()[:999])
    assert (second := said_at_a_start("Apricots.")) != first
    assert said_at_a_start("Figs.", 1.2) != second
    assert [each == file for each in tmp_path.iterdir()] == [False]


def test_an_opening_plays_at_once_and_its_rest_follows_with_nothing_lost():
    stream = SimpleNamespace(samplerate=RATE, blocksize=320, active=True)
    devices = SimpleNamespace(
        choose=lambda *_: None,
        open=lambda *given: vars(stream).update(fill=given[-1]) or stream,
        start=lambda _: None,
        close=lambda _: None,
    )
    samples, rest_made = np.linspace(0.1, 0.9, 20 * 320, dtype=np.float32), threading.Event()

    def synthesize(_, early):
        early(Clip(samples[: 10 * 320], RATE))
        rest_made.wait(30)
        return Clip(samples, RATE)

    def played():
        blocks = np.ones((50, 320), np.float32)
        for block in blocks:
            stream.fill(block)
        return blocks[blocks > 0]

    mouth = Mouth(Speaker(devices, lambda _: None), lambda _: None)
    mouth.synthesize = synthesize
    line = mouth.say(WORDS)
    wait_for(lambda: mouth.busy and line.track, "the opening")
    opening = played()
    assert len(opening)
    assert not line.done
    rest_made.set()
    wait_for(lambda: line.track.whole, "the rest")
    assert np.array_equal(np.concatenate([opening, played()]), samples)
    assert line.done
    assert not mouth.busy
    mouth.close()
