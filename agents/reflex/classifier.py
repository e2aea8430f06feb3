"""A linear classifier on sentence embeddings, for requests that fit no template."""

import asyncio
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np

from agents.contracts.embedding import Embed
from agents.platform.child import apart

OTHER = "other"


def fit(embed: Embed, examples: Sequence[tuple[str, str]]) -> bytes:
    """The weights for sentences with their kinds.

    A child process finds them, because scikit-learn would stay in memory for good.
    """
    sentences, kinds = zip(*examples, strict=True)
    words = sorted({word for sentence, kind in examples if kind != OTHER for word in sentence.split()})
    vectors = np.asarray(embed(sentences), np.float32).tobytes()
    with ThreadPoolExecutor(1) as thread:  # The caller's thread may have an event loop already.
        weights: bytes = thread.submit(asyncio.run, apart(f"{__name__}:regress", vectors, kinds, words)).result()
    return weights


def regress(vectors: bytes, kinds: Sequence[str], words: list[str]) -> bytes:
    from sklearn.linear_model import LogisticRegression

    rows = np.frombuffer(vectors, np.float32).reshape(len(kinds), -1)
    model = LogisticRegression(C=100, max_iter=2000).fit(rows, kinds)
    data = io.BytesIO()
    np.savez(data, kinds=model.classes_, weights=model.coef_, bias=model.intercept_, words=words)
    return data.getvalue()


class Classifier:
    """Gives the chance of each kind of request for a sentence, from saved weights."""

    def __init__(self, embed: Embed, weights: Path) -> None:
        self._embed = embed
        with np.load(weights) as saved:
            self._kinds = saved["kinds"].tolist()
            self._weights = saved["weights"]
            self._bias = saved["bias"]
            self.words = frozenset(saved["words"].tolist())
            """The words that occur in the examples of requests."""
        self.chances = lru_cache(64)(self._chances)

    def _chances(self, sentence: str) -> dict[str, float]:
        odds = np.exp(self._weights @ self._embed([sentence])[0] + self._bias)
        return dict(zip(self._kinds, (odds / odds.sum()).tolist(), strict=True))
