"""Memory's chores, done while nobody is talking to Warden and dropped the moment someone is."""

import asyncio
import logging
import time
from collections.abc import Callable

from agents.contracts.errors import AgentError, ModelError
from agents.contracts.events import Emit, Problem, PromptDisplaced
from agents.features.memory import mercury
from agents.features.memory.galaxy_view import GalaxyView
from agents.features.memory.memory import Memory
from agents.models.served import ServedModel
from agents.platform.waiting import Wakeup
from agents.seat.seat import Seat

AFTER_CONVERSATION = 60
"""Seconds of quiet after which a conversation counts as over."""
_BETWEEN_TURNS = 10
_LOOK_EVERY = 5
_OVERDUE = 10

log = logging.getLogger(__name__)


class Upkeep:
    """Summarises, learns facts, indexes and lays out the galaxy."""

    def __init__(
        self, *, memory: Memory, galaxy: GalaxyView, seat: Seat, model: Callable[[], ServedModel], emit: Emit
    ) -> None:
        self.learns = True
        self.on_battery = False
        """On battery, no model is loaded for a chore."""
        self._memory = memory
        self._galaxy = galaxy
        self._seat = seat
        self._model = model
        self._emit = emit
        self._quiet_since: float | None = None
        self._wanted = Wakeup()
        self._chores: asyncio.Task[None] | None = None

    def set_quiet(self, quiet: bool) -> None:
        if not quiet:
            self._quiet_since = None
            if self._chores:
                self._chores.cancel()
        elif self._quiet_since is None:
            self._quiet_since = time.monotonic()
            self.soon()

    def soon(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        self._memory.overdue = _OVERDUE
        while True:
            await self._wanted.sleep(_LOOK_EVERY)
            if self._quiet_since is not None and not self._seat.busy:
                self._chores = asyncio.create_task(self._do(time.monotonic() - self._quiet_since))
                (failure,) = await asyncio.gather(self._chores, return_exceptions=True)
                if isinstance(failure, Exception) and not isinstance(failure, AgentError):
                    raise failure
                if not isinstance(failure, asyncio.CancelledError):
                    unlearned = self._memory.distiller.problem if self.learns else ""
                    self._emit(Problem("memory", str(failure or self._memory.problem or unlearned)))

    async def _may_ask(self) -> bool:
        """Whether a chore may use the model: not on battery, and not if someone has unloaded it."""
        model = self._model()
        return not self.on_battery and (
            model.remote or not model.choice.keep_alive_minutes or await model.is_loaded()
        )

    async def _do(self, quiet_for: float) -> None:
        memory = self._memory
        asked = False

        async def ask(question: str, schema: dict[str, object]) -> str:
            nonlocal asked
            asked = True
            seat = self._seat
            return await seat.priority.when_free(
                self._model().choice.url, lambda: seat.loop.aside(question, schema)
            )

        was_stale = memory.briefing.stale
        await memory.clear_if_idle()
        await memory.search.prepare()
        folds = quiet_for >= _BETWEEN_TURNS and await memory.store.run(memory.mercury.waiting) >= mercury.EVERY
        if folds:
            await memory.mercury.fold(ask if await self._may_ask() else None)
        if not self.learns:
            await memory.distiller.skip()
        elif quiet_for >= AFTER_CONVERSATION and await self._may_ask():
            try:
                await memory.distiller.run(ask)
            except ModelError as error:  # The header says so already, and the turns wait for the next run.
                log.info("Nothing was distilled: %s", error)
        await memory.refresh()
        if asked or (memory.briefing.stale and not was_stale):
            self._emit(PromptDisplaced())
        await memory.search.embed_all()
        await self._galaxy.catch_up()
