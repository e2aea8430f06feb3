"""The galaxy, as its window sees it from the seat's side."""

import asyncio
from collections.abc import Callable

from agents.contracts.errors import ToolError
from agents.features.memory import galaxy, graph
from agents.features.memory.index import Query
from app.assistant.events import Event, GalaxyChanged, StarRead, StarsFound, StarsLit
from app.wiring import Core

_MOST_FOUND = 5


class Observatory:
    def __init__(self, core: Core, emit: Callable[[Event], None]) -> None:
        self._core = core
        self._store = core.store
        self._emit = emit
        self._watched = False
        self._seen = -1
        self._laying_out = asyncio.Lock()

    async def watch(self, watched: bool) -> None:
        self._watched = watched
        await self.publish()

    async def publish(self) -> None:
        if self._watched:
            self._emit(GalaxyChanged(await self._store.run(galaxy.stored)))

    async def catch_up(self, *, afresh: bool = False) -> None:
        async with self._laying_out:
            changes = await self._store.run(lambda db: db.total_changes)
            if changes == self._seen and not afresh:
                return
            try:
                changed = await galaxy.lay_out(self._store, afresh=afresh)
            except ToolError as error:
                self._seen = await self._store.run(lambda db: db.total_changes)
                raise ToolError(f"The galaxy can't be laid out. {error}") from error
            self._seen = changes
        if changed:
            await self.publish()

    async def light(self, memories: tuple[int, ...]) -> None:
        if self._watched:
            self._emit(StarsLit(await self._store.run(lambda db: graph.concepts_of(db, memories))))

    async def read(self, star: int) -> None:
        self._emit(StarRead(star, await self._store.run(lambda db: graph.concept(db, star))))

    async def find(self, text: str) -> None:
        hits = await self._core.memory.search.find(Query(text, _MOST_FOUND, only_relevant=True, before_turn=0))
        worded = await self._store.run(lambda db: self._core.memory.forgetting.named(db, text))
        memories = tuple(each.id for each in (*(hit.entry for hit in hits), *worded[-_MOST_FOUND:]))
        self._emit(StarsFound(text, await self._store.run(lambda db: graph.concepts_of(db, memories))))

    async def correct(self, memory: int, text: str) -> None:
        await self._core.order(
            f"Correct a memory: {text}", "memory", {"action": "remember", "id": memory, "text": text}
        )
        await self.catch_up()

    async def forget(self, memory: int) -> None:
        await self._core.order("Forget that", "memory", {"action": "forget", "id": memory})
