"""The time zone of a place: the tz database's cities and countries, and a table of other well-known names."""

import re
import tomllib
from collections import defaultdict
from functools import cache, cached_property
from importlib.resources import files
from zoneinfo import ZoneInfo

from agents.language.naming import folded
from agents.language.translation import other_language


def _key(name: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", folded(name).replace("&", "and").replace(".", "")))
    return re.sub(r"^the |(?: (?:standard|daylight))?(?: time(?: ?zone)?)?$", "", words).replace("saint ", "st ")


def _rows(table: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", table).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def _in_english(language: str) -> dict[str, str]:
    """The English for a language's names of countries, and of the cities that time zones are called after."""
    from babel import Locale

    locale = Locale.parse(language)
    english = Locale.parse("en").territories
    countries = {folded(name): english[code] for code, name in locale.territories.items() if code in english}
    cities = {folded(names["city"]): zone for zone, names in locale.time_zones.items() if "city" in names}
    return countries | {name: zone.rpartition("/")[2] for name, zone in cities.items()}


class Zones:
    """Looks up time zones by the name of a place."""

    def __init__(self, table: str) -> None:
        """`table` is TOML: each zone with the names of places in it, between commas."""
        self._table = table

    def of(self, place: str) -> list[ZoneInfo]:
        """Returns the place's zones: several for a country that has several, and none for an unknown place."""
        key = _key(_in_english(other_language()).get(folded(place), place) if other_language() else place)
        words = key.split()
        found = self._places.get(key, [])
        # "Paris, France" is Paris only if the two agree: "Paris, Texas" isn't.
        for cut in range(1, len(words)):
            if found:
                break
            city = self._places.get(" ".join(words[:cut]), [])
            region = self._places.get(" ".join(words[cut:]), [])
            found = [zone for zone in city if zone in region]
        return [ZoneInfo(zone) for zone in found]

    @cached_property
    def _places(self) -> dict[str, list[str]]:
        countries = {code: _key(re.sub(r" \(.*", "", name)) for code, name in _rows("iso3166.tab")}
        places = {}
        inside = defaultdict(list)
        for code, _, zone, *_ in _rows("zone.tab"):
            places[_key(zone)] = places[_key(zone.rpartition("/")[2])] = [zone]
            inside[countries[code]].append(zone)
        named = defaultdict(list)
        for zone, names in tomllib.loads(self._table).items():
            for name in names.split(","):
                named[_key(name)].append(zone)
        return places | inside | named
