"""Timers, stored by deadline so that a restart or a suspend loses none."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from agents.schedule.wording import duration_text
from agents.store import Store

LATE_AFTER = 10
# The loop's clock stands still during suspend, so the wall clock is looked at this often.
_GLANCE = 1.0


@dataclass(frozen=True)
class Timer:
    id: int
    name: str
    seconds: int
    deadline: float
    paused_at: float | None = None

    @property
    def label(self) -> str:
        return f"{self.name or duration_text(self.seconds, adjective=True)} timer"

    def left(self, now: float) -> float:
        return self.deadline - (self.paused_at or now)

    def announcement(self, now: float) -> str:
        late = now - self.deadline
        if late < LATE_AFTER:
            return f"Your {self.label} is done."
        return f"Your {self.label} ended {duration_text(late if late < 60 else late // 60 * 60)} ago."


class Timers:
    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store = store
        self._now = now
        self._changed = asyncio.Event()

    def now(self) -> float:
        return self._now().timestamp()

    async def all(self) -> list[Timer]:
        return [Timer(**row) for row in await self._store.rows("SELECT * FROM timers ORDER BY deadline")]

    async def start(self, name: str, seconds: int) -> None:
        await self._write(
            "INSERT INTO timers (name, seconds, deadline) VALUES (?, ?, ?)", name, seconds, self.now() + seconds
        )

    async def update(self, timer: Timer) -> None:
        await self._write(
            "UPDATE timers SET deadline = ?, paused_at = ? WHERE id = ?", timer.deadline, timer.paused_at, timer.id
        )

    async def remove(self, timer: Timer) -> None:
        await self._write("DELETE FROM timers WHERE id = ?", timer.id)

    async def watch(self, ring: Callable[[str], None]) -> None:
        """Ring each timer once when it is due, for ever. Only the process that holds the home's lock may."""
        while True:
            self._changed.clear()
            running = [timer for timer in await self.all() if timer.paused_at is None]
            while not self._changed.is_set():
                left = running[0].left(self.now()) if running else None
                if left is not None and left <= 0:
                    ring(running[0].announcement(self.now()))
                    await self.remove(running[0])
                else:
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(self._changed.wait(), left and min(left, _GLANCE))

    async def _write(self, sql: str, *values: object) -> None:
        try:
            await self._store.write(sql, values)
        finally:
            self._changed.set()
