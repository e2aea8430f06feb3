"""Watches what is scheduled: rings for it, runs prompts when the user is done talking, and tells the page."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Any

from agents.contracts.errors import StoreError, ToolError
from agents.features.calendar import alerts
from agents.services.schedule.deadlines import Deadlines, Due
from agents.services.schedule.firings import Status
from app.assistant.events import Event, ScheduleChanged
from app.wiring import Core

SHOWN_FIRINGS = 30
_RETRY_AFTER = 60


class Scheduler:
    def __init__(
        self,
        core: Core,
        emit: Callable[[Event], None],
        announce: Callable[[Due], None],
        report: Callable[[str], None],
    ) -> None:
        """`report` hears after every run, with what is wrong if anything is."""
        self._core = core
        self._emit = emit
        self._announce = announce
        self._report = report
        self._quiet, self._stale, self._due = asyncio.Event(), asyncio.Event(), asyncio.Event()
        core.timers.on_change = core.entries.on_change = self.changed

    def changed(self) -> None:
        self._stale.set()
        self._due.set()

    def set_quiet(self, quiet: bool) -> None:
        (self._quiet.set if quiet else self._quiet.clear)()

    async def run(self) -> None:
        core = self._core
        await asyncio.gather(
            self._watch(core.timers),
            self._watch(core.entries),
            self._watch_events(),
            self._run_prompts(),
            self._publish(),
        )

    async def review(self, number: int) -> None:
        await self._core.runs.review(number)
        self.changed()

    async def dismiss(self, number: int) -> None:
        await self._core.firings.settle(number, Status.DISMISSED)
        self.changed()

    @contextlib.asynccontextmanager
    async def _outlasting_failure(self) -> AsyncIterator[None]:
        try:
            yield
        except StoreError as error:
            self._report(str(error))
            await asyncio.sleep(_RETRY_AFTER)
            self._report("")

    async def _watch(self, deadlines: Deadlines[Any]) -> None:
        while True:
            async with self._outlasting_failure():
                await deadlines.watch(self._announce)

    async def _watch_events(self) -> None:
        since = self._core.now()
        while True:
            await asyncio.sleep(60 - since.second)  # Alerts fall on whole minutes.
            now = self._core.now()
            async with self._outlasting_failure():
                with contextlib.suppress(ToolError):  # A series that can't be worked out has no alerts.
                    for due in await alerts.due(self._core.day.agenda, since, now):
                        self._announce(due)
                since = now

    async def _run_prompts(self) -> None:
        while True:
            async with self._outlasting_failure():
                for news in await self._core.runs.recover():
                    self._announce(news)
                while True:
                    await self._quiet.wait()
                    self._due.clear()
                    await self._run_one()

    async def _run_one(self) -> None:
        if not (queued := await self._core.firings.having(Status.QUEUED)):
            await self._due.wait()
        elif self._quiet.is_set():
            news = await self._core.runs.run(queued[0])
            self._report("")
            self._stale.set()
            if news:
                self._announce(news)

    async def _publish(self) -> None:
        core = self._core
        while True:
            self._stale.clear()
            with contextlib.suppress(StoreError):
                waiting, latest = (
                    await core.firings.having(Status.WAITING),
                    await core.firings.latest(SHOWN_FIRINGS),
                )
                timers, entries = await core.timers.all(), await core.entries.all()
                self._emit(ScheduleChanged(tuple(timers), tuple(entries), tuple(waiting), tuple(latest)))
            await self._stale.wait()
