"""Sentence embeddings from a small ONNX model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from agents.contracts.errors import ModelError

Vectors = NDArray[np.float32]
_MOST_TOKENS = 256


class Embedder:
    """Turns texts into vectors, on one thread of the processor."""

    def __init__(self, model: Path) -> None:
        """`model` is the ONNX file, and its tokenizer.json lies beside it."""
        folder = model.parent
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library raises anything more specific.
            raise ModelError(f"The model in {folder} can't be loaded. Delete it and run `warden setup`.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors. Each text runs alone, because in a quantized batch it would sway the others."""
        return np.stack([self._one(text) for text in texts])

    def _one(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
