"""Joins the crew feature to the rest of Warden."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from agents.contracts.events import Circumstances, Emit, Event, HistoryChanged, TurnEnded
from agents.contracts.feature import Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.crew.audit_tool import AuditTool
from agents.features.crew.background import CrewBackground
from agents.features.crew.checkout import Checkout
from agents.features.crew.crew import Crew
from agents.features.crew.inbox import Inbox
from agents.features.crew.roles import Role
from agents.features.crew.sentry import SENTRY, Sentry
from agents.features.crew.source_tool import SourceTool
from agents.features.crew.tool import JobTool
from agents.features.crew.updater import UPDATER, Updater
from agents.features.crew.worker import JobRunner
from agents.gate.places import Places
from agents.platform.store import Store
from agents.platform.waiting import Wakeup
from agents.seat.seat import Seat
from agents.services.schedule.entries import Entries
from agents.services.schedule.firings import Firings


class CrewFeature(Feature):
    """Hands long work to specialists, and brings their results back to the seat."""

    def __init__(
        self,
        *,
        store: Store,
        roles: Mapping[str, Role],
        runner: JobRunner,
        checkout: Checkout,
        places: Places,
        entries: Entries,
        firings: Firings,
        seat: Seat,
        is_small: Callable[[str], Awaitable[bool]],
        is_watching: Callable[[], bool],
        restart: Callable[[str], None],
        emit: Emit,
    ) -> None:
        """`is_small` says whether a request takes only a step or two, and `is_watching` whether Sentry is on."""
        self._entries = entries
        self._firings = firings
        self._is_small = is_small
        self._is_watching = is_watching
        self._audit = runner.audit
        self.checkout = checkout
        self._updater = Updater(checkout, lambda back_to: self._background.restart_when_idle(back_to))
        self.sentry = Sentry(store, runner.model(SENTRY), roles[SENTRY].prompt, runner.audit.masked)
        self.crew = Crew(
            store=store,
            roles=roles,
            routines={SENTRY: self.sentry, UPDATER: self._updater},
            runner=runner,
            places=places,
            now=runner.now,
            on_change=lambda: self._background.changed(),
        )
        jobs_changed = Wakeup()
        self.inbox = Inbox(self.crew, seat, runner.channel, jobs_changed)
        self._background: CrewBackground = CrewBackground(
            crew=self.crew,
            inbox=self.inbox,
            seat=seat,
            checkout=checkout,
            jobs_changed=jobs_changed,
            is_watching=is_watching,
            restart=restart,
            emit=emit,
        )

    def tools(self) -> Sequence[Tool[Any]]:
        tools: list[Tool[Any]] = [JobTool(self.crew, self._is_watching, self._is_small)]
        if self.checkout.exists:
            tools.append(SourceTool(self.checkout, self.crew, self._updater))
        return tools

    @contextmanager
    def tools_for_a_job(self) -> Iterator[Sequence[Tool[Any]]]:
        """A specialist can't start a job. Only a specialist reads the audit trail."""
        yield [AuditTool(self._audit, self._entries, self._firings)]

    async def take_up(self, settings: FeatureSettings) -> None:
        self._background.settings_changed()

    async def load(self) -> None:
        await self.crew.recover()

    async def run(self) -> None:
        await self._background.run()

    def follow(self, event: Event) -> None:
        if isinstance(event, Circumstances):
            self._background.set_quiet(event.is_quiet)
        elif isinstance(event, HistoryChanged) or (isinstance(event, TurnEnded) and event.answer.calls):
            self._background.changed()

    async def stop(self) -> None:
        await self.crew.close()
