"""The wake word, by openWakeWord. It runs only around speech, which makes a quiet room nearly free."""

from collections import deque
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from voice.errors import VoiceError
from voice.samples import Samples, frames_in, silence, to_pcm

STEP = 1280
_HOP = 160
_OVERLAP = 3 * _HOP
_SPECTRUM_ROWS = 76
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


def one_thread_session(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class Scorer:
    """Runs openWakeWord's three models in a row: sound to spectrum, spectrum to features, features to a score.

    The library's own class for this holds on to a hundred megabytes, and takes a second to import.
    """

    def __init__(self, model: Path) -> None:
        self._to_spectrum = one_thread_session(shared_model("melspectrogram"))
        self._to_features = one_thread_session(shared_model("embedding_model"))
        self._to_score = one_thread_session(model)
        (wanted,) = self._to_score.get_inputs()
        self._input = wanted.name
        self._sound = silence(0)
        self._spectrum = self._spectrum_of(np.zeros(_SPECTRUM_ROWS * _HOP + _OVERLAP, np.float32))
        self._features = np.tile(self._next_features(), (wanted.shape[1], 1))

    def __call__(self, step: Samples) -> float:
        """How likely it is that the wake word has just been said. `step` has the next STEP samples."""
        self._sound = np.concatenate([self._sound[-_OVERLAP:], step])
        self._spectrum = np.concatenate([self._spectrum, self._spectrum_of(self._sound)])[-_SPECTRUM_ROWS:]
        self._features = np.concatenate([self._features[1:], self._next_features()])
        return float(self._to_score.run(None, {self._input: self._features[None]})[0].max())

    def _spectrum_of(self, sound: Samples) -> Samples:
        rows: Samples = self._to_spectrum.run(None, {"input": to_pcm(sound).astype(np.float32)[None]})[0]
        return np.asarray(rows.reshape(-1, 32) / 10 + 2, np.float32)

    def _next_features(self) -> Samples:
        row: Samples = self._to_features.run(None, {"input_1": self._spectrum[None, :, :, None]})[0]
        return row.reshape(1, -1)


class WakeWord:
    """Listens for the wake word, a frame at a time, with an openWakeWord model."""

    def __init__(self, model: Path, threshold: float) -> None:
        self._threshold = threshold
        self._held: deque[Samples] = deque(maxlen=_LEAD)
        self._pending = silence(0)
        self._awake = self._resting = 0
        try:
            self._score = Scorer(model)
            self._score(np.zeros(STEP, np.float32))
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
            score = max(score, self._score(step))
        if score < self._threshold:
            return False
        fired = not self._resting
        self._resting = _REST
        return fired
