"""The crew in the running app: finished jobs go to the seat, Sentry makes its rounds, and the page is told."""

import asyncio
import contextlib
from collections.abc import Callable

from agents.contracts.errors import AgentError, StoreError
from agents.contracts.events import Due, Emit
from agents.features.crew import wording
from agents.features.crew.checkout import Checkout
from agents.features.crew.crew import Crew
from agents.features.crew.events import CrewChanged
from agents.features.crew.inbox import Inbox
from agents.features.crew.jobs import Job
from agents.features.crew.sentry import ROUND, SENTRY
from agents.platform.waiting import Wakeup
from agents.seat.seat import Seat

ROUND_EVERY = 900
_RETRY_AFTER = 60
_SHOWN = 30
_DISCREET = "A job has ended."


class CrewBackground:
    """Tells the user of a job only when they aren't talking to Warden, unless its news is urgent."""

    def __init__(
        self,
        *,
        crew: Crew,
        inbox: Inbox,
        seat: Seat,
        checkout: Checkout,
        jobs_changed: Wakeup,
        is_watching: Callable[[], bool],
        restart: Callable[[str], None],
        emit: Emit,
    ) -> None:
        self._crew = crew
        self._inbox = inbox
        self._seat = seat
        self._checkout = checkout
        self._jobs_changed = jobs_changed
        self._is_watching = is_watching
        self._restart = restart
        self._emit = emit
        self._is_quiet = False
        self._was_watching = is_watching()
        self._restart_back_to = ""
        self._announced_as_urgent: set[int] = set()
        self._page_is_stale = Wakeup()
        self._round_is_wanted = Wakeup()

    async def run(self) -> None:
        await asyncio.gather(self._deliver_jobs(), self._publish(), self._make_rounds())

    def changed(self) -> None:
        self._page_is_stale.set()
        self._jobs_changed.set()

    def set_quiet(self, is_quiet: bool) -> None:
        self._is_quiet = is_quiet
        self._jobs_changed.set()

    def settings_changed(self) -> None:
        if self._was_watching != self._is_watching():
            self._was_watching = self._is_watching()
            self._round_is_wanted.set()

    def restart_when_idle(self, back_to: str) -> None:
        self._restart_back_to = self._restart_back_to or back_to

    async def _deliver_jobs(self) -> None:
        while True:
            try:
                await self._deliver_one()
            except StoreError:  # The window's header reports the error.
                await asyncio.sleep(_RETRY_AFTER)

    async def _deliver_one(self) -> None:
        waiting = await self._inbox.waiting()
        is_ready = self._is_quiet and not self._seat.locked and not self._seat.busy
        if waiting and is_ready:
            if answer := await self._inbox.drain(waiting[0]):
                self._emit(Due(answer.reply or wording.account(waiting[0]), discreet=_DISCREET, gentle=True))
            return
        for job in waiting:
            if job.urgent and job.id not in self._announced_as_urgent:
                self._announced_as_urgent.add(job.id)
                self._emit(Due(f"{job.name} has urgent news.", gentle=True))
        if self._restart_back_to and is_ready and not self._crew.runs:
            self._restart(self._restart_back_to)
            self._restart_back_to = ""
        await self._jobs_changed.sleep()

    async def _publish(self) -> None:
        while True:
            with contextlib.suppress(StoreError):  # The window's header reports the error.
                stored = await self._crew.stored("id > (SELECT max(id) FROM jobs) - ?", 4 * _SHOWN)
                live = tuple((run.job, run.doing) for run in self._crew.runs.values())
                ended = [each for each in stored if not each.live and not _is_an_idle_round(each)]
                draft = await asyncio.to_thread(lambda: self._checkout.has_draft if self._checkout.exists else None)
                self._emit(CrewChanged(live, tuple(reversed(ended[-_SHOWN:])), draft))
            await asyncio.sleep(0.2)  # A busy job changes more often than the page need be drawn.
            await self._page_is_stale.sleep()

    async def _make_rounds(self) -> None:
        self._round_is_wanted.clear()
        while True:
            if self._is_watching():
                with contextlib.suppress(AgentError):  # The last round is still under way.
                    await self._crew.start(Job(SENTRY, ROUND))
            await self._round_is_wanted.sleep(ROUND_EVERY)


def _is_an_idle_round(job: Job) -> bool:
    """Whether this is a round of Sentry's that nobody asked for, and that found nothing."""
    return job.role == SENTRY and not (job.sources or job.request or job.problem)
