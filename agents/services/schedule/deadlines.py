"""Things that are stored by when they fall due, so that a restart or a suspend loses none."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime
from typing import ClassVar, Generic, TypeVar

from agents.contracts.events import Due
from agents.language.translation import UserLanguage, speaking
from agents.platform.rows import Rows
from agents.platform.store import Store
from agents.platform.waiting import Wakeup

LATE_AFTER = 10
# The loop's clock stands still during suspend, so the wall clock is looked at this often.
_CLOCK_CHECK_SECONDS = 1.0

T = TypeVar("T")


class Deadlines(ABC, Generic[T]):
    """The base for a table of things that fall due. It waits for the earliest, and fires it."""

    table: ClassVar[str]

    def __init__(
        self,
        store: Store,
        now: Callable[[], datetime],
        on_change: Callable[[], None],
        language: UserLanguage = lambda: None,
    ) -> None:
        self._language = language
        self.now = now
        self._store = store
        self._changed = Wakeup()
        self.rows = Rows(store, self.table, self._notice)
        self._on_change = on_change

    async def watch(self, ring: Callable[[Due], None]) -> None:
        """Ring for each when it is due, for ever. Only the process that holds the home's lock may."""
        while True:
            self._changed.clear()
            first = await self._first()
            while not self._changed.is_set():
                left = None if first is None else self._seconds_to(first)
                if first is not None and left is not None and left <= 0:
                    with speaking(self._language()):
                        await self._fire(first, ring)
                elif await self._changed.sleep(left and min(left, _CLOCK_CHECK_SECONDS)):
                    break

    @abstractmethod
    async def _first(self) -> T | None: ...

    @abstractmethod
    def _seconds_to(self, item: T) -> float: ...

    @abstractmethod
    async def _fire(self, item: T, ring: Callable[[Due], None]) -> None:
        """Ring first and write after: a crash between the two rings again rather than never."""

    async def _change(self, work: Callable[[sqlite3.Connection], object]) -> None:
        try:
            await self._store.run(work)
        finally:
            self._notice()

    def _notice(self) -> None:
        self._changed.set()
        self._on_change()

    async def _write(self, sql: str, *values: object) -> None:
        await self._change(lambda db: db.execute(sql, values))
