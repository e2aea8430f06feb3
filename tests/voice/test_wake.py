import warnings

import numpy as np
import openwakeword

from voice.samples import silence, to_pcm
from voice.wake import STEP, Scorer, pretrained


def test_the_scores_are_those_of_openwakewords_own_class(speak):
    model = pretrained()["hey jarvis"]
    with warnings.catch_warnings(action="ignore"):  # It always asks for CUDA.
        theirs = openwakeword.Model(wakeword_model_paths=[str(model)])
    ours = Scorer(model)
    sound = np.concatenate([silence(3), speak("Hey Jarvis, what time is it?"), silence(1)])
    steps = sound[: len(sound) // STEP * STEP].reshape(-1, STEP)
    scores = np.array([(ours(step), *theirs.predict(to_pcm(step)).values()) for step in steps])
    assert scores[:, 0].max() > 0.5
    assert np.allclose(scores[:, 0], scores[:, 1], atol=0.01)
