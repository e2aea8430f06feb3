"""Moments, from people's words or from ISO 8601. What could mean two very different things is no moment."""

import contextlib
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from agents.language.bounds import Bounds, take_bounds
from agents.language.days import WEEKDAY, take_day
from agents.language.durations import DURATION, parse_duration
from agents.language.repeats import Repeat, on_clock, take_repeat

MAX_LENGTH = 120
_PARTS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}
_PART = re.compile(r"\b(?:(?P<today>this |to(?=night))|in the )?(?P<part>morning|afternoon|evening|night)s?\b")
_RELATIVE = re.compile(
    rf"\b(?:(?:in|after) (?:about )?({DURATION.pattern})(?: from now| time)?|({DURATION.pattern}) from now)"
)
_HOUR = r"(?P<hour>noon|midday|midnight|\d\d?)"
_SUFFIX = r"(?: ?o'? ?clock)?(?: ?(?P<half>[ap]) ?m)?"
_CLOCKS = [
    re.compile(rf"(?<![\w:./-]){form}{_SUFFIX}(?![\w:./-])")
    for form in (
        # "6 till 7" is an hour long, and no time of day.
        rf"(?:a )?(?P<by>quarter|half|5|10|20|25|\d\d?(?= min| past| after))(?: min(?:ute)?s?)? "
        rf"(?P<way>past|after|to|till|before) {_HOUR}",
        r"(?P<by>half) (?P<hour>\d\d?)",
        r"(?P<hour>\d\d?)(?:[:. -](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?| oh? (?P<unit>\d))",
        r"(?P<hour>[01]?\d|2[0-3])(?P<minute>[0-5]\d)(?: hours)?",
        rf"(?:12 (?=noon|mid))?{_HOUR}",
    )
]
_GLUE = re.compile(r"(?:\s|\b(?:at|on|for|by|around|about|sharp|starting)\b)*")
_NEAR = timedelta(hours=3)
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}


@dataclass(frozen=True)
class When:
    """A moment that was read from words, with its repetition if it has one."""

    at: datetime | None
    """None while the time of day is still missing."""
    repeat: Repeat | None = None
    day: date | None = None
    """The day, if one was named."""
    until: date | None = None
    """The last day of the repetition."""


@dataclass(frozen=True)
class _Said:
    repeat: Repeat | None = None
    day: date | None = None
    part: str = ""
    times: tuple[time, ...] = ()
    """The times of day that may be meant. There are two where it may be morning or evening."""


def parse_when(text: str, now: datetime, *, waking: bool = False) -> When | None:
    """None unless all of `text`, in its plain form, is one moment. `waking` leans toward the morning."""
    if not text or len(text) > MAX_LENGTH:
        return None
    try:
        return _relative(text, now) or _absolute(text, now, waking)
    except (ValueError, OverflowError):
        return None


def parse_iso(text: str, now: datetime) -> datetime | None:
    """Reads a moment in ISO 8601. Without an offset it is local time. A date alone is no moment."""
    try:
        if ":" not in text:
            return None
        given = datetime.fromisoformat(text.strip().upper())
        return given.astimezone(now.tzinfo) if given.tzinfo else on_clock(given, now.tzinfo)
    except (ValueError, OverflowError):
        return None


def parse_day(text: str, today: date) -> date | None:
    """None unless all of `text` is one day."""
    try:
        day, rest = take_day(text, today)
    except (ValueError, OverflowError):
        return None
    return day if _GLUE.fullmatch(rest) else None


def near(text: str, old: datetime) -> str:
    """Adds the half of the day to a bare hour, if that brings it close to the `old` time that it replaces.

    For a reminder at 8 in the evening, "make that 9" is in the evening too.
    """
    with contextlib.suppress(ValueError, OverflowError):
        rest = take_day(take_repeat(text)[1], old.date())[1]
        times, _ = _take_clock(rest)
        if len(times) == 2 and not (_PART.search(text) or DURATION.search(text)):
            for clock, part in zip(times, ("morning", "evening"), strict=True):
                if abs(datetime.combine(old.date(), clock, old.tzinfo) - old) <= _NEAR:
                    return f"{text} in the {part}"
    return text


