"""The `clock` tool and its arguments."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError
from agents.contracts.tool import Action, Arguments, Caller, Tool
from agents.language.moments import parse_day
from agents.language.plain import plain
from agents.language.translation import tr
from agents.language.wording import date_text, distance_text, time_text, weekday_text
from agents.language.zones import Zones


class ClockArguments(Arguments):
    """The arguments of a call to the `clock` tool."""

    action: Literal["time", "date", "until"]
    place: str = Field(default="", max_length=100, description="a city, country or IANA zone, if not here")
    day: str = Field(default="", max_length=100, description="for another day's date: the user's words")


class ClockTool(Tool[ClockArguments]):
    """Tells the time or the date, here or in another place, and counts the days until a date."""

    name = "clock"
    description = "Tell the time, the date, or the days until a date."
    cues = r"time\b|date\b|day\b|today|clock|month|year"
    arguments = ClockArguments
    translated = True
    works_while_locked = True
    reads = ("time", "date", "until")
    overtakes = True

    def __init__(self, now: Callable[[], datetime], zones: Zones) -> None:
        self._now = now
        self._zones = zones

    async def plan(self, args: ClockArguments, caller: Caller) -> Action:
        async def tell() -> str:
            here = self._now()
            there = self._in(args.place, here) if args.place else here
            place = " " + tr("in {place}", place=_named(args.place)) if args.place else ""
            if args.action == "time":
                weekday = " " + tr("on {day}", day=weekday_text(there.weekday()))
                return tr(
                    "It's {time}.",
                    time=f"{time_text(there)}{weekday if there.date() != here.date() else ''}{place}",
                )
            day = parse_day(plain(args.day), there.date()) if args.day else there.date()
            if day is None:
                raise RefusedError('Give day as words such as "tomorrow" or "in 3 weeks", or as ISO 8601.')
            date = date_text(day, with_year=True)
            if args.action == "until":
                return tr("{date} is {distance}.", date=date, distance=distance_text(day, there.date()))
            if day == there.date():
                return tr("It's {date}.", date=date + place)
            if day > there.date():
                return tr("That's {date}.", date=date + place)
            return tr("That was {date}.", date=date + place)

        summaries = {"until": tr("Count the days"), "time": tr("Read the time"), "date": tr("Read the date")}
        return Action(Tier.READ, summaries[args.action], tell)

    def _in(self, place: str, now: datetime) -> datetime:
        moments = [now.astimezone(zone) for zone in self._zones.of(place)]
        if not moments:
            raise RefusedError(tr("I don't know the time zone of {place}. Name a large city near it.", place=place))
        if len({moment.utcoffset() for moment in moments}) > 1:
            raise RefusedError(tr("{place} has more than one time zone. Name a city.", place=_named(place)))
        return moments[0]


def _named(place: str) -> str:
    return place.title() if place.islower() else place
