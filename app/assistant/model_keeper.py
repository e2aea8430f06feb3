"""Keeps the chat model warm, says when it can't be had, and notices when it is back."""

import asyncio
import contextlib
from collections.abc import Callable

from agents.contracts.errors import ModelError
from agents.platform.waiting import Wakeup
from app.errors import WardenError
from app.install.ollama_server import OwnServers
from app.wiring.core import Core

_RETRY_AFTER = 4


class ModelKeeper:
    """Starts Warden's own model server if need be, has the model read its prompt, and retries after a failure."""

    def __init__(
        self, servers: OwnServers, core: Core, report: Callable[[str], None], progressed: Callable[[], None]
    ) -> None:
        self.reading: float | None = None
        """The share of its prompt that the model has read, while it reads it for the first time."""
        self._progressed = progressed
        self.remote = False
        self.thrifty = False
        """On battery, a model is loaded only when a request is on its way."""
        self._urgent = False
        self._warmed: object = None
        self._servers = servers
        self._core = core
        self._report = report
        self._wanted = Wakeup()

    def warm(self) -> None:
        """Has the model loaded even on battery, because a request is on its way."""
        self._urgent = True
        self._wanted.set()

    def check(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        await self._start_server()
        self._wanted.clear()
        while True:
            # A server that someone else started is theirs to start again.
            if self._servers.has_died(self._core.model.choice.url):
                await self._start_server()
            problem = await self._check_and_warm()
            self._report(problem)
            await self._wanted.sleep(_RETRY_AFTER if problem else None)

    async def _start_server(self) -> None:
        with contextlib.suppress(WardenError):  # The first request says the same, with the fix.
            await asyncio.to_thread(self._servers.start, self._core.model.choice.url)

    async def _check_and_warm(self) -> str:
        model = self._core.model
        urgent = self._urgent
        self._urgent = False
        self.remote = model.remote and not model.choice.local_only
        try:
            self.remote = (await model.profile(fresh=True)).remote
            # A model that someone has unloaded stays so until a request needs it.
            worth_it = urgent or (not self.thrifty and (self._warmed is not model or await model.is_loaded()))
            # Nothing goes to another machine unless the user has asked something.
            if worth_it and not self._core.seat.busy and not self.remote and model.choice.keep_alive_minutes:
                cold = self._warmed is not model or not await model.is_loaded()
                await self._core.seat.loop.warm(self._set_reading if cold else None)
                self._warmed = model
        except ModelError as error:
            self._warmed = None
            return str(error) if model is self._core.model else ""
        finally:
            self._set_reading(None)
        return ""

    def _set_reading(self, share: float | None) -> None:
        if share != self.reading:
            self.reading = share
            self._progressed()
