"""The `weather` tool and its arguments."""

import json
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool, needed
from agents.features.weather import wording
from agents.features.weather.open_meteo import DAYS, NAME, Forecast, OpenMeteo, Place
from agents.features.weather.outlook import Outlook, outlook_of
from agents.language.moments import parse_when
from agents.language.periods import Period, parse_period, period_of
from agents.language.plain import plain
from agents.language.translation import tr
from agents.language.wording import day_name, moment_text
from agents.platform.choices import Choices

_HOME = "place"
_MOST_DAYS_TOLD = 10


class WeatherArguments(Arguments):
    """The arguments of a call to the `weather` tool."""

    action: Literal["forecast", "set_place"] = "forecast"
    place: str = Field(default="", max_length=100, description="a town, if not the user's own")
    day: str = Field(default="", max_length=100, description='such as "tomorrow"; empty is now')
    at: str = Field(default="", max_length=100, description="a time of day, if one is asked about")
    about: Literal["", "rain", "snow", "wind", "temperature", "humidity", "clothes", "sunrise", "sunset"] = ""
    home: str = Field(default="", max_length=100, description="set_place: the user's own town")


class WeatherTool(Tool[WeatherArguments]):
    """Tells the weather anywhere, and remembers the user's own place."""

    name = "weather"
    description = "The weather and its forecast, sunrise and sunset."
    cues = r"weather|forecast|rain|snow|umbrella|sunny|sunrise|sunset|degrees|wind|cold|hot\b|warm"
    time_limit = 40
    arguments = WeatherArguments
    translated = True
    reads = ("forecast",)
    overtakes = True
    is_rarely_used = True

    def __init__(self, service: OpenMeteo, choices: Choices, now: Callable[[], datetime]) -> None:
        self.units = "auto"
        self._service = service
        self._choices = choices
        self._now = now

    async def plan(self, args: WeatherArguments, caller: Caller) -> Action:
        if args.action == "set_place" or args.home:
            home = needed(args.home or args.place or None, "Give home: the user's town.")
            run = partial(self._set_place, home, args)
            return Action(
                Tier.REVERSIBLE, tr("Get your weather for {place}", place=home), run, reaches=True, sends=home
            )
        return Action(
            Tier.READ,
            tr("Ask {service} for the weather", service=NAME),
            partial(self._forecast, args),
            sends=args.place,
        )

    async def undo(self, data: Any) -> None:
        await self._choices.set(_HOME, data["was"])

    async def of_the_day(self) -> str:
        """A line for the briefing. It is empty until the user has named their place."""
        try:
            return (await self._forecast(WeatherArguments())).text if await self._choices.get(_HOME) else ""
        except ToolError as error:
            return str(error)

    async def _set_place(self, words: str, args: WeatherArguments) -> Result:
        place = await self._service.find(words)
        was = await self._choices.get(_HOME)
        await self._choices.set(_HOME, json.dumps(asdict(place)))
        told = tr("Your place is now {place}.", place=place.in_full)
        if args.action == "set_place":
            sent = tr("I send it to {service} to get your weather.", service=NAME)
            return Result(f"{told} {sent}", undo={"was": was})
        try:
            weather = (await self._forecast(args)).text
        except ToolError as error:
            weather = str(error)
        return Result(f"{told} {weather}", undo={"was": was})

    async def outlook(self, where: str, day: str) -> Outlook | None:
        """For the windows. There is none until the user has named their place."""
        if not (place := await self._place(where)):
            return None
        forecast = await self._service.forecast(place)
        now = self._now().astimezone(forecast.zone)
        first = period.start if (period := parse_period(day, now)) else now
        return outlook_of(forecast, place.name, wording.Units.chosen(self.units), now, first)

    async def _place(self, words: str) -> Place | None:
        if words:
            return await self._service.find(words)
        return Place(**json.loads(saved)) if (saved := await self._choices.get(_HOME)) else None

    async def _forecast(self, args: WeatherArguments) -> Result:
        if not (place := await self._place(args.place)):
            where = tr(
                "Which town are you in? I'll remember it, and send it to {service} to get your weather.",
                service=NAME,
            )
            return Result(where, account=where, last=True, asks_for="home")
        forecast = await self._service.forecast(place)
        now = self._now().astimezone(forecast.zone)
        name = f"{place.name}, {place.region or place.country}" if args.place else place.name
        name = ", ".join(dict.fromkeys(filter(None, name.split(", "))))
        tell = _sun if args.about in ("sunrise", "sunset") else self._weather
        return Result(tell(args, forecast, name, now) + forecast.caveat)

    def _weather(self, args: WeatherArguments, forecast: Forecast, place: str, now: datetime) -> str:
        units = wording.Units.chosen(self.units)
        period = _hour_of(args, now) if args.at else period_of(args.day or "today", now)
        this_hour = now.replace(minute=0, second=0, microsecond=0)
        end = min(period.end, period.start + timedelta(_MOST_DAYS_TOLD))
        hours = [each for each in forecast.hours if max(period.start, this_hour) <= each.at < end]
        if not hours:
            raise ToolError(tr("I have the weather only from now until {count} days ahead.", count=DAYS))
        current = None if args.day or args.at else forecast.current
        if current and args.about == "temperature":
            highest = units.degrees(max(each.celsius for each in (current, *hours)))
            high = tr("The high for the rest of today is {degrees}.", degrees=highest)
            return f"{wording.at_present(current, place, units)} {high}"
        days = period.told(now.date())
        if hours[-1].at + timedelta(hours=2) < period.end:
            days = tr("up to {day}", day=day_name(hours[-1].at.date(), now.date()))
        if args.about:
            return wording.about(args.about, hours, f"{tr('in {place}', place=place)} {days}", units, now.date())
        if current:
            rest = tr("The rest of today: {outlook}.", outlook=wording.outlook(hours, units))
            return f"{wording.at_present(current, place, units)} {rest}"
        if period.is_one_day:
            return tr(
                "In {place} {days}: {outlook}.", place=place, days=days, outlook=wording.outlook(hours, units)
            )
        opening = tr("Here is {place} {days}.", place=place, days=days)
        return f"{opening} {wording.day_by_day(hours, units, now.date())}"


def _hour_of(args: WeatherArguments, now: datetime) -> Period:
    when = parse_when(plain(f"{args.day} at {args.at.removeprefix('at ')}"), now)
    if not (when and when.at):
        raise RefusedError('Give at as a time of day, such as "5 pm".')
    start = when.at.replace(minute=0, second=0, microsecond=0)
    return Period(start, start + timedelta(hours=1), f"at {moment_text(when.at, now.date())}")


def _sun(args: WeatherArguments, forecast: Forecast, place: str, now: datetime) -> str:
    """Without a day, it tells of the next sunrise or sunset."""
    period = period_of(args.day, now) if args.day else Period(now, now + timedelta(1), "today")
    moments = (both[0 if args.about == "sunrise" else 1] for both in forecast.sun.values())
    start = period.start.replace(hour=0) if args.day else now
    at = next((each for each in moments if start <= each and each.date() <= period.end.date()), None)
    if at is None or (args.day and at.date() != start.date()):
        days = period.told(now.date())
        raise ToolError(tr("I have no time of {sun} for {place} {days}.", sun=args.about, place=place, days=days))
    when = moment_text(at, now.date())
    if args.about == "sunrise":
        return tr("Sunrise in {place} is at {when}.", place=place, when=when)
    return tr("Sunset in {place} is at {when}.", place=place, when=when)
