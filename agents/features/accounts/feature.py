"""Joins the accounts feature to the rest of Warden."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable

from agents.contracts.calls import Tier
from agents.contracts.errors import AgentError, ToolError
from agents.contracts.events import ContentChanged, Emit, Event, TurnEnded
from agents.contracts.feature import Feature
from agents.platform.bus import Bus
from agents.platform.waiting import Wakeup
from agents.services.accounts import online
from agents.services.accounts.account import Account
from agents.services.accounts.mirror import Mirror
from agents.services.accounts.network import is_a_busy_server, is_a_refused_password

EVERY = {"mail": 300, "dav": 900, "feed": 3600}
"""Seconds between two syncs."""
_AFTER_FAILURE = 300
_AFTER_A_BUSY_SERVER = 1800
_AFTER_A_WRONG_PASSWORD = 6 * 3600
"""Servers lock an account that keeps trying."""
_LOOK_EVERY = 30


class AccountsFeature(Feature):
    """Syncs each account when it is due, and does what the pages ask about accounts."""

    def __init__(
        self,
        *,
        mirror: Mirror,
        bus: Bus,
        sync_mail: Callable[[Account], Awaitable[bool]],
        sync_lists: Callable[[Account], Awaitable[None]],
        renew_events: Callable[[], Awaitable[None]],
        emit: Emit,
    ) -> None:
        """`sync_mail` does one round, and returns whether there is more. `renew_events` is called once a day."""
        self._mirror = mirror
        self._bus = bus
        self._sync_mail = sync_mail
        self._sync_lists = sync_lists
        self._renew_events = renew_events
        self._emit = emit
        self._tried: dict[int, float] = {}
        self._running: dict[int, asyncio.Task[None]] = {}
        self._wakeup = Wakeup()
        self._lists_changed = False
        self.accounts = mirror.accounts

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            renewed_on = None
            while True:
                with contextlib.suppress(AgentError):  # The window's header reports a database error.
                    today = self._mirror.now().date()
                    if renewed_on != today:
                        renewed_on = today
                        await self._renew_events()
                        self._changed()
                    for account in await self._due():
                        self._tried[account.id] = time.time()
                        self._running[account.id] = group.create_task(self._sync_in_the_background(account))
                await self._wakeup.sleep(_LOOK_EVERY)

    def follow(self, event: Event) -> None:
        if isinstance(event, TurnEnded):
            changes = [each for each in event.answer.calls if each.tier is not Tier.READ]
            if any(each.call.tool in ("todo", "undo") for each in changes):
                self._lists_changed = True
                self._wakeup.set()

    async def sync(self, account: Account) -> None:
        """Syncs one account, and stores the time of the sync, or its error, with the account."""
        async with self.accounts.syncing(account):
            if account.kind == "mail":
                while await self._sync_mail(account):
                    self._changed()
                return
            await self._mirror.sync(account)
            if account.lists:
                await self._sync_lists(account)

    async def refresh(self, *kinds: str) -> None:
        """Syncs the accounts of these kinds now. Raises ToolError with what went wrong, if anything did."""
        accounts = [each for each in await self.accounts.all() if each.kind in kinds]
        await asyncio.gather(*map(self.sync, accounts))
        self._changed()
        problems = [each.problem for each in await self.accounts.all() if each in accounts and each.problem]
        if problems:
            raise ToolError(" ".join(problems))

    async def offered(self) -> list[Account]:
        """The accounts that the desktop has signed in to."""
        return [Account(**each) for each in await online.offered(self._bus)]

    async def add(self, account: Account, password: str) -> None:
        added = await self.accounts.add(account, password)
        self._tried.pop(added.id, None)
        self._wakeup.set()
        self._changed()

    async def remove(self, account: Account) -> None:
        if running := self._running.get(account.id):
            running.cancel()
        try:
            await self.accounts.remove(account)
        finally:
            self._changed()

    async def _due(self) -> list[Account]:
        lists_changed = self._lists_changed
        self._lists_changed = False
        accounts = await self.accounts.all()
        for account in accounts:
            if lists_changed and account.lists:
                self._tried.pop(account.id, None)
        return [each for each in accounts if self._is_due(each)]

    def _is_due(self, account: Account) -> bool:
        if account.id in self._running and not self._running[account.id].done():
            return False
        waited = time.time() - self._tried.get(account.id, 0)
        pause = _AFTER_FAILURE if account.problem else EVERY[account.kind]
        if is_a_refused_password(account.problem):
            pause = _AFTER_A_WRONG_PASSWORD
        elif is_a_busy_server(account.problem):
            pause = _AFTER_A_BUSY_SERVER
        return waited >= pause or waited < 0  # The clock may have been put back.

    async def _sync_in_the_background(self, account: Account) -> None:
        with contextlib.suppress(AgentError):
            await self.sync(account)
        self._changed()
        self._wakeup.set()

    def _changed(self) -> None:
        self._emit(ContentChanged())
