"""What the alarm and the task tool share: reading a moment, and finding and cancelling entries."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from pydantic import Field

from agents.contracts.calls import Option
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Found, Numbered, Result
from agents.language.bounds import take_bounds
from agents.language.cron import Cron
from agents.language.days import WEEKDAY, weekday_of
from agents.language.durations import parse_shift
from agents.language.moments import When, near, parse_iso, parse_when
from agents.language.naming import called, mentioned
from agents.language.periods import midnight, parse_period, period_of
from agents.language.plain import plain
from agents.language.repeats import Repeat, on_clock, take_repeat
from agents.language.translation import tr, tr_count
from agents.language.wording import day_text, listed, moment_text, sentence, time_text
from agents.services.schedule.entries import Entries, Entry, Kind

MAX_YEARS = 10
_MOST_TOLD = 10
_MOST_DAYS = 366
_JUST_NOW = 10
"""Seconds. "In a second" may be over by the time that the call is made."""
_HALF = re.compile(r"[\d ][ap]m\b|morning|noon|evening|night|\dt\d|\b(?:1[3-9]|2[0-3]):")


class ScheduledArguments(Numbered):
    """The arguments about time that the alarm tool and the task tool share."""

    at: str = Field(default="", max_length=200, description="when, in the user's words or ISO 8601")
    repeat: str = Field(default="", max_length=200, description='such as "every weekday", or cron')
    until: str = Field(default="", max_length=200, description="the last day of the repetition")
    day: str = Field(default="", max_length=200, description="cancel: only on these days")


class Scheduled:
    """Plans, finds, changes and cancels the entries of some kinds, and words the replies."""

    def __init__(self, entries: Entries, *kinds: Kind) -> None:
        self._entries = entries
        self._kinds = kinds
        self._kind = kinds[0]

    def planned(self, args: ScheduledArguments, text: str) -> Entry:
        now = self._entries.now()
        if cron := Cron.of_rule(args.repeat) or Cron.of_rule(args.at):
            first = cron.after(now, now)
            return Entry(
                id=0,
                kind=self._kind,
                text=text,
                at=first,
                start=first,
                repeat=cron,
                until=self._last_day(args.until, first),
            )
        repeat = Repeat.of_rule(args.repeat) or take_repeat(plain(args.repeat))[0]
        if repeat is None and plain(args.repeat) not in ("", "none", "once", "no", "never"):
            raise RefusedError('Give repeat as words such as "every day", "on weekdays" or "every 2 hours".')
        when = self._when(args.at or args.repeat)
        if repeat and not when.repeat:  # The words for the repetition may say when it starts and ends.
            when = parse_when(plain(f"{args.at} {args.repeat}"), now, waking=self._kind == "alarm") or when
        at = when.at
        repeat = repeat or when.repeat
        if at is None:
            raise RefusedError(tr("That needs a time of day too."))
        if repeat:
            at = repeat.after(at, now)
        if at.timestamp() <= now.timestamp() - _JUST_NOW:
            raise RefusedError(sentence(tr("{when} has already passed", when=moment_text(at, now.date()))))
        if at.year > now.year + MAX_YEARS:
            raise RefusedError(f"That is more than {MAX_YEARS} years away.")
        bounds = take_bounds(plain(args.repeat), now.date())[0]
        until = self._last_day(args.until or str(when.until or bounds.last_day(at.date()) or ""), at)
        return Entry(
            id=0, kind=self._kind, text=text, at=at, start=at, repeat=repeat, until=until if repeat else None
        )

    def _last_day(self, words: str, first: datetime) -> date | None:
        if not words:
            return None
        last = period_of(words, self._entries.now()).end.date() - timedelta(1)
        if last < first.date():
            raise RefusedError(tr("It would end before its first time."))
        return last

    def retimed(self, entry: Entry, at: str, repeat: str) -> Entry:
        """The entry with a new time or repetition. `at` may be such as "an hour later".

        What isn't said stays as it is: the day, the time of day, or the repetition.
        """
        kept = entry.repeat if isinstance(entry.repeat, Repeat) and entry.repeat.keeps_clock else None
        if not (Cron.of_rule(at) or parse_iso(at, entry.at)):
            at = near(plain(at), entry.at)
        if seconds := parse_shift(plain(at)):
            at = on_clock(entry.at + timedelta(seconds=seconds), entry.at.tzinfo).isoformat()
        elif not at:
            at = "" if Cron.of_rule(repeat) or re.search(r"\d|hour|minute", repeat) else f"{entry.at:%H:%M}"
        elif not (entry.repeat or repeat or Cron.of_rule(at) or re.search(r"\bin (?!the )|from now", at)):
            said = self._when(at)
            if said.at is None and said.day:
                at = f"{said.day} {entry.at:%H:%M}"
            elif not (said.day or said.repeat) and entry.at.date() > self._entries.now().date():
                at = f"{entry.at.date()} {at}"
        elif kept and not (repeat or Cron.of_rule(at) or re.search(r"\bin (?!the )|from now", at)):
            at = at if self._when(at).at else f"{at} {entry.at:%H:%M}"
        new = self.planned(ScheduledArguments(at=at, repeat=repeat), "")
        if kept and not new.repeat and not repeat:
            new = self.planned(ScheduledArguments(at=at, repeat=kept.rule), "")
        until = (new.until or entry.until) if new.repeat else None
        entry = replace(entry, at=new.at, start=new.start, repeat=new.repeat, until=until)
        if new.repeat and not (first := entry.after(new.at - timedelta(seconds=1))):
            raise RefusedError(tr("It would end before its first time."))
        return replace(entry, at=first) if new.repeat and first else entry

    async def update(self, entry: Entry) -> str:
        await self._entries.update(entry)
        changed = tr("Changed {it}: {line}.", it=_the(entry), line=self.line(entry))
        return changed + next_run(entry, self._entries.now())

    async def named_in(self, request: str) -> list[Found]:
        ours = [entry for entry in await self._entries.all() if entry.kind in self._kinds]
        named = mentioned(request, ours, lambda entry: entry.text)
        return [Found(self._kind, each.text, at=each.at) for each in named]

    async def tell(self, args: ScheduledArguments, text: str) -> Result:
        found = await self._matching(args, text)
        if not found:
            return Result(_none(self._kind, like_that=bool(args.at or args.day or text)))
        more = ", " + tr("and {count} more", count=len(found) - _MOST_TOLD) if len(found) > _MOST_TOLD else ""
        lines = "; ".join(map(self.line, found[:_MOST_TOLD]))
        return Result(
            tr("You have {some}: {lines}.", some=_counted(found), lines=lines + more), options=self._options(found)
        )

    async def cancel(self, args: ScheduledArguments, text: str, number: int | None, *, every: bool) -> str:
        found = await self._some(args, text, None) if every else [await self.one(args, text, number)]
        days = self._days(args)
        # A series stays, unless the words name it: "my Friday alarm" is the one that rings only on Fridays.
        series = [each for each in found if days and each.repeat and not _is_its_name(args.day or args.at, each)]
        gone = [each for each in found if each not in series]
        for entry in gone:
            await self._entries.remove(entry)
        told = [await self._skip(each, days) for each in series]
        if len(gone) > 1:
            return " ".join([tr("Cancelled {some}.", some=_counted(gone)), *told[:_MOST_TOLD]])
        cancelled = [tr("Cancelled {it}: {line}.", it=_the(each), line=self.line(each)) for each in gone]
        return " ".join([*cancelled, *told[:_MOST_TOLD]])

    async def _skip(self, entry: Entry, days: list[date]) -> str:
        now = self._entries.now()
        own = [day for day in days if _falls_on(entry, day)]
        entry = replace(entry, skipped=entry.skipped | set(own))
        told = tr(
            "I'll skip the {name} {noun} {days}.",
            name=entry.text[:200] or time_text(entry.at),
            noun=_noun([entry]),
            days=listed([day_text(day, now.date()) for day in own[:_MOST_TOLD]]),
        )
        if not (following := entry.after(now)):
            await self._entries.remove(entry)
            return f"{told} {tr('That was its last time.')}"
        await self._entries.update(replace(entry, at=following))
        day = day_text(following.date(), now.date())
        return f"{told} {tr('The rest of the series stays, and the next is {day}.', day=day)}"

    async def hold(self, args: ScheduledArguments, text: str, number: int | None, *, pause: bool) -> str:
        """Pauses or resumes an entry. The times that a pause missed are passed over.

        With a day, only that day of a series is skipped or taken up again.
        """
        entry = await self.one(args, text, number)
        now = self._entries.now()
        days = self._days(args)
        if pause and days and entry.repeat and not _is_its_name(args.day or args.at, entry):
            return await self._skip(entry, days)
        if not pause:
            entry = replace(entry, skipped=entry.skipped - set(days or entry.skipped))
            at = entry.after(now) if entry.repeat else entry.at
            if not at or at.timestamp() <= now.timestamp():
                raise ToolError(tr("Its time has passed. Give it a new one."))
            entry = replace(entry, at=at)
        await self._entries.update(replace(entry, paused=pause))
        line = self.line(replace(entry, paused=False))
        return (
            tr("Paused: {line}.", line=line) if pause else tr("Resumed: {line}.", line=line) + next_run(entry, now)
        )

    async def one(self, args: ScheduledArguments, text: str, number: int | None) -> Entry:
        found = await self._some(args, text, number)
        if len(found) > 1:
            choices = listed([*map(self.line, found[:_MOST_TOLD])], "or")
            raise ToolError(
                tr("Which {noun}: {choices}?", noun=_noun(found), choices=choices), options=self._options(found)
            )
        return found[0]

    def _options(self, found: list[Entry]) -> tuple[Option, ...]:
        return tuple(Option(self.line(each), {"id": each.id}) for each in found[:_MOST_TOLD])

    def line(self, entry: Entry) -> str:
        when = entry.when_text(self._entries.now()) + (" " + tr("(paused)") if entry.paused else "")
        return tr("{text}, at {when}", text=entry.text[:200], when=when) if entry.text else when

    async def _some(self, args: ScheduledArguments, text: str, number: int | None) -> list[Entry]:
        if found := [each for each in await self._matching(args, text) if number in (None, each.id)]:
            return found
        raise ToolError(tr("That is no longer scheduled.") if number else (await self.tell(args, text)).text)

    def _when(self, words: str) -> When:
        now = self._entries.now()
        at = parse_iso(words, now)
        when = When(at, day=at.date()) if at else parse_when(plain(words), now, waking=self._kind == "alarm")
        if when is None:
            raise RefusedError(
                'Give the time as words such as "7:30 am tomorrow" or "in 20 minutes", or in ISO 8601.'
            )
        return when

    def _has_an_hour(self, words: str) -> bool:
        return ":" in words or not parse_period(words, self._entries.now())

    def _days(self, args: ScheduledArguments) -> list[date]:
        """The days that the arguments name. "Every Friday" names a series, and no day."""
        words = args.day or args.at
        if words and not self._has_an_hour(words):
            period = period_of(words, self._entries.now())
            count = min(((period.end - timedelta(seconds=1)).date() - period.start.date()).days + 1, _MOST_DAYS)
            return [period.start.date() + timedelta(ahead) for ahead in range(count)]
        when = self._when(words) if words else None
        return [when.day] if when and when.day and not when.repeat else []

    async def _matching(self, args: ScheduledArguments, text: str) -> list[Entry]:
        ours = [entry for entry in await self._entries.all() if entry.kind in self._kinds]
        if re.fullmatch(r"(?:(?:for|in) )?(?:the )?morning", plain(args.at)):
            ours = [each for each in ours if _is_described_by("morning", each)]
            args = args.model_copy(update={"at": ""})
        found = called(text, ours, lambda entry: entry.text, alike=85) or [
            each for each in ours if _is_described_by(text, each)
        ]
        if days := self._days(args):
            # Where one is named and is no series, `day` has nothing to narrow down.
            is_only_one = text and args.day and len(found) == 1 and not found[0].repeat
            found = [entry for entry in found if is_only_one or any(_falls_on(entry, day) for day in days)]
        if (part := parse_period(args.day or args.at, self._entries.now())) and part.is_one_day:
            # "Tomorrow morning's alarm" isn't one in the evening.
            found = [entry for entry in found if part.start.hour <= entry.at.hour < (part.end.hour or 24)]
        at = self._when(args.at).at if args.at and self._has_an_hour(args.at) else None
        if at is None:
            return found
        # "The 7 o'clock alarm" is the one at 7, in whichever half of the day.
        hours = 24 if _HALF.search(plain(args.at)) else 12
        return [
            entry for entry in found if (entry.at.hour % hours, entry.at.minute) == (at.hour % hours, at.minute)
        ]


def next_run(entry: Entry, now: datetime) -> str:
    """A sentence that gives the entry's next day, or nothing if its own wording does that already."""
    if entry.when_text(now).startswith(moment_text(entry.at, now.date())):
        return ""
    return " " + tr("The next is {day}.", day=day_text(entry.at.date(), now.date()))


