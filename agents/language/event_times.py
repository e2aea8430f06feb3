"""When an event starts and ends, from people's words or from ISO 8601."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Protocol

from agents.contracts.errors import RefusedError
from agents.language.days import WEEKDAY
from agents.language.durations import parse_duration, parse_shift
from agents.language.moments import When, later, near, parse_iso, parse_when
from agents.language.periods import midnight, parse_period
from agents.language.plain import plain
from agents.language.repeats import Repeat, on_clock, take_repeat

_HOW = 'Give the time as words such as "3 pm on Friday", or in ISO 8601.'
_UNTIL = re.compile(r"(.+) (?:until|till) (.+)")
_TO = re.compile(r"(.+)(?<!quarter) to (.+)")
_LONGEST = timedelta(366)
_OF_AN_EVENING = re.compile(
    r"(?i)\b(?:dinner|supper|drinks|pub|party|concert|gig|movies?|cinema|theat(?:er|re)|opera|evening|night)\b"
)


class Placed(Protocol):
    """An event, as far as its times go."""

    @property
    def start(self) -> datetime: ...
    @property
    def end(self) -> datetime: ...
    @property
    def all_day(self) -> bool: ...


@dataclass(frozen=True)
class Slot:
    """The time that an event takes up, and how it repeats."""

    start: datetime
    end: datetime
    all_day: bool = False
    repeat: Repeat | None = None

    def __post_init__(self) -> None:
        if not timedelta() <= self.end - self.start <= _LONGEST or not 1900 < self.start.year < 9000:
            raise RefusedError("An event must end after it starts, and within a year.")

    @property
    def iso(self) -> tuple[str, ...]:
        return tuple((each.date() if self.all_day else each).isoformat() for each in (self.start, self.end))


def for_the_occasion(words: str, title: str, now: datetime) -> str:
    """The words for an event's time, with the evening added where its title implies it, as in dinner at 7."""
    if not _OF_AN_EVENING.search(title) or re.search(r"(?i)[\d ][ap]\.? ?m\b|morning|\b0\d:|\d{4}-", words):
        return words
    when = _when(words, now)
    is_early = when and when.at and 7 <= when.at.hour <= 10 and not re.search(r"\bin (?!the )|from now", words)
    return f"{words} in the evening" if is_early else words


def _when(words: str, now: datetime) -> When | None:
    if at := parse_iso(words, now):
        return When(at, day=at.date())
    text = " ".join(plain(words).replace("all day", " ").split())
    when = parse_when(text, now)
    # Even when it is asked for at midnight, a meeting "at 2:30 today" is in the afternoon.
    if (
        when
        and when.at
        and when.day
        and 0 < when.at.hour < 7
        and not re.search(r"a ?m\b|morning|night|\b0\d:", text)
    ):
        return replace(when, at=when.at.replace(hour=when.at.hour + 12))
    return when


def _end(start: datetime, length: str, usual: float, *, all_day: bool) -> datetime:
    seconds = parse_duration(re.sub("^for ", "", length)) if length else usual
    if seconds is not None and seconds > _LONGEST.total_seconds():
        raise RefusedError("An event can last a year at most.")
    if seconds is not None:
        if all_day:
            days = max(1, round(seconds / 86400))
            return midnight(start.date() + timedelta(days), start.tzinfo)
        return later(start, seconds)
    until = _when(re.sub("^(?:until|till|to) ", "", length), start)
    if until and all_day and until.day:
        return midnight(until.day + timedelta(1), start.tzinfo)
    if until is None or until.at is None:
        raise RefusedError('Give length as words such as "45 minutes", or as the time at which it ends.')
    return until.at


def slot_of(words: str, length: str, repeat: str, now: datetime) -> Slot:
    """Reads the time of a new event. It lasts an hour unless the words say otherwise; days alone are all day."""
    when = _when(words, now)
    if when and when.repeat and not re.search(r"(?i)every|each|days\b", words) and " to " in words:
        when = None  # For an event, "Monday to Friday" is one stretch.
    stretch = re.sub(r"\bfrom ", "", re.sub(r"\bbetween (.+) and ", r"\1 until ", words))
    stretched = when is None
    if stretched and (span := _UNTIL.fullmatch(stretch) or _TO.fullmatch(stretch)):
        if (days := parse_period(words, now)) and ":" not in words:
            return Slot(days.start, days.end, all_day=True)
        when = _when(span[1], now)
        length = span[2]
    if when is None:
        raise RefusedError(_HOW)
    again = Repeat.of_rule(repeat) or take_repeat(plain(repeat))[0] or when.repeat
    if (again and again.step) or (again is None and plain(repeat) not in ("", "none", "once", "no", "never")):
        raise RefusedError('Give repeat as words such as "every day", "every other Monday" or "every year".')
    all_day = when.at is None or plain(length) == "all day"
    start = when.at if when.at and not all_day else midnight(when.day or now.date(), now.tzinfo)
    if again and again.days:
        start = Repeat("week", 1, again.days).after(start, start - timedelta(seconds=1))
    end = _end(start, length.replace("all day", ""), usual=3600, all_day=all_day)
    half_a_day = timedelta(hours=12)
    may_be_pm = not re.search(r"(?i)\d ?a\.?m\b|morning|\d{4}-|\b0\d:", words)
    if stretched and may_be_pm and start + half_a_day < end and start.date() == end.date():
        start += half_a_day  # "7 till 9 in the evening".
    return Slot(start, end, all_day, again)


def moved(event: Placed, words: str, length: str, now: datetime) -> Slot:
    """Reads the new time of an event. What isn't said stays: the day, the time of day, the length."""
    start = event.start
    all_day = event.all_day
    if seconds := parse_shift(plain(words)):
        if abs(seconds) > _LONGEST.total_seconds():
            raise RefusedError(_HOW)
        start = on_clock(start + timedelta(seconds=seconds), now.tzinfo)
    elif words:
        words = words if parse_iso(words, now) or all_day else near(plain(words), start)
        if (when := _when(words, now)) is None or when.repeat:
            raise RefusedError(_HOW)
        if when.day == now.date() != start.date() and re.search(rf"(?<!this )\b{WEEKDAY}\b", words):
            # On a Wednesday, nobody calls today "Wednesday".
            week = timedelta(7)
            when = replace(
                when, day=now.date() + week, at=when.at and datetime.combine(now.date() + week, when.at.timetz())
            )
        if when.at is None:
            start = on_clock(datetime.combine(when.day or start.date(), start.time()), now.tzinfo)
        elif when.day or re.search(r"\bin (?!the )|from now", words):
            start = when.at
            all_day = False
        else:
            on_its_day = _when(f"{start.date()} {words}", start - timedelta(2))
            start = (on_its_day and on_its_day.at) or when.at
            all_day = False
    usual = event.end.timestamp() - event.start.timestamp() if all_day == event.all_day else 3600
    by = re.fullmatch(r"(.+) (longer|shorter)", plain(length))
    if by and (seconds := parse_duration(by[1])):
        usual += seconds if by[2] == "longer" else -seconds
        length = ""
    return Slot(start, _end(start, length, usual, all_day=all_day), all_day)
