"""How background work waits: until something wakes it, or until its time is up."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from agents.contracts.errors import StoreError
from agents.contracts.events import Emit, Problem

_RETRY_AFTER = 60


class Wakeup(asyncio.Event):
    """An event that wakes a background loop. Whoever has news for the loop calls `set`.

    News that comes while the loop works ends its next sleep at once.
    """

    async def sleep(self, seconds: float | None = None) -> bool:
        """Returns whether it was woken. Without `seconds`, it sleeps until it is."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.wait()
        was_woken = self.is_set()
        self.clear()
        return was_woken


async def comes_true(test: Callable[[], Awaitable[bool]], seconds: float) -> bool:
    """Asks `test` again and again. Players, lamps and desktops answer before they act."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    while not await test():
        if clock() > deadline:
            return False
        await asyncio.sleep(0.05)
    return True


@contextlib.asynccontextmanager
async def outlasting_store_errors(part: str, emit: Emit) -> AsyncIterator[None]:
    """Wraps one round of a loop. A database failure is reported, and the next round waits a minute."""
    try:
        yield
    except StoreError as error:
        emit(Problem(part, str(error)))
        await asyncio.sleep(_RETRY_AFTER)
        emit(Problem(part, ""))