def _none(kind: Kind, *, like_that: bool) -> str:
    if kind == "alarm":
        return tr("You have no alarms like that.") if like_that else tr("You have no alarms.")
    return tr("You have no reminders like that.") if like_that else tr("You have no reminders.")


def _the(entry: Entry) -> str:
    return {"alarm": tr("the alarm"), "reminder": tr("the reminder")}.get(entry.kind) or tr("the scheduled task")


def _counted(found: list[Entry]) -> str:
    return {
        "alarm": tr_count("{count} alarm", "{count} alarms", len(found)),
        "reminder": tr_count("{count} reminder", "{count} reminders", len(found)),
        "scheduled task": tr_count("{count} scheduled task", "{count} scheduled tasks", len(found)),
    }[_noun(found)]


def _noun(found: list[Entry]) -> str:
    return "scheduled task" if any(each.kind == "prompt" for each in found) else found[0].kind


def _falls_on(entry: Entry, day: date) -> bool:
    """Whether the entry is set for that day. A skipped day counts, so that it can be taken up again."""
    eve = midnight(day, entry.at.tzinfo) - timedelta(seconds=1)
    following = replace(entry, skipped=frozenset()).after(eve)
    return day in (entry.at.date(), following and following.date())


def _is_described_by(words: str, entry: Entry) -> bool:
    """Whether words such as "weekday" or "morning" fit an entry that has no such name."""
    repeat = take_repeat(f"every {plain(words)}")[0] or take_repeat(plain(words))[0]
    if plain(words) == "morning":
        return entry.at.hour < 12
    return repeat is not None and isinstance(entry.repeat, Repeat) and repeat.rule == entry.repeat.rule


def _is_its_name(words: str, entry: Entry) -> bool:
    said = re.fullmatch(rf"(?:(?:on|for) )?({WEEKDAY})", plain(words))
    return bool(said and isinstance(entry.repeat, Repeat) and entry.repeat.days == (weekday_of(said[1]),))
