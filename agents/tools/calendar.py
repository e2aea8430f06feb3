import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.accounts import shelf
from agents.accounts.mirror import Mirror
from agents.calendar.agenda import Agenda, Occurrence, source_of
from agents.calendar.slots import Slot, moved, slot_of
from agents.calendar.wording import MOST_TOLD, event_text, events_text, when_text
from agents.calls import Tier
from agents.content_lines import one_line
from agents.errors import RefusedError, ToolError
from agents.schedule.durations import parse_duration
from agents.schedule.periods import Period, parse_period, period_of
from agents.schedule.wording import counted, day_text, listed, time_text
from agents.tools.calendar_files import CalendarFiles
from agents.tools.naming import called
from agents.tools.tool import Action, Caller, Numbered, Result, Tool, needed

_YEAR = 366
_MOST_FOUND = 400


class CalendarArguments(Numbered):
    action: Literal["agenda", "next", "search", "free", "create", "move", "cancel", "import", "export"]
    title: str = Field(default="", max_length=500)
    day: str = Field(default="", max_length=200, description='the days to look at, such as "next week"')
    at: str = Field(
        default="", max_length=200, description="the new start, in the user's words; a day alone is all day"
    )
    length: str = Field(default="", max_length=200, description='such as "30 minutes", or the end')
    repeat: str = Field(default="", max_length=200)
    place: str = Field(default="", max_length=500)
    series: bool = Field(default=False, description="move or cancel every occurrence")
    calendar: str = Field(default="", max_length=200)
    path: str = Field(default="", max_length=4096, description="an .ics file")


