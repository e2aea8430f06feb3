"""What Warden has done and may still do unasked, for the windows and the command line."""

import asyncio
import contextlib
from collections.abc import Callable

from agents.contracts.errors import StoreError
from agents.gate.grants import Grant, Grants
from agents.platform.waiting import Wakeup
from app.assistant.events import ActivityChanged, Event, LoggedCall
from app.errors import NotFoundError
from app.wiring.records import Records

SHOWN_CALLS = 100
_FIRST_BACKUP_AFTER = 120
_EXPIRE_EVERY = 3600


class Activity:
    """Tells the Activity page of calls and grants, and looks after the backups and the age of the records."""

    def __init__(self, records: Records, grants: Grants, emit: Callable[[Event], None]) -> None:
        self._records = records
        self._grants = grants
        self._emit = emit
        self._stale = Wakeup()

    def grants(self) -> tuple[Grant, ...]:
        return self._grants.all()

    def revoke(self, number: int | None) -> tuple[Grant, ...]:
        gone = self._grants.revoke(number)
        if number and not gone:
            raise NotFoundError(f"There is no grant {number}. `warden grants` lists them.")
        self.changed()
        return gone

    def changed(self) -> None:
        self._stale.set()

    async def run(self) -> None:
        while True:
            with contextlib.suppress(StoreError):  # The next request says what is wrong with the database.
                calls = tuple(map(LoggedCall.of, await self._records.audit.latest(SHOWN_CALLS)))
                self._emit(ActivityChanged(calls, self.grants(), await self._records.journal.open()))
            await self._stale.sleep()

    async def keep_records(self, keep_days: Callable[[], int], report: Callable[[str], None]) -> None:
        """Makes the daily backup, and lets old records expire. `report` gets why a backup failed, or nothing."""
        await asyncio.sleep(_FIRST_BACKUP_AFTER)
        while True:
            try:
                await self._records.back_up_if_due()
                report("")
            except StoreError as error:
                report(str(error))
            await asyncio.sleep(_EXPIRE_EVERY)
            with contextlib.suppress(StoreError):
                await self._records.expire(keep_days())
            self.changed()
