"""The wake word, by openWakeWord. It runs only around speech, which makes a quiet room nearly free."""

import sys
import warnings
from collections import deque
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import numpy as np

from voice.errors import VoiceError
from voice.samples import Samples, frames_in, silence, to_pcm

STEP = 1280
_LEAD = frames_in(0.8)
_TAIL = frames_in(1.0)
_REST = frames_in(1.5)


def shared_model(name: str) -> Path:
    """A file that comes with openWakeWord."""
    spec = find_spec("openwakeword")
    assert spec is not None
    return Path(str(spec.origin)).parent / "resources" / "models" / f"{name}.onnx"


def pretrained() -> dict[str, Path]:
    """openWakeWord's own wake models, by phrase."""
    phrases = ("alexa", "hey jarvis", "hey marvin", "hey mycroft")
    return {phrase: shared_model(f"{phrase.replace(' ', '_')}_v0.1") for phrase in phrases}


def _leave_out_verifier_training() -> None:
    """Stubs out openWakeWord's verifier training, which Warden doesn't use.

    Its import of scikit-learn would take a second.
    """
    blank = ModuleType("openwakeword.custom_verifier_model")
    vars(blank)["train_custom_verifier"] = None
    sys.modules.setdefault(blank.__name__, blank)


class WakeWord:
    """Listens for the wake word, a frame at a time, with an openWakeWord model."""

    def __init__(self, model: Path, threshold: float) -> None:
        _leave_out_verifier_training()
        import openwakeword

        self._threshold = threshold
        self._held: deque[Samples] = deque(maxlen=_LEAD)
        self._pending = silence(0)
        self._awake = self._resting = 0
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Specified provider")  # It always asks for CUDA.
                self._model = openwakeword.Model(wakeword_model_paths=[str(model)])
            for _ in range(6):  # It reports nothing for its first five steps.
                self._model.predict(np.zeros(STEP, np.int16))
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise VoiceError(f"{model} isn't an openWakeWord model. Correct voice.wake_word.") from error

    def __call__(self, frame: Samples, speech: bool) -> bool:
        """True once for each time that the wake word is said."""
        self._held.append(frame)
        self._awake = _TAIL if speech else max(0, self._awake - 1)
        self._resting = max(0, self._resting - 1)
        if not self._awake:
            return False
        self._pending = np.concatenate([self._pending, *self._held])
        self._held.clear()
        score = 0.0
        while len(self._pending) >= STEP:
            step, self._pending = self._pending[:STEP], self._pending[STEP:]
            score = max(score, *self._model.predict(to_pcm(step)).values())
        if score < self._threshold:
            return False
        fired = not self._resting
        self._resting = _REST
        return fired
