"""What the alarm and the task tool share: reading a moment, and finding and cancelling entries."""

import re
from datetime import datetime

from pydantic import Field

from agents.errors import RefusedError, ToolError
from agents.reflex.wording import plain
from agents.schedule.entries import Entries, Entry, Kind
from agents.schedule.moments import When, parse_iso, parse_when
from agents.schedule.repeats import Repeat, take_repeat
from agents.schedule.wording import counted, day_text, listed, sentence, time_text
from agents.tools.naming import called
from agents.tools.tool import Arguments

MAX_YEARS = 10
_MOST_TOLD = 10
_HALF = re.compile(r"[\d ][ap]m\b|morning|noon|evening|night|\dt\d|\b(?:1[3-9]|2[0-3]):")


class ScheduledArguments(Arguments):
    at: str = Field(default="", max_length=200, description="when, in the user's words or ISO 8601")
    repeat: str = Field(default="", max_length=200, description='such as "every weekday", if it repeats')


class Scheduled:
    def __init__(self, entries: Entries, kind: Kind) -> None:
        self._entries = entries
        self._kind = kind

    def planned(self, args: ScheduledArguments, text: str) -> Entry:
        now = self._entries.now()
        repeat = Repeat.of_rule(args.repeat) or take_repeat(plain(args.repeat))[0]
        if repeat is None and plain(args.repeat) not in ("", "none", "once", "no", "never"):
            raise RefusedError('Give repeat as words such as "every day", "on weekdays" or "every 2 hours".')
        when = self._when(args.at or args.repeat)
        at, repeat = when.at, repeat or when.repeat
        if at is None:
            raise RefusedError("That needs a time of day too.")
        if repeat:
            at = repeat.after(at, now)
        if at.timestamp() <= now.timestamp():
            raise RefusedError(sentence(f"{time_text(at)} {day_text(at.date(), now.date())} has already passed"))
        if at.year > now.year + MAX_YEARS:
            raise RefusedError(f"That is more than {MAX_YEARS} years away.")
        return Entry(0, self._kind, text, at, at, repeat)

    async def tell(self, args: ScheduledArguments, text: str) -> str:
        found = await self._matching(args, text)
        if not found:
            return f"You have no {self._kind}s{' like that' if args.at or text else ''}."
        more = f", and {len(found) - _MOST_TOLD} more" if len(found) > _MOST_TOLD else ""
        return (
            f"You have {counted(len(found), self._kind)}: {'; '.join(map(self._line, found[:_MOST_TOLD]))}{more}."
        )

    async def cancel(self, args: ScheduledArguments, text: str, *, every: bool) -> str:
        found = await self._matching(args, text)
        if not found:
            raise ToolError(await self.tell(args, text))
        if len(found) > 1 and not every:
            raise ToolError(f"Which {self._kind}: {listed([*map(self._line, found[:_MOST_TOLD])], 'or')}?")
        for entry in found:
            await self._entries.remove(entry)
        if len(found) > 1:
            return f"Cancelled {counted(len(found), self._kind)}."
        return f"Cancelled the {self._kind}: {self._line(found[0])}."

    def _line(self, entry: Entry) -> str:
        when = entry.when_text(self._entries.now())
        return f"{entry.text}, at {when}" if entry.text else when

    def _when(self, words: str) -> When:
        now = self._entries.now()
        at = parse_iso(words, now)
        when = When(at, day=at.date()) if at else parse_when(plain(words), now, waking=self._kind == "alarm")
        if when is None:
            raise RefusedError('Give at as words such as "7:30 am tomorrow" or "in 20 minutes", or as ISO 8601.')
        return when

    async def _matching(self, args: ScheduledArguments, text: str) -> list[Entry]:
        found = called(text, await self._entries.all(self._kind), lambda entry: entry.text, alike=85)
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


def _falls_on(entry: Entry, when: When) -> bool:
    if when.day is None or entry.at.date() == when.day:
        return True
    eve = datetime.combine(when.day, datetime.min.time(), entry.at.tzinfo)
    return entry.repeat is not None and entry.repeat.after(entry.start, eve).date() == when.day
