"""What is on when, across all calendars, from the stored copies alone."""

import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from agents.contracts.errors import ToolError
from agents.language.naming import called, folded
from agents.language.periods import Period, midnight
from agents.language.repeats import on_clock
from agents.services.accounts import item_store
from agents.services.accounts.mirror import Mirror

SOURCE = "the calendar"
_RENEW_AT = timedelta(370)
_OF_ITEMS = "FROM items JOIN collections ON collections.id = collection"
_DAY = (time(9), time(18))
_SMALL_WORDS = ("the", "a", "an", "my", "with", "at", "for", "meeting", "appointment", "event")


@dataclass(frozen=True)
class Occurrence:
    """One event, or one date of a series, with its times in the user's zone."""

    item: int
    calendar: str
    writable: bool
    stranger: bool
    start: datetime
    end: datetime
    all_day: bool
    title: str
    place: str
    which: str
    """Its RECURRENCE-ID, in a series."""
    busy: bool

    @property
    def name(self) -> str:
        return self.title or "An untitled event"

    def iso(self, moment: datetime) -> str:
        return (moment.date() if self.all_day else moment).isoformat()


def source_of(occurrences: Sequence[Occurrence]) -> str:
    """The source to name in a result if a stranger wrote any of these events, and otherwise nothing."""
    return SOURCE if any(each.stranger for each in occurrences) else ""


def moment_of(text: str, zone: tzinfo | None) -> datetime:
    given = datetime.fromisoformat(text)
    return given.astimezone(zone) if given.tzinfo else on_clock(given, zone)


