"""Searches the memories, and gives each its vector. Without the sentence model, keywords alone decide."""

import asyncio
import os
from collections.abc import Callable, Sequence

import numpy as np

from agents.contracts.embedding import Embed
from agents.features.memory import entries
from agents.features.memory.entries import Entry, Kind
from agents.features.memory.index import Hit, Index, Query, Vector, packed
from agents.platform.store import Store

_BATCH = 8
_MOST_THREADS = 4
_MOST_EMBEDDED = 2000
"""How many characters are embedded. The model reads no further."""
_REPLY_SHARE = 0.35
_MOST_OF_A_REPLY = 400
_UNEMBEDDED = "vector IS NULL AND NOT (kind = 'turn' AND coalesce(turn >= ?, 0)) ORDER BY id DESC LIMIT ?"


def _meaning(embed: Embed, entry: Entry) -> Vector:
    """The entry's vector. A turn's two sides are embedded apart, or a long reply would drown the request."""
    if entry.kind is not Kind.TURN:
        return embed([entry.text[:_MOST_EMBEDDED]]).ravel()
    request, reply = entry.sides
    own, other = embed([request, reply[:_MOST_OF_A_REPLY] or request])
    both: Vector = own + _REPLY_SHARE * other
    both /= np.linalg.norm(both)
    return both


class Search:
    """Finds memories by their words and meaning, and works out the vectors that they lack."""

    def __init__(self, store: Store, embedder: Callable[[], Embed | None]) -> None:
        """`embedder` may be slow the first time."""
        self._store = store
        self._embedder = embedder
        self._index = Index()

    async def prepare(self) -> None:
        await self._store.run(self._index.refresh)

    async def find(self, query: Query) -> list[Hit]:
        def meaning() -> Vector | None:
            return embed([query.text[:_MOST_EMBEDDED]]).ravel() if (embed := self._embedder()) else None

        if not query.text.strip() or not await self._store.rows("SELECT 1 FROM memories LIMIT 1"):
            return []
        vector = await asyncio.to_thread(meaning)
        return await self._store.run(lambda db: self._index.search(db, query, vector))

    async def embed_newest(self, count: int = _BATCH, *, threads: int = 1, before_turn: int | None = None) -> bool:
        """Embeds the newest memories that have no vector yet. False if there are none, or no model."""
        found = await self._store.run(lambda db: entries.select(db, _UNEMBEDDED, (before_turn, count * threads)))
        shares = (found[start::threads] for start in range(min(threads, len(found))))
        made = await asyncio.gather(*(asyncio.to_thread(self._embedded, share) for share in shares))
        if values := [each for share in made for each in share]:
            await self._store.run(lambda db: db.executemany("UPDATE memories SET vector = ? WHERE id = ?", values))
        return bool(values)

    async def embed_all(self, *, hurry: bool = False) -> None:
        threads = min(len(os.sched_getaffinity(0)), _MOST_THREADS) if hurry else 1
        while await self.embed_newest(_BATCH * threads, threads=threads):
            pass

    def _embedded(self, found: Sequence[Entry]) -> list[tuple[bytes, int]]:
        embed = self._embedder()
        return [(packed(_meaning(embed, each)), each.id) for each in found] if embed else []
