"""What `warden memory` does, in the running app or in the command's own process."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from agents.features.memory.index import Query
from agents.features.memory.memory import Memory


class MemoryCommands:
    """Adds, searches, exports and imports memories as they are, with no model."""

    def __init__(self, memory: Memory, changed: Callable[[], None]) -> None:
        self._memory = memory
        self._changed = changed

    async def add(self, texts: Sequence[str]) -> list[int]:
        ids = await self._memory.add_notes(texts)
        self._changed()
        return ids

    async def search(self, text: str, limit: int) -> list[dict[str, Any]]:
        await self._memory.refresh()
        await self._memory.search.embed_all(hurry=True)
        return [
            {"text": hit.entry.text, "score": round(hit.score, 3)}
            | {name: getattr(hit.entry, name) for name in ("id", "kind", "at", "source")}
            for hit in await self._memory.search.find(Query(text, limit))
        ]

    async def export(self, path: Path) -> int:
        return await self._memory.export(path)

    async def import_from(self, path: Path) -> int:
        added = await self._memory.import_from(path)
        self._changed()
        return added
