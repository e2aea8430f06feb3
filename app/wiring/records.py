"""What Warden keeps of its own doings, all in one database."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from agents.contracts.events import Emit, Problem
from agents.gate.audit import Audit
from agents.gate.journal import Journal
from agents.gate.masking import Masker
from agents.platform import expiry
from agents.platform.disk.changes import Changes
from agents.platform.store import Store
from agents.seat.history import History
from app.paths import Home
from app.storage import backups_of


class Records:
    """The database with its backups, the conversation, the audit trail, and what undo needs."""

    def __init__(self, home: Home, now: Callable[[], datetime], emit: Emit) -> None:
        loop = asyncio.get_running_loop()

        def report_repair(notice: str) -> None:
            loop.call_soon_threadsafe(emit, Problem("database", notice))

        self._now = now
        self.backups = backups_of(home, report_repair)
        self.store = Store(home.database, self.backups)
        self.masker = Masker()
        self.history = History(self.store, self.masker)
        self.audit = Audit(self.store, now, self.masker)
        self.journal = Journal(self.store, now)
        self.changes = Changes(home.data / "undo")

    async def expire(self, keep_days: int) -> None:
        """Deletes the entries of the audit trail and of undo that are older than `keep_days`."""
        untrusted_time = self._now() - await self.store.run(partial(expiry.believed, now=self._now()))
        age = untrusted_time + timedelta(days=keep_days)
        await self.audit.expire(self._now() - age)
        await self.journal.expire(self._now() - age)
        # A day's grace, so that no entry outlives its copy. The copies' times come from the system's own clock.
        await asyncio.to_thread(self.changes.expire, time.time() - (age + timedelta(days=1)).total_seconds())

    async def back_up_if_due(self) -> None:
        if await self.store.run(lambda _: self.backups.is_due()):
            await self.store.run_checked(partial(self.backups.save, "daily"))

    async def back_up_to(self, path: Path) -> None:
        await self.store.run_checked(partial(self.backups.save_to, path))
