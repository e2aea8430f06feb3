"""openWakeWord's features for a whole recording at once."""

import numpy as np
import onnx
from onnx import numpy_helper

from voice.samples import Samples, to_pcm
from voice.wake import one_thread_session, shared_model

WINDOW, WIDTH = 16, 96
"""A wake model looks at this many steps, of this many features each."""
FIRST_STEP_ENDS = 76 * 160 + 352
"""The sample at which the first step ends."""


class Features:
    """Computes the features that a wake model takes as its input."""

    def __init__(self) -> None:
        # The network is all convolutions. Freed of its fixed length, it shares the work of overlapping steps.
        network = onnx.load(shared_model("embedding_model"))
        network.graph.input[0].type.tensor_type.shape.dim[1].dim_param = "frames"
        for tensor in network.graph.initializer:
            if tuple(tensor.dims) == (4,) and numpy_helper.to_array(tensor).tolist() == [-1, 1, 76, 34]:
                tensor.CopyFrom(numpy_helper.from_array(np.array([1, 1, -1, 34]), tensor.name))
        self._spectrum = one_thread_session(shared_model("melspectrogram"))
        self._network = one_thread_session(network.SerializeToString())

    def __call__(self, samples: Samples) -> Samples:
        """A row for each step."""
        spectrum = self._spectrum.run(None, {"input": to_pcm(samples).astype(np.float32)[None]})[0]
        steps: Samples = self._network.run(None, {"input_1": spectrum.reshape(1, -1, 32, 1) / 10 + 2})[0]
        return steps.reshape(WIDTH, -1).T.copy()
