"""What the alarm and the task tool share: reading a moment, and finding and cancelling entries."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import Field

from agents.errors import RefusedError, ToolError
from agents.reflex.wording import plain
from agents.schedule.cron import Cron
from agents.schedule.durations import parse_shift
from agents.schedule.entries import Entries, Entry, Kind
from agents.schedule.moments import When, parse_iso, parse_when
from agents.schedule.repeats import Repeat, on_clock, take_repeat
from agents.schedule.wording import counted, day_text, listed, sentence, time_text
from agents.tools.naming import called, mentioned
from agents.tools.tool import Found, Numbered

MAX_YEARS = 10
_MOST_TOLD = 10
_JUST_NOW = 10
"""Seconds. "In a second" may be over by the time that the call is made."""
_HALF = re.compile(r"[\d ][ap]m\b|morning|noon|evening|night|\dt\d|\b(?:1[3-9]|2[0-3]):")


class ScheduledArguments(Numbered):
    at: str = Field(default="", max_length=200, description="when, in the user's words or ISO 8601")
    repeat: str = Field(default="", max_length=200, description='such as "every weekday", or cron')


class Scheduled:
    def __init__(self, entries: Entries, *kinds: Kind) -> None:
        self._entries = entries
        self._kinds = kinds
        self._kind = kinds[0]

    def planned(self, args: ScheduledArguments, text: str) -> Entry:
        now = self._entries.now()
        if cron := Cron.of_rule(args.repeat) or Cron.of_rule(args.at):
            first = cron.after(now, now)
            return Entry(0, self._kind, text, first, first, cron)
        repeat = Repeat.of_rule(args.repeat) or take_repeat(plain(args.repeat))[0]
        if repeat is None and plain(args.repeat) not in ("", "none", "once", "no", "never"):
            raise RefusedError('Give repeat as words such as "every day", "on weekdays" or "every 2 hours".')
        when = self._when(args.at or args.repeat)
        at, repeat = when.at, repeat or when.repeat
        if at is None:
            raise RefusedError("That needs a time of day too.")
        if repeat:
            at = repeat.after(at, now)
        if at.timestamp() <= now.timestamp() - _JUST_NOW:
            raise RefusedError(sentence(f"{time_text(at)} {day_text(at.date(), now.date())} has already passed"))
        if at.year > now.year + MAX_YEARS:
            raise RefusedError(f"That is more than {MAX_YEARS} years away.")
        return Entry(0, self._kind, text, at, at, repeat)

    def retimed(self, entry: Entry, at: str, repeat: str) -> Entry:
        """What isn't said stays: the day, the time of day, the repetition. `at` may be such as "an hour later"."""
        kept = entry.repeat if isinstance(entry.repeat, Repeat) and entry.repeat.keeps_clock else None
        if seconds := parse_shift(plain(at)):
            at = on_clock(entry.at + timedelta(seconds=seconds), entry.at.tzinfo).isoformat()
        elif not at:
            at = "" if Cron.of_rule(repeat) or re.search(r"\d|hour|minute", repeat) else f"{entry.at:%H:%M}"
        elif not (entry.repeat or repeat or Cron.of_rule(at) or re.search(r"\bin |from now", at)):
            said = self._when(at)
            if said.at is None and said.day:
                at = f"{said.day} {entry.at:%H:%M}"
            elif not (said.day or said.repeat) and entry.at.date() > self._entries.now().date():
                at = f"{entry.at.date()} {at}"
        new = self.planned(ScheduledArguments(at=at, repeat=repeat), "")
        if kept and not new.repeat and not repeat:
            new = self.planned(ScheduledArguments(at=at, repeat=kept.rule), "")
        return replace(entry, at=new.at, start=new.start, repeat=new.repeat)

    async def update(self, entry: Entry) -> str:
        await self._entries.update(entry)
        return f"Changed the {_noun([entry])}: {self.line(entry)}.{next_run(entry, self._entries.now())}"

    async def named_in(self, request: str) -> list[Found]:
        ours = [entry for entry in await self._entries.all() if entry.kind in self._kinds]
        named = mentioned(request, ours, lambda entry: entry.text)
        return [Found(self._kind, each.text, at=each.at) for each in named]

    async def tell(self, args: ScheduledArguments, text: str) -> str:
        found = await self._matching(args, text)
        if not found:
            return f"You have no {self._kind}s{' like that' if args.at or text else ''}."
        more = f", and {len(found) - _MOST_TOLD} more" if len(found) > _MOST_TOLD else ""
        lines = "; ".join(map(self.line, found[:_MOST_TOLD]))
        return f"You have {counted(len(found), _noun(found))}: {lines}{more}."

    async def cancel(self, args: ScheduledArguments, text: str, number: int | None, *, every: bool) -> str:
        found = await self._some(args, text, None) if every else [await self.one(args, text, number)]
        for entry in found:
            await self._entries.remove(entry)
        if len(found) > 1:
            return f"Cancelled {counted(len(found), _noun(found))}."
        return f"Cancelled the {_noun(found)}: {self.line(found[0])}."

    async def hold(self, args: ScheduledArguments, text: str, number: int | None, *, pause: bool) -> str:
        """What fell due during a pause is passed over."""
        entry, now = await self.one(args, text, number), self._entries.now()
        if not pause and entry.paused and entry.at.timestamp() <= now.timestamp():
            if entry.repeat is None:
                raise ToolError("Its time has passed. Give it a new one.")
            entry = replace(entry, at=entry.repeat.after(entry.start, now))
        await self._entries.update(replace(entry, paused=pause))
        line = self.line(replace(entry, paused=False))
        return f"Paused: {line}." if pause else f"Resumed: {line}.{next_run(entry, now)}"

    async def one(self, args: ScheduledArguments, text: str, number: int | None) -> Entry:
        found = await self._some(args, text, number)
        if len(found) > 1:
            raise ToolError(f"Which {_noun(found)}: {listed([*map(self.line, found[:_MOST_TOLD])], 'or')}?")
        return found[0]

    def line(self, entry: Entry) -> str:
        when = entry.when_text(self._entries.now()) + " (paused)" * entry.paused
        return f"{entry.text[:200]}, at {when}" if entry.text else when

    async def _some(self, args: ScheduledArguments, text: str, number: int | None) -> list[Entry]:
        if found := [each for each in await self._matching(args, text) if number in (None, each.id)]:
            return found
        raise ToolError("That is no longer scheduled." if number else await self.tell(args, text))

    def _when(self, words: str) -> When:
        now = self._entries.now()
        at = parse_iso(words, now)
        when = When(at, day=at.date()) if at else parse_when(plain(words), now, waking=self._kind == "alarm")
        if when is None:
            raise RefusedError(
                'Give the time as words such as "7:30 am tomorrow" or "in 20 minutes", or in ISO 8601.'
            )
        return when

    async def _matching(self, args: ScheduledArguments, text: str) -> list[Entry]:
        ours = [entry for entry in await self._entries.all() if entry.kind in self._kinds]
        found = called(text, ours, lambda entry: entry.text, alike=85)
        if not args.at:
            return found
        when = self._when(args.at)
        found = [entry for entry in found if _falls_on(entry, when)]
        if (at := when.at) is None:
            return found
        # "The 7 o'clock alarm" is the one at 7, in whichever half of the day.
        hours = 24 if _HALF.search(plain(args.at)) else 12
        return [
            entry for entry in found if (entry.at.hour % hours, entry.at.minute) == (at.hour % hours, at.minute)
        ]


def next_run(entry: Entry, now: datetime) -> str:
    """As a further sentence, where the entry's own words leave it open."""
    first = f"{time_text(entry.at)} {day_text(entry.at.date(), now.date())}"
    return (
        "" if entry.when_text(now).startswith(first) else f" The next is {day_text(entry.at.date(), now.date())}."
    )


def _noun(found: list[Entry]) -> str:
    return "scheduled task" if any(each.kind == "prompt" for each in found) else found[0].kind


def _falls_on(entry: Entry, when: When) -> bool:
    if when.day is None or entry.at.date() == when.day:
        return True
    eve = datetime.combine(when.day, datetime.min.time(), entry.at.tzinfo)
    return entry.repeat is not None and entry.repeat.after(entry.start, eve).date() == when.day
