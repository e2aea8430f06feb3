"""What Warden has done and may still do unasked, for the windows and the command line."""

import asyncio
import contextlib
from collections.abc import Callable

from agents.contracts.errors import StoreError
from agents.gate.grants import Grant
from app.assistant.events import ActivityChanged, Event, LoggedCall
from app.errors import NotFoundError
from app.wiring import Core

SHOWN_CALLS = 100
_FIRST_BACKUP_AFTER, _EXPIRE_EVERY = 120, 3600


class Activity:
    def __init__(self, core: Core, emit: Callable[[Event], None]) -> None:
        self._core = core
        self._emit = emit
        self._stale = asyncio.Event()

    def grants(self) -> tuple[Grant, ...]:
        return self._core.consent.grants.all()

    def revoke(self, number: int | None) -> tuple[Grant, ...]:
        gone = self._core.consent.grants.revoke(number)
        if number and not gone:
            raise NotFoundError(f"There is no grant {number}. `warden grants` lists them.")
        self.changed()
        return gone

    def changed(self) -> None:
        self._stale.set()

    async def run(self) -> None:
        while True:
            self._stale.clear()
            with contextlib.suppress(StoreError):  # The next request says what is wrong with the database.
                deeds = tuple(map(LoggedCall.of, await self._core.audit.latest(SHOWN_CALLS)))
                self._emit(ActivityChanged(deeds, self.grants(), await self._core.journal.open()))
            await self._stale.wait()

    async def keep_records(self, report: Callable[[str], None]) -> None:
        """Makes the daily backup, and lets old records expire. `report` gets why a backup failed, or nothing."""
        await asyncio.sleep(_FIRST_BACKUP_AFTER)
        while True:
            try:
                await self._core.back_up_if_due()
                report("")
            except StoreError as error:
                report(str(error))
            await asyncio.sleep(_EXPIRE_EVERY)
            with contextlib.suppress(StoreError):
                await self._core.expire()
            self.changed()
