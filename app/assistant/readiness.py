"""What Warden does between requests, and as one begins, so that the answer comes at once."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from agents.contracts.errors import AgentError
from agents.platform.waiting import Wakeup
from agents.seat.seat import Seat
from app import local_time
from app.assistant import rehearsal
from app.assistant.model_keeper import ModelKeeper
from app.assistant.speech import Speech

_TIDY_EVERY = 15
_VOICED_WITHIN = 3
_NAMES_EVERY = 600


class Readiness:
    """Warms the model and the usual spoken answers ahead of time, and frees memory while Warden is idle."""

    def __init__(self, seat: Seat, speech: Speech, keeper: ModelKeeper) -> None:
        self._seat = seat
        self._speech = speech
        self._keeper = keeper
        self.names_changed = Wakeup()

    def before_request(self) -> None:
        self._keeper.warm()
        if self._seat.reflexes.understands:
            self._speech.mouth.rehearse(rehearsal.of_the_moment(local_time.now()))

    async def after_turn(self) -> None:
        """Has the model read the ended turn while the reply plays. Any sooner, it would slow the synthesis."""
        for _ in range(_VOICED_WITHIN * 20):
            if not self._speech.mouth.composing:
                break
            await asyncio.sleep(0.05)
        self._keeper.check()

    def between_requests(self, *, on_battery: bool) -> None:
        """Has the prompt read and the usual answers synthesized, ready for the next request."""
        self._keeper.check()
        if not on_battery and self._seat.reflexes.understands:
            self._speech.mouth.rehearse(rehearsal.everyday())

    async def keep_tidy(self, is_idle: Callable[[], bool]) -> None:
        while True:
            await asyncio.sleep(_TIDY_EVERY)
            if is_idle():
                await asyncio.to_thread(self._speech.release_memory)

    async def keep_names(self, names: Callable[[], Awaitable[list[str]]], is_idle: Callable[[], bool]) -> None:
        """Keeps Whisper's vocabulary up to date. After the start, that waits until Warden is idle."""
        while True:
            with contextlib.suppress(AgentError):  # The database reports its own troubles.
                await self._speech.learn(await names())
            await self.names_changed.sleep(_NAMES_EVERY)
            while not is_idle():  # noqa: ASYNC110
                await asyncio.sleep(1)
