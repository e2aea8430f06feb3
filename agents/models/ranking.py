"""How near in meaning a request is to each of many descriptions."""

import asyncio
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from agents.contracts.embedding import Embed

_MOST_KEPT = 20_000


class Ranker:
    """Compares a request with descriptions by the sentence model, and caches the descriptions' vectors."""

    def __init__(self, embedder: Callable[[], Embed | None]) -> None:
        self._embedder = embedder
        self._vectors: dict[str, NDArray[np.float32]] = {}

    async def nearness(self, request: str, texts: Sequence[str]) -> list[float]:
        """Returns the cosine between the request and each text. All are zero without the sentence model."""
        return await asyncio.to_thread(self._nearness, request[-1000:], texts) if texts else []

    def _nearness(self, request: str, texts: Sequence[str]) -> list[float]:
        if (embed := self._embedder()) is None:
            return [0.0] * len(texts)
        vectors = self._vectors if len(self._vectors) < _MOST_KEPT else {}
        self._vectors = vectors
        for text in texts:
            if text not in vectors:
                vectors[text] = embed([text])[0]
        return [float(each) for each in np.stack([vectors[text] for text in texts]) @ embed([request])[0]]
