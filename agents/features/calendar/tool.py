"""The `calendar` tool and its arguments."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Caller, Found, Numbered, Result, Tool, needed
from agents.features.calendar import alerts
from agents.features.calendar.agenda import Agenda, Occurrence, source_of
from agents.features.calendar.calendar_files import CalendarFiles
from agents.features.calendar.changing import Changing, Details
from agents.features.calendar.form import EventForm
from agents.features.calendar.selection import Selection, Wanted, Which, options_of
from agents.features.calendar.telling import Telling
from agents.features.calendar.wording import overlap_text, when_text
from agents.language.durations import parse_duration
from agents.language.event_times import Slot, for_the_occasion, moved, slot_of
from agents.language.naming import called
from agents.language.periods import Period, parse_period
from agents.language.translation import tr
from agents.language.wording import listed
from agents.platform.content_lines import one_line
from agents.services.accounts import item_store
from agents.services.accounts.mirror import Mirror
from agents.services.people.people import People


class CalendarArguments(Numbered):
    """The arguments of a call to the `calendar` tool."""

    action: Literal[
        "agenda", "next", "search", "details", "until", "free", "create", "move", "update", "cancel", "import",
        "export",
    ]  # fmt: skip
    title: str = Field(default="", max_length=500)
    person: str = Field(default="", max_length=200, description="whom it is with")
    day: str = Field(default="", max_length=200, description='the days to look at, such as "next week"')
    hours: str = Field(default="", max_length=100, description='agenda: such as "after 1 pm"')
    which: Which = ""
    at: str = Field(
        default="", max_length=200, description='the new start, in the user\'s words, or "1 hour later"'
    )
    after: str = Field(default="", max_length=500, description="or the event that it follows")
    before: str = Field(default="", max_length=500)
    first_free: bool = Field(default=False, description="or the first free time in day")
    length: str = Field(default="", max_length=200, description='such as "30 minutes", or the end')
    repeat: str = Field(default="", max_length=200)
    new_title: str = Field(default="", max_length=500)
    place: str = Field(default="", max_length=500)
    guests: str = Field(default="", max_length=2000)
    uninvite: str = Field(default="", max_length=2000)
    alert: str = Field(default="", max_length=100, description="how long before")
    series: bool = Field(default=False, description="every occurrence")
    calendar: str = Field(default="", max_length=200)
    path: str = Field(default="", max_length=4096, description="an .ics file")
    notes: SkipJsonSchema[str] = Field(default="", max_length=100_000)
    form: SkipJsonSchema[EventForm] = EventForm()


class CalendarTool(Tool[CalendarArguments]):
    """Reads, creates, moves, changes and cancels events, and imports and exports calendar files."""

    name = "calendar"
    description = "The user's calendar: events, meetings and free time."
    cues = r"meeting|appointment|event|agenda|free\b|busy|resched|book|\.?ics\b|what(?:'s| is) on (?!my|the)"
    time_limit = 180
    arguments = CalendarArguments
    translated = ("agenda", "next")
    keeps = ("title", "new_title", "place", "notes")
    deletes = ("cancel",)
    reads = ("agenda", "next", "search", "details", "until", "free")
    overtakes = True

    def __init__(
        self, mirror: Mirror, agenda: Agenda, people: People, files: CalendarFiles, zone: Callable[[], str]
    ) -> None:
        self.usual = ""
        """The name of the calendar for new events."""
        self._mirror = mirror
        self._agenda = agenda
        self._people = people
        self._files = files
        self._zone = zone
        self._selection = Selection(mirror, agenda)
        self._telling = Telling(mirror, agenda, self._selection)
        self._changing = Changing(mirror, agenda, self._selection, zone)

    async def look_for(self, request: str) -> Sequence[Found]:
        return [*await self._selection.named_in(request), *await self._people.named_in(request)]

    async def knows(self, args: CalendarArguments) -> bool:
        return await self._selection.has_one_called(args.title)

    async def plan(self, args: CalendarArguments, caller: Caller) -> Action:
        wanted = Wanted(args.title, args.person, args.day, args.which)
        match args.action:
            case "import" | "export":
                path = needed(args.path or None, "Give path: the .ics file.")
                return self._files.importing(path) if args.action == "import" else self._files.exporting(path)
            case "create":
                return await self._creating(args)
            case "move" | "update" | "cancel":
                # A reflex's title must be in an event's title, and not only somewhere in its description.
                is_by_title = caller.own_words and args.title and not args.id
                if is_by_title and not await self.knows(args):
                    raise ToolError(f"Your calendar has nothing like “{args.title[:80]}” coming up.")
                return await self._altering(args, args.number(caller))
            case "free":
                run = partial(self._telling.free, args.day or args.at or "today", args.length)
                return Action(Tier.READ, "Look for free time", run)
            case "details" | "until":
                tell = self._telling.details if args.action == "details" else self._telling.until
            case "next":
                tell = self._telling.events
                wanted = Wanted(args.title, args.person, which="second" if args.which == "second" else "next")
            case _:
                described = args.title or args.person or args.which
                day = args.day or args.at or ("today" if args.action == "agenda" and not described else "")
                needed(described or day or None, "Give title: words to look for.")
                tell = self._telling.events
                wanted = Wanted(
                    args.title, args.person, day or ("today" if args.hours else ""), args.which, args.hours
                )
        return Action(Tier.READ, tr("Check the calendar"), partial(tell, wanted))

    async def undo(self, data: Any) -> None:
        if "several" in data:
            for change in reversed(data["several"]):
                await self._mirror.undo(change)
        elif "href" in data:
            await self._mirror.undo(data)
        else:
            await self._files.undo(data)

    async def calendar_called(self, name: str) -> item_store.Collection:
        calendars = await self._agenda.writable()
        if not (name or self.usual):
            # The first calendar is this computer's own. An account's is preferred.
            return calendars[1] if len(calendars) > 1 else calendars[0]
        found = called(re.sub(r"(?i) calendar$", "", name or self.usual), calendars, lambda each: each.name)
        if len(found) == 1 or (found and not name):
            return found[0]
        raise ToolError(f"Which calendar: {listed([each.name for each in found or calendars], 'or')}?")

    async def _details(self, args: CalendarArguments, title: str, event: Occurrence | None = None) -> Details:
        alert = parse_duration(re.sub(r"(?i) (?:before|ahead|earlier).*", "", args.alert))
        if args.alert and (alert is None or alert > alerts.LONGEST.total_seconds()):
            raise RefusedError('Give alert as words such as "15 minutes", four weeks at most.')
        leaving = []
        for name in filter(None, map(str.strip, re.split(",| and ", args.uninvite))):
            guests = await self._selection.guests(event) if event else []
            if len(named := [each for each in guests if each.is_called(name)]) != 1:
                raise ToolError(f"Which {name[:80]}?" if named else f"{name[:80]} isn't among its guests.")
            leaving += named
        joining = await self._people.addresses(args.guests)
        return Details(
            title=one_line(title),
            place=one_line(args.place),
            joining=joining,
            leaving=tuple(leaving),
            alert=alert,
            notes=args.notes.strip(),
            emptied=args.form.emptied,
            repeat=args.form.repeat,
            until=args.form.until,
        )

    async def _worked_out(self, args: CalendarArguments, seconds: float) -> datetime | None:
        """The start, where it depends on the other events. `seconds` is the length, unless the call gives one."""
        seconds = parse_duration(args.length) or seconds
        if args.first_free:
            return await self._telling.first_free(args.at or args.day, f"{round(seconds)} seconds")
        if not (title := args.after or args.before):
            return None
        day = args.at or (args.day if args.action == "create" else "")
        (other,) = await self._selection.meant(Wanted(title, day=day, which="next"))
        return other.end if args.after else other.start - timedelta(seconds=seconds)

    async def _new_slot(self, args: CalendarArguments, title: str) -> Slot:
        now = self._mirror.now()
        if args.form.start:
            return args.form.slot(now.tzinfo)
        if start := await self._worked_out(args, 3600):
            words = start.isoformat()
        elif parse_period(args.at, now) or re.search(r"\d{4}-", args.at):
            words = args.at
        else:
            words = for_the_occasion(f"{args.day} {args.at}".strip(), title, now) or args.repeat
        return slot_of(needed(words or None, "Give at: when it starts."), args.length, args.repeat, now)

    async def _creating(self, args: CalendarArguments) -> Action:
        now = self._mirror.now()
        title = needed(one_line(args.title) or None, "Give title: the event's name.")
        slot = await self._new_slot(args, title)
        details = await self._details(args, title)
        calendar = await self.calendar_called(args.calendar)
        when = when_text(slot.start, slot.all_day, now.date()) + (f", then {slot.repeat}" if slot.repeat else "")
        detail = "\n".join(filter(None, (title, details.place, *(each.address for each in details.joining))))
        run = partial(self._create, calendar, details, slot, when)
        return Action(Tier.REVERSIBLE, f"Add an event {when}", run, detail=detail, reaches=True)

    async def _create(self, calendar: item_store.Collection, details: Details, slot: Slot, when: str) -> Result:
        async def same() -> list[Occurrence]:
            during = await self._agenda.during(Period(slot.start, slot.end, ""))
            return [each for each in during if (each.title, each.start) == (details.title, slot.start)]

        if await same():
            today = self._mirror.now().date()
            return Result(
                f"Your calendar already has {details.title} {when_text(slot.start, slot.all_day, today)}."
            )
        clashes = [] if slot.all_day else await self._agenda.clashes(slot.start, slot.end)
        rule = slot.repeat.rule if slot.repeat else ""
        new = await self._mirror.work(
            "agents.services.accounts.calendars.editing:create", details.plain, *slot.iso, rule, self._zone()
        )
        change = await self._mirror.create(calendar, new)
        made = await same()
        self._selection.last = next(((each.item, each.start) for each in made), None)
        where = f"“{calendar.name}”" if calendar.account else "your calendar"
        guests = f" It is with {listed([*map(str, details.joining)])}; I sent no invitation."
        text = f"Added {details.title} to {where} {when}.{guests if details.joining else ''}{overlap_text(clashes)}"
        return Result(
            text, undo=change, source=source_of(clashes), options=options_of(made, self._mirror.now().date())
        )

    async def _altering(self, args: CalendarArguments, number: int | None) -> Action:
        day = args.day or (args.at if args.action == "cancel" else "")
        # With no day, "all of them" and a new name or place mean a whole series.
        series = args.series or (not day and (args.which == "all" or (args.action == "update" and not args.which)))
        events = await self._selection.meant(
            Wanted(args.title, args.person, day, args.which), number, series=series
        )
        changing = self._changing
        given = args.form.slot(self._mirror.now().tzinfo) if args.form.start else None
        steps = []
        for event in events:
            if args.action == "cancel":
                steps.append(changing.cancelling(event, series=series))
            elif args.action == "update":
                details = await self._details(args, args.new_title, event)
                needed(details.words or None, "Give what to change: new_title, place, guests, uninvite or alert.")
                steps.append(changing.updating(event, details, given, series=series))
            elif given:
                steps.append(changing.moving(event, given, series=series))
            else:
                start = await self._worked_out(args, event.end.timestamp() - event.start.timestamp())
                words = start.isoformat() if start else args.at
                needed(words or args.length or None, "Give at: the new time.")
                slot = moved(event, words, args.length, self._mirror.now())
                steps.append(changing.moving(event, slot, series=series))
        verbs = {"move": ("Move", "Moved"), "update": ("Change", "Changed"), "cancel": ("Cancel", "Cancelled")}
        return await changing.action(verbs[args.action], steps)
