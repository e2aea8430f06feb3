"""Countdown timers."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from agents.contracts.events import Due
from agents.language.translation import tr
from agents.language.wording import ago_text, duration_text
from agents.services.schedule import firings
from agents.services.schedule.deadlines import LATE_AFTER, Deadlines

RINGS_FOR = 30


@dataclass(frozen=True)
class Timer:
    """One countdown. `deadline` and `paused_at` are Unix times."""

    id: int
    name: str
    seconds: int
    deadline: float
    paused_at: float | None = None

    @property
    def label(self) -> str:
        if self.name:
            return tr("{name} timer", name=self.name)
        return tr("{length} timer", length=duration_text(self.seconds, adjective=True))

    def left(self, now: float) -> float:
        return self.deadline - (self.paused_at or now)

    def announcement(self, now: float) -> str:
        late = now - self.deadline
        if late < LATE_AFTER:
            return tr("Your {timer} is done.", timer=self.label)
        return tr("Your {timer} ended {ago}.", timer=self.label, ago=ago_text(late))


class Timers(Deadlines[Timer]):
    """Stores the timers, and rings for each when its deadline comes."""

    table = "timers"

    async def all(self) -> list[Timer]:
        return [Timer(**row) for row in await self._store.rows("SELECT * FROM timers ORDER BY deadline")]

    async def start(self, name: str, seconds: int) -> None:
        await self._write(
            "INSERT INTO timers (name, seconds, deadline) VALUES (?, ?, ?)",
            name,
            seconds,
            self.now().timestamp() + seconds,
        )

    async def update(self, timer: Timer) -> None:
        await self._write(
            "UPDATE timers SET seconds = ?, deadline = ?, paused_at = ? WHERE id = ?",
            timer.seconds,
            timer.deadline,
            timer.paused_at,
            timer.id,
        )

    async def remove(self, timer: Timer) -> None:
        await self._write("DELETE FROM timers WHERE id = ?", timer.id)

    async def _first(self) -> Timer | None:
        return next((timer for timer in await self.all() if timer.paused_at is None), None)

    def _seconds_to(self, item: Timer) -> float:
        return item.left(self.now().timestamp())

    async def _fire(self, item: Timer, ring: Callable[[Due], None]) -> None:
        def fired(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM timers WHERE id = ?", (item.id,))
            firings.record(
                db, entry=None, kind="timer", text=item.label, due=item.deadline, at=now, status=firings.Status.RANG
            )

        now = self.now().timestamp()
        ring(Due(item.announcement(now), RINGS_FOR))
        await self._change(fired)
