"""Answers questions about the calendar: what is on, what is free, and how long until."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from agents.contracts.errors import RefusedError
from agents.contracts.tool import Result
from agents.features.calendar.agenda import Agenda, Occurrence, source_of
from agents.features.calendar.selection import YEAR, Selection, Wanted, one_of_each, options_of, picked
from agents.features.calendar.wording import MOST_TOLD, event_text, events_text, when_text
from agents.language.durations import parse_duration
from agents.language.event_times import slot_of
from agents.language.periods import Period, parse_period, period_of, within_hours
from agents.language.translation import tr, tr_count
from agents.language.wording import counted, day_text, distance_text, duration_text, listed, time_text
from agents.services.accounts.mirror import Mirror

MOST_FREE_DAYS = 62


class Telling:
    """Words the answers of the calendar tool's reading actions."""

    def __init__(self, mirror: Mirror, agenda: Agenda, selection: Selection) -> None:
        self._mirror = mirror
        self._agenda = agenda
        self._selection = selection

    async def events(self, wanted: Wanted) -> Result:
        """Tells the events on the wanted days, or the next ones if no day is given."""
        now = self._mirror.now()
        if not wanted.day:
            return await self._upcoming(wanted, now)
        period = period_of(wanted.day, now)
        if wanted.hours:
            period = within_hours(period, wanted.hours)
        if period.start.date() < now.date() and period.text.startswith(("in the last", "in the past", "since")):
            period = replace(period, end=min(period.end, now))
        found = picked(await self._selection.within(wanted, period), wanted.which)
        which = f"{wanted.words} {period.told(now.date())}".strip()
        if not found:
            return await self._answer(tr("Your calendar has nothing {which}.", which=which), [])
        lines = events_text(found, now.date(), period.start.date() if period.is_one_day else None)
        if wanted.which in ("", "all"):
            values = {
                "some": tr_count("{count} event", "{count} events", len(found)),
                "which": which,
                "lines": lines,
            }
            if period.end <= now:
                text = tr("You had {some} {which}: {lines}.", **values)
            else:
                text = tr("You have {some} {which}: {lines}.", **values)
        else:
            until = "" if found[0].all_day else ", " + tr("until {time}", time=time_text(found[0].end))
            text = tr("The {nth} one {which} is {line}.", nth=wanted.which, which=which, line=lines + until)
        return await self._answer(text, found[:MOST_TOLD])

    async def details(self, wanted: Wanted) -> Result:
        (event,) = await self._selection.meant(_just_one(wanted))
        text = event_text(event, self._mirror.now().date())
        if not event.all_day:
            length = duration_text(event.end.timestamp() - event.start.timestamp())
            text += f" lasts {length}, until {time_text(event.end)}"
        guests = listed([str(each)[:80] for each in (await self._selection.guests(event))[:MOST_TOLD]])
        return await self._answer(f"{text}. {f'It is with {guests}' if guests else 'It has no guests'}.", [event])

    async def until(self, wanted: Wanted) -> Result:
        (event,) = await self._selection.meant(_just_one(wanted))
        now = self._mirror.now()
        if event.start.date() == now.date():
            distance = f"in {duration_text((event.start.timestamp() - now.timestamp()) // 60 * 60)}"
        else:
            distance = distance_text(event.start.date(), now.date())
        when = when_text(event.start, event.all_day, now.date())
        return await self._answer(f"{event.name[:120]} is {distance}, {when}.", [event])

    async def free(self, words: str, length: str) -> Result:
        now = self._mirror.now()
        if (":" in words or not parse_period(words, now)) and not re.search("T00:00.*(?:/| to )", words):
            slot = slot_of(words, length, "", now)
            clashes = [] if slot.all_day else await self._agenda.clashes(slot.start, slot.end)
            when = when_text(slot.start, slot.all_day, now.date())
            text = f"No, you have {events_text(clashes, now.date())}." if clashes else f"Yes, you are free {when}."
            return await self._answer(text, clashes)
        period = period_of(words, now)
        gaps = await self._gaps(period, parse_duration(length) or 1800)
        spans = [
            f"from {time_text(start)} to {time_text(end)}"
            + ("" if period.is_one_day else f" {day_text(start.date(), now.date())}")
            for start, end in gaps
        ]
        more = ["later too"] if len(spans) > MOST_TOLD else []
        text = f"You are free {period.text} {listed(spans[:MOST_TOLD] + more)}."
        answer = await self._answer(text if gaps else f"You have no free time left {period.text}.", [])
        return replace(answer, found=None)

    async def first_free(self, words: str, length: str) -> datetime:
        """The start of the first gap of that length.

        Words such as "from tomorrow", or none at all, search the next two months and skip the weekends after the
        first day.
        """
        now = self._mirror.now()
        open_ended = re.fullmatch(r"(?i)(?:(?:from|starting) (?!.* to )(.+))?", words)
        days = (open_ended[1] or "today") if open_ended else words
        period = period_of(days, now)
        if open_ended:
            period = Period(period.start, period.start + timedelta(MOST_FREE_DAYS), "in the next two months")
        for start, _ in await self._gaps(period, parse_duration(length) or 3600):
            if not open_ended or start.weekday() < 5 or start.date() == period.start.date():
                return start
        raise RefusedError(f"You have no free time of that length {period.text}.")

    async def _gaps(self, period: Period, seconds: int) -> list[tuple[datetime, datetime]]:
        if (period.end - period.start).days > MOST_FREE_DAYS:
            raise RefusedError("Ask about two months at most.")
        return await self._agenda.free(period, seconds)

    async def _upcoming(self, wanted: Wanted, now: datetime) -> Result:
        found = await self._selection.within(wanted, self._agenda.ahead(YEAR))
        coming = [each for each in found if wanted.title or (each.start >= now and not each.all_day)] or found
        found = picked(one_of_each(coming), wanted.which)[:MOST_TOLD]
        if not found:
            which = f"{wanted.words} {tr('in the coming year')}".strip()
            return await self._answer(tr("Your calendar has nothing {which}.", which=which), [])
        lines = events_text(found, now.date())
        if wanted.which in ("second", "last"):
            return await self._answer(tr("The {nth} one is {line}.", nth=wanted.which, line=lines), found)
        return await self._answer(tr("Next is {lines}.", lines=lines), found)

    async def _answer(self, text: str, events: list[Occurrence]) -> Result:
        self._selection.last = (events[0].item, events[0].start) if len(events) == 1 else None
        text += await self._mirror.accounts.caveat("dav", "feed")
        if unread := await self._agenda.unreadable():
            text += f" I couldn't read {counted(unread, 'event')}."
        return Result(
            text,
            source=source_of(events),
            found=bool(events),
            options=options_of(events, self._mirror.now().date()),
        )


def _just_one(wanted: Wanted) -> Wanted:
    """Narrows `wanted` to the next event that fits. An empty one stays, and means the last event spoken of."""
    undecided = wanted.which in ("", "all") and wanted != Wanted()
    return replace(wanted, which="first" if wanted.day else "next") if undecided else wanted
