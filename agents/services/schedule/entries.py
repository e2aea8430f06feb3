"""Alarms, reminders and scheduled prompts: once, or again and again."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, timezone
from typing import Literal

from agents.contracts.errors import ToolError
from agents.contracts.events import Due
from agents.language.cron import Cron
from agents.language.repeats import Repeat, on_clock
from agents.language.translation import tr
from agents.language.wording import ago_text, day_name, day_text, listed, moment_text, time_text
from agents.services.schedule import firings
from agents.services.schedule.deadlines import Deadlines

Kind = Literal["alarm", "reminder", "prompt", "heartbeat", "digest"]
Recurrence = Repeat | Cron

MAX_ENTRIES = 1000
ALARM_RINGS_FOR = 300
_LATE_AFTER = 60
_MISSED_AFTER = 1800
_SNOOZE_WITHIN = 900
_WRONG_CLOCK = 86400


def lateness_text(seconds: float) -> str:
    return tr("It was due {ago}.", ago=ago_text(seconds)) if seconds >= _LATE_AFTER else ""


@dataclass(frozen=True)
class Entry:
    """One alarm, reminder, scheduled prompt, heartbeat or digest, and when it fires."""

    id: int
    kind: Kind
    text: str
    at: datetime
    """The next time, in the zone that is in force."""
    start: datetime
    """The first time, whose time of day a repetition keeps."""
    repeat: Recurrence | None
    paused: bool = False
    until: date | None = None
    """The last day of its repetition."""
    skipped: frozenset[date] = frozenset()

    def after(self, moment: datetime) -> datetime | None:
        """Its next time. None if its repetition has ended by then."""
        while self.repeat:
            moment = self.repeat.after(self.start, moment)
            if self.until and moment.date() > self.until:
                break
            if moment.date() not in self.skipped:
                return moment
        return None

    def when_text(self, now: datetime) -> str:
        today = now.date()
        until = " " + tr("until {day}", day=day_name(self.until, today)) if self.until else ""
        skipped = listed([day_text(day, today) for day in sorted(self.skipped) if day >= today], "or")
        text = self._times_text(now) + until
        return tr("{when}, but not {days}", when=text, days=skipped) if skipped else text

    def _times_text(self, now: datetime) -> str:
        once = moment_text(self.at, now.date())
        if self.repeat is None:
            return once
        if (
            isinstance(self.repeat, Repeat)
            and self.repeat.count == 1
            and (self.repeat.days or self.repeat.unit == "day")
        ):
            return tr("{time} {day}", time=time_text(self.start), day=self.repeat)
        return tr("{when}, then {repeat}", when=once, repeat=self.repeat)

    def due(self, now: datetime) -> Due:
        late = now.timestamp() - self.at.timestamp()
        lateness = f" {lateness_text(late)}".rstrip()
        if self.kind == "reminder":
            return Due(
                tr("Reminder: {text}.", text=self.text) + lateness,
                discreet=tr("You have a reminder."),
                snoozes=True,
            )
        name = self.text or time_text(self.at)
        if late >= _MISSED_AFTER:
            return Due(tr("You missed your {name} alarm.", name=name) + lateness)
        return Due(tr("This is your {name} alarm.", name=name) + lateness, rings_for=ALARM_RINGS_FOR, snoozes=True)


class Entries(Deadlines[Entry]):
    """Stores the schedule's entries, and fires each when it is due."""

    table = "entries"
    _rung: tuple[Entry, float] | None = None

    async def all(self, kind: Kind | None = None) -> list[Entry]:
        zone = self.now().tzinfo
        entries = []
        for row in await self._store.rows("SELECT * FROM entries WHERE kind = coalesce(?, kind)", (kind,)):
            stored = datetime.fromisoformat(row["at"])
            repeat = Repeat.of_rule(row["repeat"]) or Cron.of_rule(row["repeat"])
            at = stored.astimezone(zone)
            # After a journey, an alarm keeps its time on the clock, and a single reminder its moment.
            if at.utcoffset() != stored.utcoffset() and (repeat.keeps_clock if repeat else row["kind"] == "alarm"):
                at = on_clock(stored, zone)
            start = datetime.fromisoformat(row["start"])
            until = date.fromisoformat(row["until"]) if row["until"] else None
            skipped = frozenset(map(date.fromisoformat, row["skipped"].split()))
            entry = Entry(id=row["id"], kind=row["kind"], text=row["text"], at=at, start=start, repeat=repeat)
            entries.append(replace(entry, paused=bool(row["paused"]), until=until, skipped=skipped))
        return sorted(entries, key=lambda entry: entry.at.timestamp())

    async def add(
        self, kind: Kind, text: str, at: datetime, repeat: Recurrence | None = None, until: date | None = None
    ) -> Entry:
        """Adds an entry, unless the same one is there already and isn't paused."""
        entries = await self.all(kind)
        wanted = (text, at.timestamp(), repeat, until)
        if len(entries) >= MAX_ENTRIES:
            raise ToolError(f"There are {MAX_ENTRIES} {kind}s already. Cancel some first.")
        if wanted not in [
            (each.text, each.at.timestamp(), each.repeat, each.until) for each in entries if not each.paused
        ]:
            values = kind, text, at.isoformat(), at.isoformat(), repeat.rule if repeat else "", str(until or "")
            await self._write(
                "INSERT INTO entries (kind, text, at, start, repeat, until) VALUES (?, ?, ?, ?, ?, ?)", *values
            )
        return Entry(id=0, kind=kind, text=text, at=at, start=at, repeat=repeat, until=until)

    async def update(self, entry: Entry) -> None:
        fields = {
            "kind": entry.kind,
            "text": entry.text,
            "at": entry.at.isoformat(),
            "start": entry.start.isoformat(),
            "repeat": entry.repeat.rule if entry.repeat else "",
            "paused": entry.paused,
            "until": str(entry.until or ""),
            "skipped": " ".join(str(day) for day in sorted(entry.skipped) if day >= self.now().date()),
        }
        await self._write(
            f"UPDATE entries SET {' = ?, '.join(fields)} = ? WHERE id = ?", *fields.values(), entry.id
        )

    async def remove(self, entry: Entry) -> None:
        await self._write("DELETE FROM entries WHERE id = ?", entry.id)

    def take_rung(self) -> Entry | None:
        """The entry that rang a short while ago, if any. It is given only once."""
        rung, self._rung = self._rung, None
        return rung[0] if rung and self.now().timestamp() - rung[1] < _SNOOZE_WITHIN else None

    async def _first(self) -> Entry | None:
        now = self.now()
        self._looked_at = now.replace(tzinfo=timezone(now.utcoffset() or timedelta()))
        ahead = "SELECT id FROM entries WHERE fired_at > ?"
        misled = {row["id"] for row in await self._store.rows(ahead, (now.timestamp() + _WRONG_CLOCK,))}
        for entry in await self.all() if misled else ():
            if entry.id in misled and (again := entry.after(now)):  # It fired by a clock that was days ahead.
                sql = "UPDATE entries SET at = ?, fired_at = NULL WHERE id = ?"
                await self._store.write(sql, (again.isoformat(), entry.id))
        return next((entry for entry in await self.all() if not entry.paused), None)

    def _seconds_to(self, item: Entry) -> float:
        now = self.now()
        before = self._looked_at
        if now.utcoffset() != before.utcoffset() or now.timestamp() < before.timestamp() - _WRONG_CLOCK:
            self._changed.set()
            return 1
        return item.at.timestamp() - now.timestamp()

    async def _fire(self, item: Entry, ring: Callable[[Due], None]) -> None:
        """Rings or queues an entry, and moves it on.

        A prompt is queued in the write that moves it on, so it runs exactly once.
        """
        now = self.now()
        rings = item.kind in ("alarm", "reminder")

        def fired(db: sqlite3.Connection) -> None:
            if again := item.after(now):
                values = again.isoformat(), now.timestamp(), item.id
                db.execute("UPDATE entries SET at = ?, fired_at = ? WHERE id = ?", values)
            else:
                db.execute("DELETE FROM entries WHERE id = ?", (item.id,))
            status = firings.Status.RANG if rings else firings.Status.QUEUED
            entry = item.id if again else None
            firings.record(
                db,
                entry=entry,
                kind=item.kind,
                text=item.text,
                due=item.at.timestamp(),
                at=now.timestamp(),
                status=status,
            )

        if rings:
            self._rung = item, now.timestamp()
            ring(item.due(now))
        await self._change(fired)
