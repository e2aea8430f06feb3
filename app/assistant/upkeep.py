"""Memory's chores, done while nobody is talking to Warden and dropped the moment someone is."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from agents.contracts.errors import AgentError, ModelError
from agents.features.memory import mercury
from app.assistant.observatory import Observatory
from app.wiring import Core

AFTER_CONVERSATION = 60
"""Seconds of quiet after which a conversation counts as over."""
_BETWEEN_TURNS = 10
_LOOK_EVERY = 5
_OVERDUE = 10

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(
        self, core: Core, observatory: Observatory, report: Callable[[str], None], rewarm: Callable[[], None]
    ) -> None:
        self.learns = True
        self.thrifty = False
        """On battery, no model is loaded for a chore."""
        self._core = core
        self._observatory = observatory
        self._report = report
        self._rewarm = rewarm
        self._quiet_since: float | None = None
        self._wanted = asyncio.Event()
        self._chores: asyncio.Task[None] | None = None
        core.memory.overdue = _OVERDUE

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
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), _LOOK_EVERY)
            self._wanted.clear()
            if self._quiet_since is not None and not self._core.seat.busy:
                self._chores = asyncio.create_task(self._do(time.monotonic() - self._quiet_since))
                (failure,) = await asyncio.gather(self._chores, return_exceptions=True)
                if isinstance(failure, Exception) and not isinstance(failure, AgentError):
                    raise failure
                if not isinstance(failure, asyncio.CancelledError):
                    self._report(str(failure or self._core.memory.problem))

    async def _may_ask(self) -> bool:
        """A chore never loads a model that someone has unloaded."""
        model = self._core.model
        return not self.thrifty and (model.remote or not model.choice.keep_alive_minutes or await model.is_loaded())

    async def _do(self, quiet_for: float) -> None:
        memory, asked = self._core.memory, False

        async def ask(question: str, schema: dict[str, object]) -> str:
            nonlocal asked
            asked = True
            seat = self._core.seat
            return await seat.priority.when_free(
                self._core.model.choice.url, lambda: seat.loop.aside(question, schema)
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
            self._rewarm()
        await memory.search.embed_all()
        await self._observatory.catch_up()
        # A copy that was cut off between its two writes would be made twice.
        await asyncio.shield(self._core.extensions.marm.mirror())