def later(now: datetime, seconds: float) -> datetime:
    """Adds seconds that really pass, whatever the clocks do meanwhile."""
    return (now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(now.tzinfo).replace(microsecond=0)


def _relative(text: str, now: datetime) -> When | None:
    match = _RELATIVE.search(text)
    if not match or not _GLUE.fullmatch(text.replace(match[0], " ")):
        return None
    length = match[1] or match[2]
    if not (seconds := parse_duration(length)):
        return None
    if seconds % 86400 == 0 and "hour" not in length:
        return When(on_clock(now.replace(microsecond=0) + timedelta(seconds=seconds), now.tzinfo))
    return When(later(now, seconds))


def _absolute(text: str, now: datetime, waking: bool) -> When | None:
    repeat, rest = take_repeat(text)
    bounds, rest = take_bounds(rest, now.date()) if repeat else (Bounds(), rest)
    day, rest = take_day(re.sub(r"\bfrom\b", "", rest) if repeat else rest, now.date())
    day = day or bounds.first
    part = _PART.search(rest)
    if part:
        rest = rest.replace(part[0], " ")
        day = day or (now.date() if part["today"] else None)
    times, rest = _take_clock(rest)
    said = _Said(repeat, day, part["part"] if part else "", times)
    if not _GLUE.fullmatch(rest) or said == _Said():
        return None
    if repeat and repeat.step:
        first = later(now, repeat.step.total_seconds())
        return When(first, repeat, until=bounds.last_day(first.date())) if said == _Said(repeat) else None
    if not times and (waking or not part):
        return When(None, repeat, day, bounds.last_day(day or now.date()))
    at = _first(said, _meant(said, waking, now), now)
    weekday = re.search(rf"(?<!this )\b{WEEKDAY}\b", text)
    if weekday and day == now.date() and at.timestamp() <= now.timestamp():
        at = on_clock(at + timedelta(7), now.tzinfo)
    return When(at, repeat, day, bounds.last_day(at.date()))


def _take_clock(text: str) -> tuple[tuple[time, ...], str]:
    match = next(filter(None, (form.search(text) for form in _CLOCKS)), None)
    if match is None:
        return (), text
    said = match.groupdict("")
    hour = _NAMED_HOURS[said["hour"]] if said["hour"] in _NAMED_HOURS else int(said["hour"])
    if hour > 23 or (said["half"] == "a" and hour > 12):
        raise ValueError("there is no such hour")
    if said["half"]:
        hours = [hour % 12 + 12 if said["half"] == "p" else hour % 12]
    else:
        hours = [hour % 12, hour % 12 + 12] if said["hour"][0] in "123456789" and hour <= 12 else [hour]
    by = {"quarter": 15, "half": 30}.get(said.get("by", "")) or int(said.get("by") or 0)
    if by > 59:
        raise ValueError("there is no such minute")
    minutes = int(said.get("minute") or said.get("unit") or 0)
    minutes += by if said.get("way", "past") in ("past", "after") else -by
    times = (time(*divmod((60 * each + minutes) % 1440, 60), int(said.get("second") or 0)) for each in hours)
    return tuple(sorted(times)), text.replace(match[0], " ", 1)


def _meant(said: _Said, waking: bool, now: datetime) -> tuple[time, ...]:
    if not said.times:
        return (time(_PARTS[said.part]),)
    early, late = said.times[0], said.times[-1]
    if said.part:
        chosen = early if said.part == "morning" or (said.part == "night" and early.hour < 5) else late
        if (said.part == "morning") != (chosen.hour < 12) and said.part != "night":
            raise ValueError("the hour isn't in that part of the day")
        return (chosen,)
    this_afternoon = not (said.day or said.repeat) and time(11) < now.time() < late < time(19)
    if (waking and early.hour >= 4 and not this_afternoon) or (said.repeat and early.hour >= 7):
        return (early,)
    return (late,) if said.repeat else said.times


def _first(said: _Said, times: tuple[time, ...], now: datetime) -> datetime:
    day = said.day or now.date()
    if len(times) == 2 and day != now.date():
        times = (times[0] if times[0].hour >= 7 else times[1],)
    # Midnight, and the small hours of a night, belong to the evening before them.
    if said.day and not said.repeat and times[0].hour < 5 and (said.part == "night" or times == (time(0),)):
        day += timedelta(1)
    if said.repeat:
        return said.repeat.after(datetime.combine(day, times[0]), now)
    days = (day,) if said.day else (day, day + timedelta(1))
    moments = [on_clock(datetime.combine(each, clock), now.tzinfo) for each in days for clock in times]
    return next((at for at in moments if at.timestamp() > now.timestamp()), moments[-1])
