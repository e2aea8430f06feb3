"""Time zones that a calendar file names and doesn't define, such as "(UTC+01:00) Amsterdam, Berlin"."""

import functools
import re
from zoneinfo import available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

_OFFSET = re.compile(r"\(?(?:UTC|GMT) ?([+-])(\d\d?)[:.]?([0-5]\d)?\)?")
_SHOWN_BY_OUTLOOK = {
    "alaska": "America/Anchorage", "arizona": "America/Phoenix", "hawaii": "Pacific/Honolulu",
    "indiana": "America/Indiana/Indianapolis", "newfoundland": "America/St_Johns", "saskatchewan": "America/Regina",
    "central america": "America/Guatemala", "west central africa": "Africa/Lagos", "brasilia": "America/Sao_Paulo",
    "beijing": "Asia/Shanghai", "osaka": "Asia/Tokyo", "mumbai": "Asia/Kolkata", "new delhi": "Asia/Kolkata",
    "coordinated universal time": "UTC", "greenwich mean time": "Europe/London", "kiev": "Europe/Kyiv",
}  # fmt: skip
"""The places in Outlook's list that are no city of the tz database."""


@functools.cache
def usual_zones() -> dict[str, str]:
    """The names of the tz database's zones, keyed by their lower-case form."""
    return {name.lower(): name for name in available_timezones()}


def fixed_zone(name: str) -> list[str]:
    """The lines that define a zone such as "GMT+0530". Empty if `name` isn't only an offset."""
    found = _OFFSET.fullmatch(name)
    if not found or name.lower() in usual_zones() or int(found[2]) > 14:
        return []
    offset = f"{found[1]}{int(found[2]):02}{found[3] or '00'}"
    standard = ["DTSTART:16010101T000000", f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}"]
    return ["BEGIN:VTIMEZONE", f"TZID:{name}", "BEGIN:STANDARD", *standard, "END:STANDARD", "END:VTIMEZONE"]


@functools.cache
def zone_meant(name: str) -> str:
    """The tz database's name for the zone that `name` means. Raises ValueError if it names no known place.

    An offset beside an unknown place isn't enough, because that place may change its clocks.
    """
    if name.lower() in usual_zones():
        return usual_zones()[name.lower()]
    places = {
        key.rpartition("/")[2].replace("_", " "): zone
        for key, zone in sorted(usual_zones().items())
        if key.count("/") and not key.startswith(("etc", "posix", "right"))
    }
    places |= {key.lower().replace(" standard", ""): zone for key, zone in WINDOWS_TO_OLSON.items()}
    places |= _SHOWN_BY_OUTLOOK
    for place in re.split(r"[,/;:]| - ", re.sub(r"\(.*?\)|\\", "", name).lower()):
        if place.strip() in places:
            return places[place.strip()]
    raise ValueError(f"its time zone “{name[:60]}” is unknown")
