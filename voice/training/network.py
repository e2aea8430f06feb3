"""The wake model itself: one hidden layer over a window of features, saved as openWakeWord reads it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from voice.samples import Samples
from voice.training.features import WIDTH, WINDOW

_HIDDEN = 96
_ROUNDS = 3000
_BATCH = 64
_DROPPED = 0.2

Places = NDArray[np.int64]


def fit(steps: Samples, yes: Places, no: Places, progress: Callable[[float], None]) -> bytes:
    """`yes` and `no` are the rows of `steps` at which a window ends that has, or hasn't, the phrase."""
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(0)
    mean = steps.mean(0)
    spread = steps.std(0)
    steps = (steps - mean) / spread
    network = MLPClassifier((_HIDDEN,), alpha=0.3, batch_size=4 * _BATCH, learning_rate_init=3e-4, random_state=0)

    def windows(ends: Places) -> Samples:
        return np.reshape(steps[ends[:, None] + np.arange(1 - WINDOW, 1)], (len(ends), -1))

    hard = no
    labels = np.arange(4 * _BATCH) < _BATCH
    for done in range(_ROUNDS):
        if done % 300 == 299:
            scores = np.concatenate([network.predict_proba(windows(part))[:, 1] for part in np.array_split(no, 50)])
            hard = no[np.argsort(scores)[-len(no) // 30 :]]
        ends = [random.choice(places, _BATCH) for places in (yes, hard, no, no)]
        batch = windows(np.concatenate(ends))
        # Noise on the features stands in for the voices that there are no examples of.
        batch += np.tile(random.standard_normal((len(batch), WIDTH), np.float32), WINDOW) * 0.4
        batch *= (random.random(batch.shape, np.float32) > _DROPPED) / np.float32(1 - _DROPPED)
        network.partial_fit(batch, labels, classes=[False, True])
        progress(done / _ROUNDS)
    first = network.coefs_[0] / np.tile(spread, WINDOW)[:, None]
    bias = network.intercepts_[0] - np.tile(mean, WINDOW) @ first
    return _saved({"first": first, "bias": bias, "second": network.coefs_[1], "offset": network.intercepts_[1]})


def _saved(weights: dict[str, Samples]) -> bytes:
    graph = helper.make_graph(
        [
            helper.make_node("Flatten", ["features"], ["flat"]),
            helper.make_node("Gemm", ["flat", "first", "bias"], ["sums"]),
            helper.make_node("Relu", ["sums"], ["hidden"]),
            helper.make_node("Gemm", ["hidden", "second", "offset"], ["odds"]),
            helper.make_node("Sigmoid", ["odds"], ["score"]),
        ],
        "wake",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [1, WINDOW, WIDTH])],
        [helper.make_tensor_value_info("score", TensorProto.FLOAT, [1, 1])],
        [numpy_helper.from_array(values.astype(np.float32), name) for name, values in weights.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    return bytes(model.SerializeToString())
