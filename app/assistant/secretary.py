"""Keeps the accounts in step in the background, and does for the pages what isn't a tool's call."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from pathlib import Path

from agents.contracts.calls import Tier
from agents.contracts.errors import AgentError, ToolError
from agents.contracts.events import Answer
from agents.features.calendar import transfer
from agents.features.mail import findings
from agents.features.mail.findings import Finding
from agents.language.list_names import TO_DO
from agents.services.accounts.account import Account
from agents.services.accounts.imports import Imported
from app.assistant.events import DayChanged, Event
from app.errors import UsageError
from app.wiring import Core

EVERY = {"mail": 300, "dav": 900, "feed": 3600}
"""Seconds between two syncs."""
_AFTER_FAILURE = 300
_LOOK_EVERY = 30


class Secretary:
    def __init__(self, core: Core, emit: Callable[[Event], None]) -> None:
        self._core = core
        self._day = core.day
        self._emit = emit
        self._tried: dict[int, float] = {}
        self._running: dict[int, asyncio.Task[None]] = {}
        self._wanted = asyncio.Event()
        self._lists_changed = False

    def changed(self) -> None:
        self._emit(DayChanged())

    def turn_ended(self, answer: Answer) -> None:
        if any(each.tier is not Tier.READ and each.call.tool in ("todo", "undo") for each in answer.calls):
            self._lists_changed = True
            self._wanted.set()
        self.changed()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            renewed = None
            while True:
                self._wanted.clear()
                with contextlib.suppress(AgentError):  # The header says what is wrong with the database.
                    if renewed != (renewed := self._day.mirror.now().date()):
                        await self._day.agenda.renew()
                        self.changed()
                    lists, self._lists_changed = self._lists_changed, False
                    for account in await self._day.accounts.all():
                        if lists and account.lists:
                            self._tried.pop(account.id, None)
                        if self._is_due(account):
                            self._tried[account.id] = time.time()
                            self._running[account.id] = group.create_task(self._sync(account))
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._wanted.wait(), _LOOK_EVERY)

    async def refresh(self, *kinds: str) -> None:
        """Raises ToolError with what went wrong, if anything did."""
        accounts = [each for each in await self._day.accounts.all() if each.kind in kinds]
        await asyncio.gather(*(self._day.sync(each, self.changed) for each in accounts))
        self.changed()
        if problems := [
            each.problem for each in await self._day.accounts.all() if each in accounts and each.problem
        ]:
            raise ToolError(" ".join(problems))

    async def add(self, account: Account, password: str) -> None:
        self._tried.pop((await self._day.accounts.add(account, password)).id, None)
        self._wanted.set()
        self.changed()

    async def remove(self, account: Account) -> None:
        if running := self._running.get(account.id):
            running.cancel()
        try:
            await self._day.accounts.remove(account)
        finally:
            self.changed()

    async def import_file(self, what: str, path: Path) -> Imported:
        if what not in ("calendar", "contact"):
            raise UsageError("Import either calendar or contact.")
        done = await self._day.import_file(what, path)
        self.changed()
        return done

    async def confirm(self, finding: Finding) -> None:
        mirror = self._day.mirror
        if finding.kind == "task":
            await self._core.order(
                "Add the task from my mail", "todo", {"action": "add", "list": TO_DO, "item": finding.title}
            )
        elif finding.kind == "event":
            await self._core.order(
                "Add the event from my mail",
                "calendar",
                {"action": "create", "title": finding.title, "at": finding.at},
            )
        else:
            events, _, problems = await mirror.work(
                "agents.services.accounts.calendars.reading:of_text", finding.data, "The invitation"
            )
            if problems:
                raise ToolError(problems[0])
            await transfer.take_in(mirror, events, [])
        await self.dismiss(finding)

    async def dismiss(self, finding: Finding) -> None:
        await self._day.store.run(lambda db: findings.settle(finding.id, db))
        self.changed()

    def _is_due(self, account: Account) -> bool:
        if account.id in self._running and not self._running[account.id].done():
            return False
        return (
            not 0
            <= time.time() - self._tried.get(account.id, 0)
            < (_AFTER_FAILURE if account.problem else EVERY[account.kind])
        )

    async def _sync(self, account: Account) -> None:
        with contextlib.suppress(AgentError):
            await self._day.sync(account, self.changed)
        self.changed()
        self._wanted.set()
