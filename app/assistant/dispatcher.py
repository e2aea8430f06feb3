"""The crew in the running app: finished jobs go to the seat, Sentry makes its rounds, and the page is told."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from agents.contracts.errors import AgentError, StoreError
from agents.features.crew import wording
from agents.features.crew.jobs import Job
from agents.features.crew.sentry import ROUND, SENTRY
from agents.services.schedule.deadlines import Due
from app import restart
from app.assistant.events import CrewChanged, Event
from app.paths import Home
from app.wiring import Core

ROUND_EVERY = 900
_RETRY_AFTER = 60
_SHOWN = 30
_DISCREET = "A job has ended."


class Dispatcher:
    def __init__(
        self,
        home: Home,
        core: Core,
        emit: Callable[[Event], None],
        announce: Callable[[Due], None],
        leave: Callable[[], None],
    ) -> None:
        self._core = core
        self._emit = emit
        self._announce = announce
        self._leave = leave
        self._note = home.notice
        self._restarter = Path(restart.__file__).read_text()
        self._quiet = False
        self._back_to = ""
        self._heralded: set[int] = set()
        self._stale, self._due, self._round = asyncio.Event(), asyncio.Event(), asyncio.Event()
        core.crew.on_change = self.changed
        core.source.restart = self._restart_when_idle

    def changed(self) -> None:
        self._stale.set()
        self._due.set()

    def set_quiet(self, quiet: bool) -> None:
        if quiet and not self._quiet:
            self._due.set()
        self._quiet = quiet

    def watch_changed(self) -> None:
        self._round.set()

    async def run(self) -> None:
        with contextlib.suppress(OSError):
            self._announce(Due(await asyncio.to_thread(self._note.read_text)))
            await asyncio.to_thread(self._note.unlink)
        await asyncio.gather(self._drain(), self._publish(), self._make_rounds())

    async def _drain(self) -> None:
        while True:
            self._due.clear()
            try:
                await self._drain_one()
            except StoreError:  # The header says so.
                await asyncio.sleep(_RETRY_AFTER)

    async def _drain_one(self) -> None:
        core = self._core
        waiting = await core.inbox.waiting()
        ready = self._quiet and not core.seat.locked and not core.seat.busy
        if waiting and ready:
            if answer := await core.inbox.drain(waiting[0]):
                said = answer.reply or wording.account(waiting[0])
                self._announce(Due(said, discreet=_DISCREET, gentle=True))
            return
        for job in waiting:
            if job.urgent and job.id not in self._heralded:
                self._heralded.add(job.id)
                self._announce(Due(f"{job.name} has urgent news.", gentle=True))
        if self._back_to and ready and not core.crew.runs:
            self._restart()
        await self._due.wait()

    async def _publish(self) -> None:
        core = self._core
        while True:
            self._stale.clear()
            with contextlib.suppress(StoreError):
                stored = await core.crew.stored("id > (SELECT max(id) FROM jobs) - ?", 4 * _SHOWN)
                live = tuple((run.job, run.doing) for run in core.crew.runs.values())
                ended = [
                    each
                    for each in stored
                    if not each.live and (each.role != SENTRY or each.sources or each.request or each.problem)
                ]
                draft = await asyncio.to_thread(lambda: core.checkout.has_draft if core.checkout.exists else None)
                personas = tuple(await asyncio.to_thread(core.personas.names))
                self._emit(
                    CrewChanged(live, tuple(reversed(ended[-_SHOWN:])), draft, personas, core.persona.current)
                )
            await asyncio.sleep(0.2)
            await self._stale.wait()

    async def _make_rounds(self) -> None:
        while True:
            self._round.clear()
            if self._core.settings.sentry.watch:
                with contextlib.suppress(AgentError):  # The last one is still under way.
                    await self._core.crew.start(Job(SENTRY, ROUND))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._round.wait(), ROUND_EVERY)

    def _restart_when_idle(self, back_to: str) -> None:
        self._back_to = self._back_to or back_to

    def _restart(self) -> None:
        # The pipe's other end stays open until this process has ended.
        reading, _ = os.pipe()
        arguments = str(self._core.checkout.root), self._back_to, str(self._note)
        subprocess.Popen(
            [sys.executable, "-I", "-c", self._restarter, *arguments], stdin=reading, start_new_session=True
        )
        self._back_to = ""
        self._leave()
