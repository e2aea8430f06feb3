"""Joins the alarms feature to the rest of Warden."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from agents.contracts.errors import StoreError
from agents.contracts.events import Event
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.alarms.tool import AlarmTool
from agents.features.alarms.wake_up_call import WakeUpCall
from agents.platform.waiting import Wakeup
from agents.services.schedule.entries import Entries
from agents.services.schedule.events import ScheduleEdited

_WAKES_EARLY_BY = timedelta(seconds=15)
"""The sound server needs a moment after a suspend."""


class AlarmsFeature(Feature):
    """Sets and changes alarms, and has the computer woken for them.

    The reminders feature rings them, since both are in one schedule.
    """

    def __init__(
        self, *, entries: Entries, is_silent: Callable[[], Awaitable[bool]], wake_up_call: WakeUpCall
    ) -> None:
        self._entries = entries
        self._is_silent = is_silent
        self._wake_up_call = wake_up_call
        self._wakes_at: datetime | None = None
        self._edited = Wakeup()

    def tools(self) -> Sequence[Tool[Any]]:
        return [AlarmTool(self._entries, self._is_silent)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("set", "alarms")]

    async def run(self) -> None:
        while True:
            with contextlib.suppress(StoreError):  # The reminders feature reports it.
                soonest = self._entries.now() + _WAKES_EARLY_BY
                alarms = await self._entries.all("alarm")
                times = (each.at - _WAKES_EARLY_BY for each in alarms if not each.paused and each.at > soonest)
                await self._wake_at(next(times, None))
            await self._edited.sleep()

    def follow(self, event: Event) -> None:
        if isinstance(event, ScheduleEdited):
            self._edited.set()

    async def close(self) -> None:
        await self._wake_at(None)

    async def _wake_at(self, moment: datetime | None) -> None:
        if moment != self._wakes_at:
            self._wakes_at = moment
            if moment:
                await asyncio.to_thread(self._wake_up_call.set, moment)
            else:
                await asyncio.to_thread(self._wake_up_call.cancel)
