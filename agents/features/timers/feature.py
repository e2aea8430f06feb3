"""Joins the timers feature to the rest of Warden."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from agents.contracts.errors import StoreError
from agents.contracts.events import Emit
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.timers.events import TimersChanged
from agents.features.timers.timers import Timers
from agents.features.timers.tool import TimerTool
from agents.language.translation import UserLanguage
from agents.platform.store import Store
from agents.platform.waiting import Wakeup, outlasting_store_errors
from agents.services.schedule.events import ScheduleEdited


class TimersFeature(Feature):
    """Keeps the timers, and rings for each when it ends."""

    def __init__(self, *, store: Store, now: Callable[[], datetime], emit: Emit, language: UserLanguage) -> None:
        self._emit = emit
        self._changed = Wakeup()
        self.timers = Timers(store, now, self._changed.set, language)

    def tools(self) -> Sequence[Tool[Any]]:
        return [TimerTool(self.timers)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("set", "timers")]

    async def run(self) -> None:
        await asyncio.gather(self._ring(), self._publish())

    async def _ring(self) -> None:
        while True:
            async with outlasting_store_errors("timers", self._emit):
                await self.timers.watch(self._emit)

    async def _publish(self) -> None:
        while True:
            with contextlib.suppress(StoreError):  # The next request says what is wrong with the database.
                self._emit(TimersChanged(tuple(await self.timers.all())))
            self._emit(ScheduleEdited())  # A timer that has ended is listed with all else that has fired.
            await self._changed.sleep()
