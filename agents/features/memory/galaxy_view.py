"""Serves the galaxy's window from the seat's thread."""

import asyncio
import contextlib

from agents.contracts.errors import StoreError, ToolError
from agents.contracts.events import Emit, Event, HistoryChanged, Recalled
from agents.contracts.match import Match, Order
from agents.features.memory import galaxy, graph
from agents.features.memory.events import GalaxyChanged, StarRead, StarsFound, StarsLit
from agents.features.memory.index import Query
from agents.features.memory.memory import Memory

_MOST_FOUND = 5


class GalaxyView:
    """Answers the galaxy's window with events, and lays the galaxy out again when memory has changed."""

    def __init__(self, memory: Memory, order: Order, emit: Emit) -> None:
        self._memory = memory
        self._store = memory.store
        self._order = order
        self._emit = emit
        self._watched = False
        self._seen = -1
        self._news: asyncio.Queue[Recalled | HistoryChanged] = asyncio.Queue()
        self._laying_out = asyncio.Lock()

    def follow(self, event: Event) -> None:
        if self._watched and isinstance(event, Recalled | HistoryChanged):
            self._news.put_nowait(event)

    async def run(self) -> None:
        """Shows the open window what each turn recalls or erases."""
        while True:
            event = await self._news.get()
            with contextlib.suppress(StoreError):  # The next request says what is wrong with the database.
                if isinstance(event, Recalled):
                    await self._light(event.memories)
                else:
                    await self.publish()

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

    async def _light(self, memories: tuple[int, ...]) -> None:
        if self._watched:
            self._emit(StarsLit(await self._store.run(lambda db: graph.concepts_of(db, memories))))

    async def read(self, star: int) -> None:
        self._emit(StarRead(star, await self._store.run(lambda db: graph.concept(db, star))))

    async def find(self, text: str) -> None:
        hits = await self._memory.search.find(Query(text, _MOST_FOUND, only_relevant=True, before_turn=0))
        worded = await self._store.run(lambda db: self._memory.forgetting.named(db, text))
        memories = tuple(each.id for each in (*(hit.entry for hit in hits), *worded[-_MOST_FOUND:]))
        self._emit(StarsFound(text, await self._store.run(lambda db: graph.concepts_of(db, memories))))

    async def correct(self, memory: int, text: str) -> None:
        call = Match("memory", {"action": "remember", "id": memory, "text": text})
        await self._order(f"Correct a memory: {text}", call)
        await self.catch_up()

    async def forget(self, memory: int) -> None:
        await self._order("Forget that", Match("memory", {"action": "forget", "id": memory}))
