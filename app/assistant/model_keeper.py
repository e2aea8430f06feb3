"""Keeps the chat model warm, says when it can't be had, and notices when it is back."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable

from agents.contracts.errors import ModelError
from agents.platform.waiting import Wakeup
from app.errors import WardenError
from app.install.ollama_server import OwnServers
from app.wiring.core import Core

_RETRY_AFTER = 4
_READS_AFTER = 8
"""Seconds after a spoken turn before the model reads it. Another may follow, and Ollama can't be interrupted."""
_LONGEST_PAUSE = 10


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
        self._reads_from = 0.0
        self._is_warming = False
        self._pause: asyncio.TimerHandle | None = None

    def warm(self) -> None:
        """Has the model loaded even on battery, because a request is on its way."""
        self._urgent = True
        self._wanted.set()

    def check(self) -> None:
        self._wanted.set()

    def make_way(self, talking: bool) -> None:
        """Leaves the processor to speech while the user and Warden are `talking`, and for a moment after."""
        # A reading that has begun is paused, unless a request waits for the model.
        if talking and self._is_warming and not self._core.seat.busy:
            if not self._pause:
                self._servers.pause(True)
                self._pause = asyncio.get_running_loop().call_later(_LONGEST_PAUSE, self._servers.pause, False)
        elif self._pause:
            self._pause.cancel()
            self._pause = None
            self._servers.pause(False)
        if talking:
            self._reads_from = math.inf
        elif self._reads_from == math.inf:
            self._reads_from = time.monotonic() + _READS_AFTER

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
                if cold or await self._has_waited_for_quiet(model):
                    self._is_warming = True
                    await self._core.seat.loop.warm(self._set_reading if cold else None)
                    self._warmed = model
        except ModelError as error:
            self._warmed = None
            return str(error) if model is self._core.model else ""
        finally:
            self._is_warming = False
            self._set_reading(None)
        return ""

    async def _has_waited_for_quiet(self, model: object) -> bool:
        """False if the reading is no longer called for. Whatever has come between asks for it again."""
        while time.monotonic() < self._reads_from and model is self._core.model and not self._urgent:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        return model is self._core.model and not (self._urgent or self._core.seat.busy)

    def _set_reading(self, share: float | None) -> None:
        if share != self.reading:
            self.reading = share
            self._progressed()
