"""Makes room for a job's prompt in the model server's cache, so that the job doesn't push the seat's prompt out."""

import asyncio
from collections.abc import Callable

from agents.contracts.errors import ModelError
from agents.contracts.messages import Message
from agents.models.served import ServedModel
from agents.seat.seat import Seat


class CacheRoom:
    """Warms the model server's cache with both the seat's prompt and a job's.

    That is needed only where a specialist uses the seat's own model, on this computer, with native calls.
    """

    def __init__(
        self,
        *,
        model_of: Callable[[str], ServedModel],
        seat_model: Callable[[], ServedModel],
        seat: Seat,
        has_begun: Callable[[], bool],
    ) -> None:
        """`has_begun` says whether any job has asked its model already. The room is made only before the first."""
        self._model_of = model_of
        self._seat_model = seat_model
        self._seat = seat
        self._has_begun = has_begun
        self._making = asyncio.Lock()

    async def make(self, role: str, start: Message) -> None:
        """Makes the room, if it is needed. `start` is the message with which all the role's prompts begin."""
        model = self._seat_model()
        own = self._model_of(role).choice
        is_shared = not model.remote and (own.url, own.name) == (model.choice.url, model.choice.name)
        if not is_shared or self._making.locked() or self._has_begun():
            return

        async def warm_both() -> None:
            await model.warm_beside(*await self._seat.loop.between_turns(), start)

        try:
            async with self._making:
                if not await model.is_guided():  # A guided job shares the seat's prefix.
                    await self._seat.priority.when_free(own.url, warm_both)
        except* ModelError:
            pass  # The job's own first call reports the error.
