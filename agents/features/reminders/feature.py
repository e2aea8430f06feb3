"""Joins the reminders feature to the rest of Warden."""

import asyncio
import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.contracts.channel import Channel
from agents.contracts.errors import StoreError
from agents.contracts.events import Circumstances, Emit, Event, HistoryChanged
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.reminders.events import ScheduleChanged
from agents.features.reminders.heartbeat import Heartbeat
from agents.features.reminders.runs import RunDigest, Runs
from agents.features.reminders.tool import TaskTool
from agents.platform.waiting import Wakeup, outlasting_store_errors
from agents.seat.seat import Seat
from agents.services.schedule.entries import Entries
from agents.services.schedule.events import ScheduleEdited
from agents.services.schedule.firings import Firings, Status

SHOWN_FIRINGS = 30


class RemindersFeature(Feature):
    """Rings for what is scheduled, and runs scheduled prompts once the user is done talking."""

    def __init__(
        self,
        *,
        entries: Entries,
        firings: Firings,
        workspace: Path,
        seat: Seat,
        channel: Channel,
        run_digest: RunDigest,
        emit: Emit,
    ) -> None:
        self._entries = entries
        self._firings = firings
        self._emit = emit
        self._heartbeat = Heartbeat(entries, workspace)
        self._quiet = asyncio.Event()
        self._page_is_stale = Wakeup()
        self._may_have_a_prompt = Wakeup()
        self.runs = Runs(
            firings=firings,
            heartbeat=self._heartbeat,
            seat=seat,
            channel=channel,
            run_digest=run_digest,
            now=entries.now,
        )

    def tools(self) -> Sequence[Tool[Any]]:
        return [TaskTool(self._entries, self._heartbeat)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("set", "reminders")]

    async def run(self) -> None:
        await asyncio.gather(self._ring(), self._run_prompts(), self._publish())

    def follow(self, event: Event) -> None:
        if isinstance(event, ScheduleEdited | HistoryChanged):
            self._changed()
        elif isinstance(event, Circumstances) and event.is_quiet:
            self._quiet.set()
        elif isinstance(event, Circumstances):
            self._quiet.clear()

    async def review(self, number: int) -> None:
        """Asks for the approval that a run in the inbox waits for."""
        await self.runs.review(number)
        self._changed()

    async def dismiss(self, number: int) -> None:
        await self._firings.settle(number, Status.DISMISSED)
        self._changed()

    def _changed(self) -> None:
        self._page_is_stale.set()
        self._may_have_a_prompt.set()

    async def _ring(self) -> None:
        while True:
            async with outlasting_store_errors("timers", self._emit):
                await self._entries.watch(self._emit)

    async def _run_prompts(self) -> None:
        while True:
            async with outlasting_store_errors("timers", self._emit):
                for news in await self.runs.recover():
                    self._emit(news)
                while True:
                    await self._quiet.wait()
                    await self._run_one()

    async def _run_one(self) -> None:
        queued = await self._firings.having(Status.QUEUED)
        if not queued:
            await self._may_have_a_prompt.sleep()
        elif self._quiet.is_set():
            news = await self.runs.run(queued[0])
            self._page_is_stale.set()
            if news:
                self._emit(news)

    async def _publish(self) -> None:
        while True:
            with contextlib.suppress(StoreError):  # The next request says what is wrong with the database.
                inbox = await self._firings.having(Status.WAITING)
                fired = await self._firings.latest(SHOWN_FIRINGS)
                self._emit(ScheduleChanged(tuple(await self._entries.all()), tuple(inbox), tuple(fired)))
            await self._page_is_stale.sleep()
