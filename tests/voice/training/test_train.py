import numpy as np
import pytest
from piper import SynthesisConfig

from app.install.wake_training import talk
from tests.support.fetch import CACHE
from voice.samples import frames_of, silence, to_pcm
from voice.training import network, speakers
from voice.training.features import Features
from voice.training.train import Effort, train
from voice.wake import WakeWord


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_the_features_are_openwakewords_own(speak):
    from openwakeword.utils import AudioFeatures

    samples = speak("These words take a little while to say.")
    assert np.allclose(Features()(samples), AudioFeatures()._get_embeddings(to_pcm(samples)), atol=0.01)


def test_a_small_training_makes_a_model_that_openwakeword_runs(models, speak, tmp_path, monkeypatch):
    monkeypatch.setattr(network, "_ROUNDS", 400)
    steady = {"noise_scale": 0, "noise_w_scale": 0}  # Piper's own noise takes no seed.
    monkeypatch.setattr(speakers, "SynthesisConfig", lambda **style: SynthesisConfig(**style | steady))
    shares, path = [], tmp_path / "model.onnx"
    effort = Effort(phrases=20, others=30, scenes=150)
    path.write_bytes(
        train(
            "hello banana", [models.voice()], "en", talk(CACHE, 0, 100), lambda _, done: shares.append(done), effort
        )
    )
    assert shares == sorted(shares)

    def wakes(text):
        wake = WakeWord(path, 0.5)
        return sum(wake(frame, True) for frame in frames_of(np.concatenate([silence(2), speak(text), silence(1)])))

    assert (wakes("Hello banana."), wakes("Set a timer for ten minutes.")) == (1, 0)
