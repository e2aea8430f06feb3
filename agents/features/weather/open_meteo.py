"""Finds places and fetches their forecasts. All values are metric."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from agents.contracts.errors import ToolError
from agents.features.weather.settings import WeatherServices
from agents.language.naming import folded
from agents.language.translation import other_language, tr
from agents.services.web.outside import Outside, read_as_json

NAME = "Open-Meteo"
DAYS = 14
_FRESH_FOR = 900
_USABLE_FOR = 86400
_PLACES_STAY = 30 * 86400
_MEASURES = ("temperature_2m", "weather_code", "wind_speed_10m", "relative_humidity_2m")
_ALSO_CALLED = {"uk": "gb", "britain": "gb", "usa": "us", "america": "us", "holland": "nl"}


@dataclass(frozen=True)
class Place:
    """A town, with its position rounded to about a kilometre."""

    name: str
    region: str
    country: str
    latitude: float
    longitude: float

    @property
    def in_full(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.region, self.country))))


@dataclass(frozen=True)
class Hour:
    """The weather at one time."""

    at: datetime
    celsius: float
    code: int
    """The World Meteorological Organization's number for the sky."""
    wind: float
    humidity: float
    rain_chance: float | None = None
    """The percentage for rain or snow."""


@dataclass(frozen=True)
class Forecast:
    """A place's weather, with all times in its own zone."""

    zone: ZoneInfo
    current: Hour | None
    """None where the forecast is an old one."""
    hours: list[Hour]
    sun: dict[date, tuple[datetime, datetime]]
    """Sunrise and sunset, for the days that have both."""
    caveat: str


class OpenMeteo:
    """Speaks Open-Meteo's two interfaces."""

    def __init__(self, outside: Outside) -> None:
        self.addresses = WeatherServices()
        self._outside = outside

    async def find(self, words: str) -> Place:
        """The search knows only a town's own name, so "Paris, Texas" is looked for as Paris, and picked here."""
        name, comma, region = words.partition(",")
        parts = name.split()
        cuts = [(" ".join(parts[:at]), " ".join(parts[at:])) for at in range(len(parts), 0, -1)][:3]
        for town, within in [(name, region)] if comma else cuts:
            query = {"name": town.strip(), "count": 20, "language": other_language() or "en", "format": "json"}
            fetched = await self._outside.get(NAME, self.addresses.places, query, fresh_for=_PLACES_STAY)
            with read_as_json(NAME, fetched) as answer:
                for each in answer.get("results", ()):
                    if _is_within(each, within):
                        position = round(each["latitude"], 2), round(each["longitude"], 2)
                        names = (str(each.get(key, ""))[:60] for key in ("name", "admin1", "country"))
                        return Place(next(names), next(names), next(names), *position)
        raise ToolError(tr("I can't find a place called {place}. Name a town near it.", place=words[:80]))

    async def forecast(self, place: Place) -> Forecast:
        query = {
            "latitude": place.latitude,
            "longitude": place.longitude,
            "current": ",".join(_MEASURES),
            "hourly": ",".join([*_MEASURES, "precipitation_probability"]),
            "daily": "sunrise,sunset",
            "timezone": "auto",
            "timeformat": "unixtime",
            "forecast_days": DAYS,
        }
        fetched = await self._outside.get(
            NAME, self.addresses.forecasts, query, fresh_for=_FRESH_FOR, usable_for=_USABLE_FOR
        )
        with read_as_json(NAME, fetched) as answer:
            zone = ZoneInfo(answer["timezone"])
            hourly = answer["hourly"]
            rows = (dict(zip(hourly, row, strict=True)) for row in zip(*hourly.values(), strict=True))
            days = zip(answer["daily"]["sunrise"], answer["daily"]["sunset"], strict=True)
            # Near the poles, a day may have no sunrise or no sunset.
            sun = [
                (datetime.fromtimestamp(rise, zone), datetime.fromtimestamp(set_, zone))
                for rise, set_ in days
                if rise and set_ and 0 < set_ - rise < 86400
            ]
            return Forecast(
                zone,
                None if fetched.caveat else _hour(answer["current"], zone),
                [*filter(None, (_hour(row, zone) for row in rows))],
                {rise.date(): (rise, set_) for rise, set_ in sun},
                fetched.caveat,
            )


def _hour(row: dict[str, Any], zone: ZoneInfo) -> Hour | None:
    """None for an hour that the weather model doesn't reach."""
    if any(row[name] is None for name in _MEASURES):
        return None
    celsius, code, wind, humidity = (float(row[name]) for name in _MEASURES)
    chance = row.get("precipitation_probability")
    at = datetime.fromtimestamp(row["time"], zone)
    return Hour(at, celsius, int(code), wind, humidity, None if chance is None else float(chance))


def _is_within(found: dict[str, Any], words: str) -> bool:
    wanted = re.sub(r"^(?:in )?(?:the )?|\.", "", folded(words).strip())
    names = [folded(found.get(key) or "") for key in ("admin1", "admin2", "country", "country_code")]
    if not wanted or _ALSO_CALLED.get(wanted, wanted) in names:
        return True
    # A state's two letters are its first one and a later one.
    return len(wanted) == 2 and names[3] in ("us", "ca") and names[0][:1] == wanted[0] and wanted[1] in names[0][1:]
