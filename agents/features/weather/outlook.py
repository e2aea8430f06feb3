"""A forecast as the windows draw it: the present, and the next few days."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from agents.features.weather import wording
from agents.features.weather.open_meteo import Forecast, Hour

_COLUMNS = 6


@dataclass(frozen=True)
class Spell:
    """The weather of an hour or a day. Its temperatures are in the user's units."""

    at: datetime
    code: int
    """The World Meteorological Organization's number for the sky."""
    low: int
    high: int
    rain_chance: int


@dataclass(frozen=True)
class Outlook:
    """What a forecast's card shows."""

    place: str
    unit: str
    now: Spell | None
    days: tuple[Spell, ...]
    caveat: str


def outlook_of(forecast: Forecast, place: str, units: wording.Units, now: datetime, first: datetime) -> Outlook:
    """The days begin with that of `first`, or earlier where the forecast ends too soon after it."""

    def spell(hours: list[Hour]) -> Spell:
        degrees = [units.number(each.celsius) for each in hours]
        return Spell(
            hours[0].at, wording.sky_code(hours), min(degrees), max(degrees), round(wording.rain_chance(hours))
        )

    this_hour = now.replace(minute=0, second=0, microsecond=0)
    ahead = (each for each in forecast.hours if each.at >= this_hour)
    days = [spell(list(hours)) for _, hours in groupby(ahead, lambda each: each.at.date())]
    start = sum(each.at.date() < first.date() for each in days)
    start = 0 if start < _COLUMNS else min(start, len(days) - _COLUMNS)
    return Outlook(
        place=place,
        unit=units.sign,
        now=spell([forecast.current]) if forecast.current else None,
        days=tuple(days[start : start + _COLUMNS]),
        caveat=forecast.caveat.strip(),
    )
