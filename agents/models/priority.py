"""The user comes first: a model call in the background waits for a turn, and gives way to one."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


class ModelPriority:
    def __init__(self) -> None:
        self._holders: set[str] = set()
        self._free, self._taken = asyncio.Event(), asyncio.Event()
        # One call at a time for each server, so that a second cache slot is always left to the seat.
        self._lines: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._free.set()

    def hold(self, holder: str, held: bool) -> None:
        (self._holders.add if held else self._holders.discard)(holder)
        on, off = (self._taken, self._free) if self._holders else (self._free, self._taken)
        off.clear()
        on.set()

    @contextlib.contextmanager
    def held_by(self, holder: str) -> Iterator[None]:
        self.hold(holder, True)
        try:
            yield
        finally:
            self.hold(holder, False)

    async def when_free(self, server: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """`work` is cancelled whenever the user needs the model, and begun again afterwards."""
        async with self._lines[server.removesuffix("/v1")]:
            while True:
                while self._holders:
                    await self._free.wait()
                task, taken = asyncio.create_task(work()), asyncio.create_task(self._taken.wait())
                try:
                    await asyncio.wait((task, taken), return_when=asyncio.FIRST_COMPLETED)
                    if task.done():
                        return task.result()
                finally:
                    task.cancel()
                    taken.cancel()
                    await asyncio.gather(task, taken, return_exceptions=True)