class CalendarTool(Tool[CalendarArguments]):
    name = "calendar"
    description = "The user's calendar: events, meetings and free time."
    cues = r"meeting|appointment|event|agenda|free\b|busy|resched|book|\.?ics\b|what(?:'s| is) on (?!my|the)"
    time_limit = 180
    arguments = CalendarArguments

    def __init__(self, mirror: Mirror, agenda: Agenda, files: CalendarFiles, zone: Callable[[], str]) -> None:
        self.usual = ""
        """The name of the calendar for new events."""
        self._mirror = mirror
        self._agenda = agenda
        self._files = files
        self._zone = zone

    async def plan(self, args: CalendarArguments, caller: Caller) -> Action:
        match args.action:
            case "import" | "export":
                path = needed(args.path or None, "Give path: the .ics file.")
                return self._files.importing(path) if args.action == "import" else self._files.exporting(path)
            case "create":
                return await self._creating(args)
            case "move" | "cancel":
                return await self._changing(args, await self._meant(args, args.number(caller)))
            case "free":
                return Action(Tier.READ, "Look for free time", partial(self._free, args))
            case _:
                return Action(Tier.READ, "Check the calendar", partial(self._tell, args))

    async def undo(self, data: Any) -> None:
        await (self._mirror.undo(data) if "href" in data else self._files.undo(data))

    async def _answer(self, text: str, events: list[Occurrence]) -> Result:
        unread = await self._agenda.unreadable()
        caveat = await self._mirror.accounts.caveat(
            "dav", "feed"
        ) + f" I couldn't read {counted(unread, 'event')}." * bool(unread)
        return Result(text + caveat, source=source_of(events))

    async def _tell(self, args: CalendarArguments) -> Result:
        now, words = self._mirror.now(), args.day or args.at
        if args.action == "next" or (args.title and not words):
            period = self._agenda.ahead(_YEAR)
        else:
            needed(args.title or words or args.action == "agenda" or None, "Give title: words to look for.")
            period = period_of(words or "today", now)
        found = await (
            self._agenda.named(args.title, period, _MOST_FOUND)
            if args.title
            else self._agenda.during(period, None, -1 if period.text else _MOST_FOUND)
        )
        like = f" like “{args.title[:80]}”" * bool(args.title)
        if not period.text:
            coming = [each for each in found if args.title or (each.start >= now and not each.all_day)] or found
            firsts = list({each.item: each for each in reversed(coming)}.values())
            found = sorted(firsts, key=lambda each: each.start)[: 1 if args.action == "next" else MOST_TOLD]
            text = (
                f"Next is {events_text(found, now.date())}."
                if found
                else f"Your calendar has nothing{like} in the coming year."
            )
        elif found:
            lines = events_text(found, now.date(), period.start.date() if period.is_one_day else None)
            text = f"You have {counted(len(found), 'event')}{like} {period.text}: {lines}."
        else:
            text = f"Your calendar has nothing{like} {period.text}."
        return await self._answer(text, found[:MOST_TOLD])

    async def _free(self, args: CalendarArguments) -> Result:
        now, words = self._mirror.now(), args.day or args.at or "today"
        if (":" in words or not parse_period(words, now)) and not re.search("T00:00.*(?:/| to )", words):
            slot = slot_of(words, args.length, "", now)
            clashes = await self._clashes(slot, 0)
            when = when_text(slot.start, slot.all_day, now.date())
            return await self._answer(
                f"No, you have {events_text(clashes, now.date())}." if clashes else f"Yes, you are free {when}.",
                clashes,
            )
        period = period_of(words, now)
        if (period.end - period.start).days > 62:
            raise RefusedError("Ask about two months at most.")
        gaps = await self._agenda.free(period, parse_duration(args.length) or 1800)
        spans = [
            (
                f"from {time_text(a)} to "
                f"{time_text(b)}{'' if period.is_one_day else f' {day_text(a.date(), now.date())}'}"
            )
            for a, b in gaps
        ]
        more = ["later too"] * (len(spans) > MOST_TOLD)
        return await self._answer(
            f"You are free {period.text} {listed(spans[:MOST_TOLD] + more)}."
            if gaps
            else f"You have no free time left {period.text}.",
            [],
        )

    async def _clashes(self, slot: Slot, but: int) -> list[Occurrence]:
        during = await self._agenda.during(Period(slot.start, slot.end, ""))
        return [each for each in during if each.busy and each.item != but and not slot.all_day]

    async def _calendar(self, name: str) -> shelf.Collection:
        calendars = [
            each for each in await self._mirror.store.run(partial(shelf.collections, kind="event")) if each.writable
        ]
        if not (name or self.usual):
            return calendars[len(calendars) > 1]
        if len(
            found := called(re.sub(r"(?i) calendar$", "", name or self.usual), calendars, lambda each: each.name)
        ) == 1 or (found and not name):
            return found[0]
        raise ToolError(f"Which calendar: {listed([each.name for each in found or calendars], 'or')}?")

    async def _creating(self, args: CalendarArguments) -> Action:
        now, title = self._mirror.now(), needed(one_line(args.title) or None, "Give title: the event's name.")
        words = (
            args.at
            if parse_period(args.at, now) or re.search(r"\d{4}-", args.at)
            else f"{args.day} {args.at}".strip()
        )
        slot = slot_of(
            needed(words or args.repeat or None, "Give at: when it starts."), args.length, args.repeat, now
        )
        calendar = await self._calendar(args.calendar)
        when = when_text(slot.start, slot.all_day, now.date()) + f", then {slot.repeat}" * bool(slot.repeat)

        async def create() -> Result:
            if any(
                (each.title, each.start) == (title, slot.start)
                for each in await self._agenda.during(Period(slot.start, slot.end, ""))
            ):
                return Result(
                    f"Your calendar already has {title} {when_text(slot.start, slot.all_day, now.date())}."
                )
            clashes, rule = await self._clashes(slot, 0), slot.repeat.rule if slot.repeat else ""
            new = await self._mirror.work(
                "agents.calendar.editing:create", title, *slot.iso, one_line(args.place), rule, self._zone()
            )
            change = await self._mirror.create(calendar, new)
            where = f"“{calendar.name}”" if calendar.account else "your calendar"
            return Result(
                f"Added {title} to {where} {when}.{_overlaps(clashes)}", undo=change, source=source_of(clashes)
            )

        return Action(
            Tier.REVERSIBLE, f"Add an event {when}", create, detail=f"{title}\n{args.place}".strip(), reaches=True
        )

    async def _meant(self, args: CalendarArguments, number: int | None) -> Occurrence:
        """Of a series, without a day, the next occurrence."""
        now = self._mirror.now()
        words = args.day or (args.at if args.action == "cancel" else "")
        timed = slot_of(words, "", "", now) if words and (":" in words or not parse_period(words, now)) else None
        if timed:
            period = Period(
                timed.start, timed.start + timedelta(seconds=1), when_text(timed.start, False, now.date())
            )
        else:
            period = period_of(words, now) if words else self._agenda.ahead(_YEAR)
        title = re.sub(r"(?i)^(?:meeting|appointment|event)$", "", args.title.strip())
        needed(title or words or None, "Give title or day, to say which event.")
        found = await (
            self._agenda.named(title, period, _MOST_FOUND)
            if title and not number
            else self._agenda.during(period, [number] if number else None)
        )
        found = [each for each in found if not timed or each.start == timed.start] or (found if title else [])
        firsts = sorted({each.item: each for each in reversed(found)}.values(), key=lambda each: each.start)
        if not firsts:
            raise ToolError(
                f"Your calendar has nothing{f' like “{title[:80]}”' * bool(title)} "
                f"{period.text or 'in the coming year'}."
            )
        if len(choices := found if words and not args.series else firsts) > 1:
            raise ToolError(
                f"Which one: {listed([event_text(each, now.date()) for each in choices[:6]], 'or')}?",
                source_of(choices),
            )
        return firsts[0]

    async def _changing(self, args: CalendarArguments, event: Occurrence) -> Action:
        item, today = await self._agenda.item(event), self._mirror.now().date()
        if not event.writable:
            raise RefusedError(f"That is in “{event.calendar}”, which is read-only.")
        whole = args.series or not event.which
        what = (
            f"every {event.name[:120]}"
            if event.which and whole
            else f"{event.name[:120]} {when_text(event.start, event.all_day, today)}"
        )
        rest = "" if whole else " The rest of the series stays."
        slot = (
            moved(
                event,
                needed(args.at or args.length or None, "Give at: the new time.") and args.at,
                args.length,
                self._mirror.now(),
            )
            if args.action == "move"
            else None
        )
        deed = f"{what} to {_target(slot, today)}" if slot else what

        async def change() -> Result:
            known = item.data, event.which, event.iso(event.start)
            if slot:
                new = await self._mirror.work("agents.calendar.editing:move", *known, *slot.iso, whole)
            else:
                new = None if whole else await self._mirror.work("agents.calendar.editing:cancel", *known)
            undo, clashes = (
                await self._mirror.replace(item, new),
                await self._clashes(slot, event.item) if slot else [],
            )
            return Result(
                f"{'Moved' if slot else 'Cancelled'} {deed}.{rest}{_overlaps(clashes)}",
                undo=undo,
                source=source_of([event, *clashes]),
            )

        action = Action(
            Tier.REVERSIBLE,
            f"{args.action.title()} {deed}",
            change,
            detail=deed,
            target=f"{item.href} {deed}",
            reaches=True,
        )
        if item.collection.account and item.facts.get("guests"):
            return replace(action, tier=Tier.SENSITIVE, reason="It has guests, and the server may write to them.")
        return action


def _target(slot: Slot, today: date) -> str:
    return when_text(slot.start, slot.all_day, today).removeprefix("at ")


def _overlaps(clashes: list[Occurrence]) -> str:
    return f" It overlaps {listed([each.name[:80] for each in clashes[:3]])}." if clashes else ""