class Agenda:
    """Looks up events and free time in the stored calendars."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._store = mirror.store

    async def during(self, period: Period, items: Sequence[int] | None = None, most: int = -1) -> list[Occurrence]:
        """The occurrences that overlap `period`, in order. With `most`, only about that many of the first."""
        low, high = period.start.timestamp(), period.end.timestamp()
        days = period.start.date().isoformat(), period.end.date().isoformat()
        among = f"items.id IN ({','.join(map(str, items))})" if items is not None else "1"
        about = "SELECT items.id, name, writable, stranger"
        beyond = "(expanded_from > ? OR expanded_to < ?)"
        rows: list[Sequence[Any]] = list(
            await self._store.rows(
                f"{about}, low, high, begins, ends, title, place, which, "
                f"busy {_OF_ITEMS} JOIN occurrences ON item = items.id "
                f"WHERE high >= ? AND low < ? AND {among} AND NOT coalesce({beyond}, 0) ORDER BY low LIMIT ?",
                (low, high, *days, most),
            )
        )
        if far := await self._store.rows(f"{about}, data {_OF_ITEMS} WHERE {beyond} AND {among}", days):
            expanded = await self._mirror.work(
                "agents.services.accounts.calendars.reading:expand", [each["data"] for each in far], *days
            )
            rows += [(*each[:4], *row) for each, found in zip(far, expanded, strict=True) for row in found]
        return await self._store.run(lambda _: _overlapping(rows, period))

    async def named(self, words: str, period: Period, most: int = -1) -> list[Occurrence]:
        """The occurrences that `words` mean: by title if any fits, and otherwise by place and description."""

        def candidates(db: sqlite3.Connection) -> list[int]:
            given = folded(words).split()[:12]
            wanted = [word for word in given if word not in _SMALL_WORDS] or given
            sql = f"SELECT items.id, words {_OF_ITEMS} WHERE kind = 'event'{' AND instr(words, ?)' * len(wanted)}"
            # A short word must match the start of a word, so that "art" doesn't find "party".
            short = [rf"\b{word}" for word in wanted if re.fullmatch("[a-z]{1,3}", word)]
            found = [row[0] for row in db.execute(sql, wanted) if all(re.search(each, row[1]) for each in short)]
            if found:
                return found
            titles = db.execute(
                "SELECT DISTINCT item, title FROM occurrences WHERE high >= ?", (period.start.timestamp(),)
            )
            return [row[0] for row in called(words, titles.fetchall(), lambda row: row[1], alike=80)]

        found = await self.during(period, await self._store.run(candidates), most)
        titles = set(called(words, list({each.title for each in found}), str))
        return [each for each in found if each.title in titles] or found

    async def free(self, period: Period, seconds: int) -> list[tuple[datetime, datetime]]:
        """The future gaps of at least `seconds`. Of whole days, only 9 AM to 6 PM counts."""
        busy = [(each.start, each.end) for each in await self.during(period) if each.busy]
        zone = period.start.tzinfo
        gaps = []
        windows = [(period.start, period.end)]
        if period.start.time() < _DAY[0]:
            days = (
                period.start.date() + timedelta(count)
                for count in range(max(1, (period.end.date() - period.start.date()).days))
            )
            windows = [
                (
                    on_clock(datetime.combine(day, _DAY[0]), zone),
                    min(period.end, on_clock(datetime.combine(day, _DAY[1]), zone)),
                )
                for day in days
            ]
        for start, end in windows:
            at = max(start, self._mirror.now().replace(second=0, microsecond=0))
            for begins, ends in [*((a, b) for a, b in busy if a < end and b > start), (end, end)]:
                if begins.timestamp() - at.timestamp() >= seconds:
                    gaps.append((at, begins))
                at = max(at, ends)
        return gaps

    async def clashes(self, start: datetime, end: datetime) -> list[Occurrence]:
        return [each for each in await self.during(Period(start, end, "")) if each.busy]

    async def writable(self) -> list[item_store.Collection]:
        calendars = await self._store.run(lambda db: item_store.collections(db, "event"))
        return [each for each in calendars if each.writable]

    async def with_alerts(self) -> dict[int, str]:
        """The iCalendar text of each event that has an alert, by the event's number."""
        sql = f"SELECT items.id, data {_OF_ITEMS} WHERE kind = 'event' AND instr(data, 'BEGIN:VALARM')"
        return {row["id"]: row["data"] for row in await self._store.rows(sql)}

    async def item(self, occurrence: Occurrence) -> item_store.Item:
        for found in await self._store.run(lambda db: item_store.items(db, "id = ?", occurrence.item)):
            return found
        raise ToolError("That is no longer in the calendar.")

    async def unreadable(self) -> int:
        sql = (
            f"SELECT count(*) {_OF_ITEMS} WHERE kind = 'event' AND words = '' AND json_extract(facts, "
            "'$.problem') NOTNULL"
        )
        return int((await self._store.rows(sql))[0][0])

    async def renew(self) -> None:
        """Works out each series further ahead, as time passes."""
        soon = (self._mirror.now().date() + _RENEW_AT).isoformat()
        old = await self._store.run(lambda db: item_store.items(db, "expanded_to < ?", soon))
        renewed = await self._mirror.prepare("event", [each.data for each in old])

        def keep(db: sqlite3.Connection) -> None:
            for item, new in zip(old, renewed, strict=True):
                if item_store.item(db, item.collection.id, item.href) == item:
                    item_store.put(db, item.collection.id, item.href, item.etag, new)

        await self._store.run(keep)

    def ahead(self, days: int) -> Period:
        now = self._mirror.now()
        return Period(now, midnight(now.date() + timedelta(days), now.tzinfo), "")


def _overlapping(rows: Sequence[Sequence[Any]], period: Period) -> list[Occurrence]:
    zone = period.start.tzinfo
    low = period.start.timestamp()
    high = period.end.timestamp()
    found: list[tuple[float, bool, str, int, Occurrence]] = []
    for item, calendar, writable, stranger, _, _, begins, ends, title, place, which, busy in rows:
        start, end = moment_of(begins, zone), moment_of(ends, zone)
        first, last = start.timestamp(), end.timestamp()
        if first < high and (last > low or first >= low):
            occurrence = Occurrence(
                item=item,
                calendar=calendar,
                writable=bool(writable),
                stranger=bool(stranger),
                start=start,
                end=end,
                all_day="T" not in begins,
                title=title,
                place=place,
                which=which,
                busy=bool(busy),
            )
            found.append((first, "T" in begins, title, len(found), occurrence))
    return [each[-1] for each in sorted(found)]


def days_of(occurrence: Occurrence) -> tuple[date, date]:
    """The first and the last day of an occurrence."""
    return occurrence.start.date(), max(occurrence.start, occurrence.end - timedelta(seconds=1)).date()
