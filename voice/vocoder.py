"""Cuts a Piper voice in two, so that a phrase can begin to sound before all of it is made.

The first half plans the whole phrase as frames. The second, the vocoder, turns frames into sound. That is two
thirds of the work, and each frame's sound depends only on its neighbours.
"""

import os
from pathlib import Path

import numpy as np
import onnxruntime

from voice.samples import Samples
from voice.scratch import replacing

_FIRST_WEIGHT = "dec.conv_pre.weight"
_REACH = 12
"""Frames on either side that shape a frame's sound."""


def halves(model: Path, folder: Path) -> tuple[Path, Path] | None:
    """The files of a one-speaker voice's two halves, which are made if need be and replace all else in `folder`.

    None for a voice that is built another way, or if saving fails.
    """
    stat = model.stat()
    version = f"{model.stem}.{stat.st_size}.{stat.st_mtime_ns}"
    planner, vocoder = folder / f"{version}.planner", folder / f"{version}.vocoder"
    if not (planner.is_file() and vocoder.is_file()):
        parts = _cut(model)
        if not parts:
            return None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for other in folder.iterdir():
                other.unlink()
            for path, part in zip((planner, vocoder), parts, strict=True):
                with replacing(path) as scratch:
                    _save_simplified(part, scratch)
        except Exception:  # onnxruntime's errors share no narrower base.
            return None
    return planner, vocoder


def _save_simplified(part: bytes, path: Path) -> None:
    """Saves a half with its graph simplified, which is otherwise most of the time that a voice takes to load.

    At this level of simplifying, the result suits any processor.
    """
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(part, options, ["CPUExecutionProvider"])
    with path.open("rb") as file:
        os.fsync(file.fileno())


def _cut(model: Path) -> list[bytes]:
    import onnx

    whole = onnx.load(model)
    inputs = [each.name for each in whole.graph.input]
    frames = [node.input[0] for node in whole.graph.node if _FIRST_WEIGHT in node.input]
    if len(frames) != 1:
        return []
    whole.graph.value_info.append(onnx.helper.make_tensor_value_info(frames[0], onnx.TensorProto.FLOAT, None))
    extract = onnx.utils.Extractor(whole).extract_model
    return [
        part.SerializeToString()
        for part in (extract(inputs, frames), extract(frames, [whole.graph.output[0].name]))
    ]


class Vocoder:
    """The second half of a voice, which turns any stretch of frames into sound."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session

    def __call__(self, frames: Samples, start: int, end: int) -> Samples:
        """The sound of `frames[:, start:end]`, the same as in the sound of them all."""
        first = max(0, start - _REACH)
        given = frames[:, first : end + _REACH]
        sound = np.ravel(self._session.run(None, {self._session.get_inputs()[0].name: given[None]})[0])
        hop = len(sound) // given.shape[1]
        return sound[(start - first) * hop : (end - first) * hop]
