"""The user comes first: a model call in the background waits for a turn, and gives way to one."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


class ModelPriority:
    """Tracks who needs the model for the user, and runs background calls only while nobody does."""

    def __init__(self) -> None:
        self._holders: set[str] = set()
        self._free = asyncio.Event()
        self._taken = asyncio.Event()
        # One call at a time for each server, so that a second cache slot is always left to the seat.
        self._server_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._free.set()

    def hold(self, holder: str, held: bool) -> None:
        if held:
            self._holders.add(holder)
        else:
            self._holders.discard(holder)
        if self._holders:
            self._free.clear()
            self._taken.set()
        else:
            self._taken.clear()
            self._free.set()

    @contextlib.contextmanager
    def held_by(self, holder: str) -> Iterator[None]:
        self.hold(holder, held=True)
        try:
            yield
        finally:
            self.hold(holder, held=False)

    async def when_free(self, server: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """`work` is cancelled whenever the user needs the model, and begun again afterwards."""
        async with self._server_locks[server.removesuffix("/v1")]:
            while True:
                while self._holders:
                    await self._free.wait()
                task = asyncio.create_task(work())
                taken = asyncio.create_task(self._taken.wait())
                try:
                    await asyncio.wait((task, taken), return_when=asyncio.FIRST_COMPLETED)
                    if task.done():
                        return task.result()
                finally:
                    task.cancel()
                    taken.cancel()
                    await asyncio.gather(task, taken, return_exceptions=True)
