"""The weather as Warden says it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from agents.features.weather.open_meteo import Hour
from agents.language.translation import tr
from agents.language.wording import day_text, listed, time_text, weekday_text
from agents.platform.region import country

_SNOW = (71, 73, 75, 77, 85, 86)
_FIRST_WET_CODE = 51
_LIKELY = 50
_POSSIBLE = 25
_WINDY = 30
"""Kilometres an hour."""
_IN_FAHRENHEIT = ("US", "BS", "BZ", "KY", "LR", "PR", "PW")


@dataclass(frozen=True)
class Units:
    """Words a temperature and a wind speed."""

    fahrenheit: bool
    miles: bool

    @classmethod
    def chosen(cls, setting: str) -> "Units":
        where = country("LC_MEASUREMENT")
        fahrenheit = where in _IN_FAHRENHEIT if setting == "auto" else setting == "fahrenheit"
        return cls(fahrenheit, miles=fahrenheit or where == "GB")

    def degrees(self, *celsius: float) -> str:
        """Such as "4°C", or "4 to 11°C"."""
        low, high = self.number(min(celsius)), self.number(max(celsius))
        return (str(low) if low == high else tr("{low} to {high}", low=low, high=high)) + self.sign

    def number(self, celsius: float) -> int:
        return round(celsius * 9 / 5 + 32 if self.fahrenheit else celsius)

    @property
    def sign(self) -> str:
        return "°F" if self.fahrenheit else "°C"

    def speed(self, kilometres: float) -> str:
        return f"{kilometres / 1.609344:.0f} miles an hour" if self.miles else f"{kilometres:.0f} km/h"


def at_present(hour: Hour, place: str, units: Units) -> str:
    return tr(
        "It's {degrees} and {sky} in {place}.", degrees=units.degrees(hour.celsius), sky=_sky([hour]), place=place
    )


def outlook(hours: Sequence[Hour], units: Units) -> str:
    """Such as "partly cloudy, 4 to 11°C, with a 60% chance of rain"."""
    chance = rain_chance(hours)
    remarks = []
    if chance >= _POSSIBLE:
        values = {"a": "an" if 80 <= chance < 90 else "a", "percent": round(chance), "kind": _kind(hours)}
        remarks.append(tr("{a} {percent}% chance of {kind}", **values))
    if (wind := max(each.wind for each in hours)) >= _WINDY:
        remarks.append(tr("wind of up to {speed}", speed=units.speed(wind)))
    ending = ", " + tr("with {remarks}", remarks=listed(remarks)) if remarks else ""
    return f"{_sky(hours)}, {units.degrees(*(each.celsius for each in hours))}{ending}"


def day_by_day(hours: Sequence[Hour], units: Units, today: date) -> str:
    return " ".join(f"{_day_name(day, today).capitalize()}: {outlook(own, units)}." for day, own in _days(hours))


def about(subject: str, hours: Sequence[Hour], where: str, units: Units, today: date) -> str:
    """The answer on one subject, such as rain. `where` is such as "in Leeds tomorrow"."""
    celsius = [each.celsius for each in hours]
    match subject:
        case "rain":
            return _rain(hours, where, today)
        case "snow":
            snowy = [each for each in hours if each.code in _SNOW]
            if snowy:
                return tr("Snow is forecast {where}, {when}.", where=where, when=_when(snowy, hours, today))
            return tr(
                "No snow is forecast {where}. It will be {degrees}.", where=where, degrees=units.degrees(*celsius)
            )
        case "wind":
            wind = max(each.wind for each in hours)
            if wind >= _WINDY:
                return tr("It will be windy {where}: up to {speed}.", where=where, speed=units.speed(wind))
            return tr("It won’t be windy {where}: up to {speed}.", where=where, speed=units.speed(wind))
        case "humidity":
            percent = round(sum(each.humidity for each in hours) / len(hours))
            return tr("The humidity {where} is about {percent}%.", where=where, percent=percent)
        case "clothes":
            weather = tr("It will be {weather} {where}.", weather=outlook(hours, units), where=where)
            return f"{weather} {tr('That calls for {clothes}.', clothes=_clothes(hours))}"
    return tr("It will be {weather} {where}.", weather=units.degrees(*celsius), where=where)


def _clothes(hours: Sequence[Hour]) -> str:
    coldest = min(each.celsius for each in _daytime(hours))
    below = {5: tr("a warm coat and gloves"), 12: tr("a coat"), 18: tr("a light jacket")}
    clothes = next((words for celsius, words in below.items() if coldest < celsius), tr("light clothes"))
    return (
        tr("{clothes}, and something for the rain", clothes=clothes) if rain_chance(hours) >= _LIKELY else clothes
    )


def _kind(hours: Sequence[Hour]) -> str:
    return tr("snow") if _snows(hours) else tr("rain")


def _rain(hours: Sequence[Hour], where: str, today: date) -> str:
    chance = rain_chance(hours)
    if chance < _POSSIBLE:
        return tr("Rain is unlikely {where}: the chance is {percent}% at most.", where=where, percent=round(chance))
    least = _LIKELY if chance >= _LIKELY else _POSSIBLE
    wet = [each for each in hours if rain_chance([each]) >= least]
    values = {
        "kind": _kind(hours).title(),
        "where": where,
        "when": _when(wet, hours, today),
        "percent": round(chance),
    }
    if chance >= _LIKELY:
        return tr("{kind} is likely {where}, {when}. The chance is {percent}%.", **values)
    return tr("{kind} is possible {where}, {when}. The chance is {percent}%.", **values)


def _when(some: Sequence[Hour], hours: Sequence[Hour], today: date) -> str:
    if len(_days(hours)) > 1:
        return listed([day_text(day, today).partition(",")[0] for day, _ in _days(some)])
    return tr("all the time") if len(some) == len(hours) else tr("from about {time}", time=time_text(some[0].at))


def _days(hours: Sequence[Hour]) -> list[tuple[date, list[Hour]]]:
    return [(day, list(own)) for day, own in groupby(hours, lambda each: each.at.date())]


def _day_name(day: date, today: date) -> str:
    return day_text(day, today) if (day - today).days < 2 else weekday_text(day.weekday())


def _daytime(hours: Sequence[Hour]) -> Sequence[Hour]:
    return [each for each in hours if 7 <= each.at.hour <= 21] or hours


def rain_chance(hours: Sequence[Hour]) -> float:
    """Where the service gives no chance, an hour that is forecast to be wet counts as likely."""
    return max(
        each.rain_chance if each.rain_chance is not None else _LIKELY if each.code >= _FIRST_WET_CODE else 0
        for each in hours
    )


def _snows(hours: Sequence[Hour]) -> bool:
    wet = [each.code for each in hours if each.code >= _FIRST_WET_CODE]
    return 2 * sum(code in _SNOW for code in wet) > len(wet)


def _sky(hours: Sequence[Hour]) -> str:
    return sky_text(sky_code(hours))


def sky_code(hours: Sequence[Hour]) -> int:
    """The commonest sky of the daytime. Rain wins if it fills a quarter of it."""
    codes = [each.code for each in _daytime(hours)]
    wet = [code for code in codes if code >= _FIRST_WET_CODE]
    return Counter(wet if 4 * len(wet) >= len(codes) else codes).most_common(1)[0][0]


def sky_text(code: int) -> str:
    skies = {
        (0,): tr("clear"), (1,): tr("mostly clear"), (2,): tr("partly cloudy"), (3,): tr("overcast"),
        (45, 48): tr("foggy"), (51, 53, 55): tr("drizzly"), (56, 57, 66, 67): tr("icy with freezing rain"),
        (61, 63): tr("rainy"), (65, 82): tr("very wet"), _SNOW: tr("snowy"), (80, 81): tr("showery"),
        (95, 96, 99): tr("stormy"),
    }  # fmt: skip
    return next((words for known, words in skies.items() if code in known), tr("unsettled"))
