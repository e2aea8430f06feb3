"""Alarms and reminders: once, or again and again."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agents.errors import ToolError
from agents.schedule.deadlines import Deadlines, Due
from agents.schedule.repeats import Repeat, on_clock
from agents.schedule.wording import ago_text, day_text, time_text

Kind = Literal["alarm", "reminder"]

MAX_ENTRIES = 1000
ALARM_RINGS_FOR = 300
_LATE_AFTER = 60
_MISSED_AFTER = 1800
_SNOOZE_WITHIN = 900


@dataclass(frozen=True)
class Entry:
    id: int
    kind: Kind
    text: str
    at: datetime
    """The next time, in the zone that is in force."""
    start: datetime
    """The first time, whose time of day a repetition keeps."""
    repeat: Repeat | None

    def when_text(self, now: datetime) -> str:
        once = f"{time_text(self.at)} {day_text(self.at.date(), now.date())}"
        if self.repeat is None:
            return once
        if self.repeat.count == 1 and (self.repeat.days or self.repeat.unit == "day"):
            return f"{time_text(self.start)} {self.repeat}"
        return f"{once}, then {self.repeat}"

    def due(self, now: datetime) -> Due:
        late = now.timestamp() - self.at.timestamp()
        lateness = f" It was due {ago_text(late)}." if late >= _LATE_AFTER else ""
        if self.kind == "reminder":
            return Due(f"Reminder: {self.text}.{lateness}", discreet="You have a reminder.", snoozes=True)
        name = f"{self.text or time_text(self.at)} alarm"
        if late >= _MISSED_AFTER:
            return Due(f"You missed your {name}.{lateness}")
        return Due(f"This is your {name}.{lateness}", ALARM_RINGS_FOR, snoozes=True)


class Entries(Deadlines[Entry]):
    table = "entries"
    _rung: tuple[Entry, float] | None = None

    async def all(self, kind: Kind | None = None) -> list[Entry]:
        zone, entries = self.now().tzinfo, []
        for row in await self._store.rows("SELECT * FROM entries WHERE kind = coalesce(?, kind)", (kind,)):
            stored, repeat = datetime.fromisoformat(row["at"]), Repeat.of_rule(row["repeat"])
            at = stored.astimezone(zone)
            # After a journey, an alarm keeps its time on the clock, and a single reminder its moment.
            if at.utcoffset() != stored.utcoffset() and (not repeat.step if repeat else row["kind"] == "alarm"):
                at = on_clock(stored, zone)
            entries.append(
                Entry(row["id"], row["kind"], row["text"], at, datetime.fromisoformat(row["start"]), repeat)
            )
        return sorted(entries, key=lambda entry: entry.at.timestamp())

    async def add(self, kind: Kind, text: str, at: datetime, repeat: Repeat | None = None) -> Entry:
        """Asking twice for the same makes one."""
        entries, wanted = await self.all(kind), (text, at.timestamp(), repeat)
        if len(entries) >= MAX_ENTRIES:
            raise ToolError(f"There are {MAX_ENTRIES} {kind}s already. Cancel some first.")
        if not any((each.text, each.at.timestamp(), each.repeat) == wanted for each in entries):
            values = kind, text, at.isoformat(), at.isoformat(), repeat.rule if repeat else ""
            await self._write("INSERT INTO entries (kind, text, at, start, repeat) VALUES (?, ?, ?, ?, ?)", *values)
        return Entry(0, kind, text, at, at, repeat)

    async def remove(self, entry: Entry) -> None:
        await self._write("DELETE FROM entries WHERE id = ?", entry.id)

    def take_rung(self) -> Entry | None:
        """What rang a short while ago, once."""
        rung, self._rung = self._rung, None
        return rung[0] if rung and self.now().timestamp() - rung[1] < _SNOOZE_WITHIN else None

    async def _first(self) -> Entry | None:
        self._offset = self.now().utcoffset()
        return next(iter(await self.all()), None)

    def _seconds_to(self, item: Entry) -> float:
        now = self.now()
        if now.utcoffset() != self._offset:
            self._changed.set()
            return 1
        return item.at.timestamp() - now.timestamp()

    async def _fire(self, item: Entry, ring: Callable[[Due], None]) -> None:
        now = self.now()
        self._rung = item, now.timestamp()
        ring(item.due(now))
        if item.repeat:
            following = item.repeat.after(item.start, now)
            await self._write("UPDATE entries SET at = ? WHERE id = ?", following.isoformat(), item.id)
        else:
            await self.remove(item)
