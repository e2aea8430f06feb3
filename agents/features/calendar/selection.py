"""Which events are meant: by title, person, days, and place in their order."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal

from agents.contracts.calls import Option
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Found
from agents.features.calendar.agenda import SOURCE, Agenda, Occurrence, moment_of, source_of
from agents.features.calendar.wording import event_text, when_text
from agents.language.event_times import slot_of
from agents.language.naming import called, mentioned
from agents.language.periods import Period, parse_period, period_of
from agents.language.translation import tr
from agents.language.wording import listed
from agents.services.accounts.mirror import Mirror
from agents.services.people.people import Person, people_of_event

Which = Literal["", "first", "second", "next", "last", "all"]
YEAR = 366
_MOST_FOUND = 400
_GENERAL = ("meeting", "meetings", "appointment", "event")


@dataclass(frozen=True)
class Wanted:
    """How a request describes the events that it means."""

    title: str = ""
    person: str = ""
    day: str = ""
    which: Which = ""
    hours: str = ""

    @property
    def words(self) -> str:
        """Such as " like “Dentist” with Ada", to follow a noun."""
        like = " " + tr("like “{title}”", title=self.title[:80]) if self.title else ""
        return f"{like} {tr('with {person}', person=self.person[:80])}" if self.person else like


def options_of(events: list[Occurrence], today: date) -> tuple[Option, ...]:
    return tuple(
        Option(event_text(each, today), {"id": each.item, "title": each.title, "day": each.iso(each.start)})
        for each in events
    )


def one_of_each(events: list[Occurrence]) -> list[Occurrence]:
    """The events, with only the first occurrence of each series."""
    return sorted({each.item: each for each in reversed(events)}.values(), key=lambda each: each.start)


def picked(events: list[Occurrence], which: Which) -> list[Occurrence]:
    """The events that `which` selects. All-day events, such as a birthday, count only if no other is there."""
    timed = [each for each in events if not each.all_day] or events
    return {"first": timed[:1], "next": timed[:1], "second": timed[1:2], "last": timed[-1:]}.get(which, events)


class Selection:
    """Finds the events that a request means, and remembers the last one spoken of."""

    def __init__(self, mirror: Mirror, agenda: Agenda) -> None:
        self.last: tuple[int, datetime] | None = None
        """The number and start of the event that "it" means."""
        self._mirror = mirror
        self._agenda = agenda

    async def named_in(self, text: str) -> list[Found]:
        now = self._mirror.now().timestamp()
        sql = (
            "SELECT title, max(stranger), min(begins) FROM occurrences JOIN items ON items.id = item "
            "WHERE high >= ? AND low < ? GROUP BY title ORDER BY min(low)"
        )
        rows = await self._mirror.store.rows(sql, (now, now + YEAR * 86400))
        found = mentioned(text, rows, lambda row: row[0], ignoring=_GENERAL)
        return [
            Found(
                "event", title, source=SOURCE if stranger else "", at=moment_of(begins, self._mirror.now().tzinfo)
            )
            for title, stranger, begins in found
        ]

    async def has_one_called(self, title: str) -> bool:
        events = await self._agenda.named(title, self._agenda.ahead(YEAR), _MOST_FOUND)
        return bool(called(title, events, lambda each: each.title, alike=85))

    async def guests(self, event: Occurrence) -> list[Person]:
        return people_of_event((await self._agenda.item(event)).data)

    async def within(self, wanted: Wanted, period: Period) -> list[Occurrence]:
        if wanted.title:
            found = await self._agenda.named(wanted.title, period, _MOST_FOUND)
        else:
            found = await self._agenda.during(period, most=-1 if period.text or wanted.person else _MOST_FOUND)
        if not wanted.person:
            return found
        sql = "SELECT id, data FROM items WHERE instr(data, 'ATTENDEE')"
        shown = {each.item for each in found}
        attended = {
            number
            for number, data in await self._mirror.store.rows(sql)
            if number in shown and any(each.is_called(wanted.person) for each in people_of_event(data))
        }
        return [each for each in found if each.item in attended or Person(each.title, "").is_called(wanted.person)]

    async def meant(self, wanted: Wanted, number: int | None = None, *, series: bool = False) -> list[Occurrence]:
        """The one event that is meant, or several if all are wanted.

        For a series, that is its next occurrence unless a day is given.
        """
        now = self._mirror.now()
        wanted = replace(wanted, title=re.sub(rf"(?i)^(?:{'|'.join(_GENERAL)})$", "", wanted.title.strip()))
        named = wanted.title or wanted.person or wanted.day or wanted.which == "next"
        if not named or wanted.title in ("it", "that", "this"):
            return [await self._pointed_at()]
        period, at = self._period(wanted.day, now)
        found = await (self._agenda.during(period, [number]) if number else self.within(wanted, period))
        found = [each for each in found if at in (None, each.start)] or (found if wanted.title else [])
        if wanted.which == "next" or (wanted.which and not wanted.day):
            found = [each for each in found if each.start >= now]
        found = picked(found if wanted.day and not series else one_of_each(found), wanted.which)
        if not found:
            raise ToolError(f"Your calendar has nothing{wanted.words} {period.text or 'in the coming year'}.")
        if len(found) > 1 and wanted.which != "all":
            choices = listed([event_text(each, now.date()) for each in found[:6]], "or")
            raise ToolError(f"Which one: {choices}?", source_of(found), options_of(found[:6], now.date()))
        return found

    def _period(self, words: str, now: datetime) -> tuple[Period, datetime | None]:
        """The period that `words` name, and the exact start if they give a time of day."""
        if not words:
            return self._agenda.ahead(YEAR), None
        if ":" not in words and parse_period(words, now):
            return period_of(words, now), None
        at = slot_of(words, "", "", now).start
        return Period(at, at + timedelta(seconds=1), when_text(at, all_day=False, today=now.date())), at

    async def _pointed_at(self) -> Occurrence:
        if self.last:
            number, start = self.last
            for each in await self._agenda.during(Period(start, start + timedelta(seconds=1), ""), [number]):
                return each
        raise RefusedError("Which event do you mean?")
